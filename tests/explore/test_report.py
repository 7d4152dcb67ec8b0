"""The report, in headless Chromium."""

import os
import shutil
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from soundkb_spark.cli.main import main

HOSTILE = "</script><img src=x onerror=document.title='taken'>"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def report(sample_kb, tmp_path_factory):
    kb = shutil.copytree(sample_kb, tmp_path_factory.mktemp("report") / "kb")
    for file in (kb / "evidence").glob("part-*"):
        table = pq.read_table(file)
        spoiled = [row | {"text": row["text"] + HOSTILE, "url": f"javascript:{HOSTILE}"} for row in table.to_pylist()]
        pq.write_table(pa.Table.from_pylist(spoiled, table.schema), file)
    assert main(["report", str(kb)]) == 0
    return kb / "report.html"


def rendered(report, view):
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    command = [
        "chromium",
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *OFFLINE,
    ]
    command += ["--no-sandbox"] * (os.geteuid() == 0) + [f"--user-data-dir={report.parent.parent / 'profile'}"]
    page = subprocess.run([*command, "--dump-dom", f"{report.as_uri()}#{view}"], capture_output=True, text=True).stdout
    return page.partition("<main>")[2].partition("</main>")[0]


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("scenes", "#scene/forest"),
        ("search/Woodpeckers", "#sound/"),
        ("sound/rain", "mentions"),
        ("map", "color-mix"),
        ("patterns", "P3"),
        ("run", "non_english"),
    ],
)
def test_each_view_is_drawn(report, view, shown):
    assert shown in rendered(report, view)


def test_evidence_is_highlighted_and_crawled_markup_stays_text(report):
    page = rendered(report, "scene/forest")
    assert 'class="sound"' in page and 'class="path"' in page
    assert "&lt;img" in page and "<img" not in page and 'href="javascript' not in page
