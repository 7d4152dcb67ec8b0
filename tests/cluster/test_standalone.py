"""A real master and two workers, started as docker-compose.yml starts them."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from built import ROOT, tables
from servers import free_port, is_listening, running, wait_until

from soundkb_spark.session.java import find_java


def executors_of(process):
    found = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True).stdout
    return list(map(int, found.split()))


def test_plain_spark_submit_on_a_cluster_that_loses_an_executor_gives_the_local_tables(sample_kb, tmp_path):
    environment = os.environ | {
        "JAVA_HOME": str(find_java()),
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    port, node = free_port(), ROOT / "docker/node"
    master = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(*command):
            return stack.enter_context(running(command, env=environment))

        start(node, "master", "--host", "127.0.0.1", "--port", port, "--webui-port", free_port())
        wait_until(lambda: is_listening(port))
        workers = [start(node, "worker", "--cores", 1, "--memory", "3g", master) for _ in range(2)]
        submit = ["spark-submit", "--master", master, "--properties-file", ROOT / "conf/cluster.conf"]
        job = start(*submit, ROOT / "jobs/run.py", "-o", tmp_path / "kb")
        wait_until(lambda: (tmp_path / "kb/sentences").exists() or job.poll() is not None, 300)
        os.kill(executors_of(workers[0])[0], signal.SIGKILL)
        assert job.wait(600) == 0
    assert tables(tmp_path / "kb") == tables(sample_kb)


def test_the_compose_file_is_valid_and_publishes_on_loopback_only():
    if not shutil.which("docker-compose"):
        pytest.skip("needs docker-compose (from conda-forge)")
    command = ["docker-compose", "--profile", "submit", "config", "--format", "json"]
    services = json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)["services"]
    assert set(services) == {"master", "worker-1", "worker-2", "submit"}
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {"127.0.0.1"}
