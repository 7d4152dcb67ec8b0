import pytest

from soundkb_spark.errors import SoundKBError
from soundkb_spark.session.jars import SPARK_NLP, fetch


def test_a_jar_that_cannot_be_had_gives_advice_and_leaves_no_half_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SOUNDKB_JARS", str(tmp_path / "jars"))
    monkeypatch.setenv("SOUNDKB_MAVEN_MIRROR", (tmp_path / "empty").as_uri())
    with pytest.raises(SoundKBError, match=r"(?s)unresolved dependency.*SOUNDKB_JARS"):
        fetch(SPARK_NLP)
    assert list((tmp_path / "jars").iterdir()) == []
