"""A Spark session with Spark NLP loaded, on a laptop or under spark-submit."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from py4j.java_gateway import JavaGateway
from py4j.protocol import Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from soundkb_spark.errors import SoundKBError
from soundkb_spark.session.jars import SPARK_NLP, Packages, fetch
from soundkb_spark.session.java import find_java
from soundkb_spark.session.s3 import s3_defaults

DEFAULTS = {
    "spark.app.name": "soundkb",
    "spark.jsl.settings.onnx.intraOpNumThreads": "1",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.ui.showConsoleProgress": "false",
    # Otherwise RDDs and DataFrames get different environments, and so two sets of Python workers.
    "spark.sql.execution.pyspark.udf.simplifiedTraceback.enabled": "false",
    # Spark already runs a task on every core.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
    # By default glibc hands each page-sized buffer back to the kernel, and faulting it in again is a fifth of scan.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(2**25),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(2**26),
}
# The heavy work is in Python and ONNX Runtime. On few cores, the JVM's optimising compiler costs more than it gains.
FEW_CORES = 4
FEW_CORES_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC -Xmn256m -XX:MetaspaceSize=256m"
LOCAL_DEFAULTS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.python.daemon.module": "soundkb_spark.daemon",
    "spark.sql.shuffle.partitions": str(2 * (os.cpu_count() or 1)),
    "spark.ui.enabled": "false",
}


@contextmanager
def spark_session(
    master: str | None = None, conf: Mapping[str, str] | None = None, packages: Sequence[Packages] = (SPARK_NLP,)
) -> Iterator[SparkSession]:
    """The caller's running session if there is one, else a new one that stops on leaving.

    `master` and `conf` win over spark-submit's settings, which win over our defaults.
    """
    if running := SparkSession.getActiveSession():
        yield running
        return
    spark = _start({**(conf or {}), **({"spark.master": master} if master else {})}, packages)
    try:
        yield spark
    finally:
        spark.stop()


def log_path() -> Path:
    """Where the JVM that this process starts writes its output."""
    folder = Path(tempfile.gettempdir()) / f"soundkb-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"spark-{os.getpid()}.log"


def _start(given: dict[str, str], packages: Sequence[Packages]) -> SparkSession:
    submitted = "PYSPARK_GATEWAY_PORT" in os.environ
    if not submitted:
        os.environ["JAVA_HOME"] = str(find_java())
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        gateway = SparkContext._gateway or _launch(given)
        jars = [jar for wanted in packages if not _has_class(gateway, wanted.probe) for jar in fetch(wanted)]
        _load_on_driver(gateway, jars)
        conf = SparkConf(_jvm=gateway.jvm).setAll(list(given.items())).setIfMissing("spark.master", "local[*]")
        local = str(conf.get("spark.master")).partition("[")[0] == "local"
        for key, value in (DEFAULTS | s3_defaults() | (LOCAL_DEFAULTS if local else {})).items():
            conf.setIfMissing(key, value)
        if not local:
            shipped = [conf.get("spark.jars", ""), *(jar.as_uri() for jar in _loaded)]
            conf.set("spark.jars", ",".join(filter(None, shipped)))
        if submitted:
            conf.setIfMissing("spark.log.level", "ERROR")
        return SparkSession(SparkContext(conf=conf, gateway=gateway))
    except (Py4JJavaError, PySparkException) as error:
        cause = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else error
        raise SoundKBError(f"Spark did not start: {cause}\nIts log is {log_path()}") from error


def _launch(given: dict[str, str]) -> JavaGateway:
    """Start the JVM with its output in a file, or join the one that spark-submit started."""
    memory_gb = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2**30
    conf = SparkConf(loadDefaults=False).set("spark.driver.memory", f"{max(2, memory_gb // 3)}g")
    if given.get("spark.master", "local").startswith("local"):
        if (os.cpu_count() or 1) <= FEW_CORES:
            conf.set("spark.driver.defaultJavaOptions", FEW_CORES_OPTIONS)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    with log_path().open("ab") as log:
        return launch_gateway(conf.setAll(list(given.items())), {"stdout": log, "stderr": log})


def _has_class(gateway: JavaGateway, name: str) -> bool:
    loader = gateway.jvm.Thread.currentThread().getContextClassLoader()
    return loader.getResource(name.replace(".", "/") + ".class") is not None


# The JVM outlives a session, and the executors of the next session need the same jars.
_loaded: list[Path] = []


def _load_on_driver(gateway: JavaGateway, jars: list[Path]) -> None:
    """Add jars to the running JVM, so that plain `spark-submit job.py` needs no --packages."""
    loader = gateway.jvm.Thread.currentThread().getContextClassLoader()
    for jar in jars:
        loader.addURL(gateway.jvm.java.net.URL(jar.as_uri()))
    _loaded.extend(jars)
