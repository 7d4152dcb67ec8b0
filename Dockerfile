FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless procps python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYSPARK_PYTHON=/opt/venv/bin/python SOUNDKB_JARS=/opt/jars

WORKDIR /opt/soundkb
COPY pyproject.toml constraints.txt README.md LICENSE CREDITS.md ./
COPY soundkb_spark soundkb_spark
# Build with --build-arg EXTRAS=[audio] for the audio job.
ARG EXTRAS=
RUN pip install --no-cache-dir -c constraints.txt ".$EXTRAS" \
    && rm -r soundkb_spark build \
    && soundkb jars --s3 \
    && chmod -R a+rX /opt/jars
COPY conf conf
COPY docker docker
COPY jobs jobs

RUN useradd --create-home --uid 1000 spark && install -d -o spark /data
USER spark
