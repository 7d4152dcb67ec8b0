"""The jars that pip does not install: fetched once through Ivy, then used offline."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from xml.sax.saxutils import quoteattr

from pyspark.find_spark_home import _find_spark_home

from soundkb_spark.errors import SoundKBError
from soundkb_spark.session.java import find_java

SCALA = "2.12" if version("pyspark").startswith("3.") else "2.13"


@dataclass(frozen=True)
class Packages:
    """Maven coordinates that are fetched together. `probe` is a class that shows that a JVM already has them."""

    name: str
    probe: str
    coordinates: tuple[str, ...]
    excludes: tuple[str, ...] = ()


SPARK_NLP = Packages(
    name=f"spark-nlp_{SCALA}-{version('spark-nlp')}",
    probe="com.johnsnowlabs.nlp.DocumentAssembler",
    # BertEmbeddings cannot be serialised without ndarray.
    coordinates=(f"com.johnsnowlabs.nlp:spark-nlp_{SCALA}:{version('spark-nlp')}", "org.tensorflow:ndarray:0.3.3"),
    # Engines and document readers that a tagger and parser never load.
    excludes=(
        *(f"com.johnsnowlabs.nlp:{engine}-cpu_{SCALA}" for engine in ("tensorflow", "jsl-llamacpp", "jsl-openvino")),
        "com.google.cloud:google-cloud-storage",
        "jakarta.mail:jakarta.mail-api",
        "org.apache.poi:poi-ooxml",
        "org.apache.poi:poi-scratchpad",
        "org.eclipse.angus:angus-mail",
        "org.jsoup:jsoup",
        "org.rocksdb:rocksdbjni",
    ),
)


def fetch(packages: Packages) -> list[Path]:
    """The packages' jars, from the cache if they are there."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "soundkb" / "jars"
    folder = Path(os.environ.get("SOUNDKB_JARS") or cache).absolute() / packages.name
    if not folder.is_dir():
        print(f"Fetching the jars of {packages.name} into {folder} (once)", file=sys.stderr)
        try:
            _download(packages, folder)
        except OSError as error:
            raise SoundKBError(
                f"Cannot fetch the jars of {packages.name}: {error}\n"
                "Check the network, or set SOUNDKB_MAVEN_MIRROR to the URL of a Maven mirror. Without a network, run "
                "`soundkb jars` on a machine that has one, copy the folder, and set SOUNDKB_JARS to the copy."
            ) from error
    return sorted(folder.glob("*.jar"))


def _download(packages: Packages, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as name:
        scratch = Path(name)
        (scratch / "ivysettings.xml").write_text(_ivy_settings())
        (scratch / "nothing.py").touch()
        command = [
            f"{_find_spark_home()}/bin/spark-submit",
            "--master=local[1]",
            f"--packages={','.join(packages.coordinates)}",
            *([f"--exclude-packages={','.join(packages.excludes)}"] if packages.excludes else []),
            f"--conf=spark.jars.ivy={scratch}",
            f"--conf=spark.jars.ivySettings={scratch}/ivysettings.xml",
            f"{scratch}/nothing.py",
        ]
        environment = os.environ | {"JAVA_HOME": str(find_java()), "PYSPARK_PYTHON": sys.executable}
        result = subprocess.run(command, capture_output=True, text=True, env=environment)
        if result.returncode:
            causes = re.findall(r"RuntimeException: (.*)", result.stderr) or [result.stderr[-500:]]
            raise OSError(causes[0])
        with suppress(OSError):  # another process got there first
            (scratch / "jars").rename(folder)


def _ivy_settings() -> str:
    """One repository only: by default Ivy also asks a second host."""
    mirror = os.environ.get("SOUNDKB_MAVEN_MIRROR")
    root = f" root={quoteattr(mirror)}" if mirror else ""
    return (
        '<ivysettings><settings defaultResolver="central"/>'
        f'<resolvers><ibiblio name="central" m2compatible="true"{root}/></resolvers></ivysettings>'
    )
