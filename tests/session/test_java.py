import pytest

from soundkb_spark.errors import SoundKBError
from soundkb_spark.session.java import find_java


def java(folder, version):
    program = folder / version / "bin/java"
    program.parent.mkdir(parents=True)
    program.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
    program.chmod(0o755)
    return folder / version


def test_the_java_that_works_is_picked_among_several(tmp_path):
    homes = [tmp_path / "gone", java(tmp_path, "25"), java(tmp_path, "17.0.9"), java(tmp_path, "1.8.0")]
    assert find_java(homes) == tmp_path / "17.0.9"


def test_without_one_the_message_says_what_was_found_and_what_to_do(tmp_path):
    with pytest.raises(SoundKBError, match=r"(?s)needs Java 17.*found Java 21 in .*JAVA_HOME"):
        find_java([java(tmp_path, "21.0.1")])
