"""Choosing a Java that Spark works on."""

import glob
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from soundkb_spark.errors import SoundKBError

# Under 21 Spark 3.5 starts and then fails every Arrow call; under 25 it does not start.
VERSION = 17
USUAL_HOMES = (
    f"{sys.prefix}/lib/jvm",
    "/usr/lib/jvm/*",
    "/opt/java/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "/opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home",
    "~/.sdkman/candidates/java/*",
)


def installed_homes() -> Iterator[Path]:
    """Folders that may hold a Java, the user's own choice first."""
    if home := os.environ.get("JAVA_HOME"):
        yield Path(home)
    if java := shutil.which("java"):
        yield Path(java).resolve().parent.parent
    for pattern in USUAL_HOMES:
        yield from map(Path, sorted(glob.glob(os.path.expanduser(pattern))))


def java_version(home: Path) -> int | None:
    try:
        banner = subprocess.run([home / "bin/java", "-version"], capture_output=True, text=True).stderr
    except OSError:
        return None
    found = re.search(r'version "(?:1\.)?(\d+)', banner)
    return int(found[1]) if found else None


def find_java(homes: Iterable[Path] | None = None) -> Path:
    """The home folder of the first Java of the right version."""
    others = {}
    for home in installed_homes() if homes is None else homes:
        version = java_version(home)
        if version == VERSION:
            return home
        if version:
            others[home.resolve()] = version
    found = ", ".join(f"Java {version} in {home}" for home, version in others.items()) or "no Java"
    raise SoundKBError(
        f"Spark needs Java {VERSION}, and soundkb found {found}.\n"
        f"Install it (apt install openjdk-{VERSION}-jre-headless, or brew install openjdk@{VERSION}), "
        "or set JAVA_HOME to its folder."
    )
