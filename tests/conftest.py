import os
from pathlib import Path

import pytest
from hypothesis import settings

from soundkb_spark.cli.main import main
from soundkb_spark.session import spark_session

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def spark():
    with spark_session("local[2]") as session:
        yield session


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SOUNDKB_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no real data in {folder}: set SOUNDKB_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def sample_kb(spark, tmp_path_factory):
    """Built once from the bundled sample. Copy it before you change it."""
    kb = tmp_path_factory.mktemp("sample") / "kb"
    assert main(["run", "-o", str(kb)]) == 0
    return kb
