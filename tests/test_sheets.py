import pytest

from soundkb_spark.errors import UsageError
from soundkb_spark.sheets import read_sheet

COLUMNS = {"phrase": ("phrase",), "label": ("label",)}


@pytest.mark.parametrize(
    "content",
    [
        "phrase,label\ncafé noise,yes\n".encode(),
        'Labels, March\r\n\r\nLABEL;Phrase;\r\nYes; "café noise";\r\n;;\r\n'.encode("cp1252"),
        "phrase\tlabel\ncafé noise\tsound".encode("utf-16"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "sheet").write_bytes(content)
    assert [(row.cells["phrase"], row.label()) for row in read_sheet(tmp_path / "sheet", COLUMNS)] == [
        ("café noise", True)
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n", "no header row"),
        ("phrase,label\nbang,maybe", "line 2.*'maybe'"),
        ("phrase,label\na,b,no", "more cells"),
    ],
)
def test_a_wrong_sheet_names_the_cause(tmp_path, text, cause):
    (tmp_path / "sheet").write_text(text)
    with pytest.raises(UsageError, match=cause):
        [row.label() for row in read_sheet(tmp_path / "sheet", COLUMNS)]
