# A master and two workers. `make cluster-demo` builds the sample on them; docs/cluster.md shows your own data.
x-node: &node
  build: .
  image: soundkb
  volumes:
    - data:/data
    - ${SOUNDKB_INPUT:-./soundkb_spark/resources/sample}:/input:ro

x-worker: &worker
  <<: *node
  command: docker/node worker --cores 2 --memory 3g spark://master:7077
  depends_on: [master]

services:
  master:
    <<: *node
    command: docker/node master --host master --port 7077 --webui-port 8080
    ports: ["127.0.0.1:8080:8080"]
  worker-1: *worker
  worker-2: *worker
  submit:
    <<: *node
    profiles: [submit]
    command: spark-submit --master spark://master:7077 --properties-file conf/cluster.conf jobs/run.py /input -o /data/kb
    hostname: submit
    depends_on: [worker-1, worker-2]

volumes:
  data:
