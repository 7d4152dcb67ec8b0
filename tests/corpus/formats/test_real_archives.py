import csv

from corpus.formats.shards import read_file

HTML_WITHOUT_A_PAGE = ("redirect", "error_status", "empty_body", "cut_off")


def test_every_record_and_html_response_of_the_samples_is_accounted_for(data):
    with (data / "warc-samples" / "INDEX.tsv").open() as index:
        samples = list(csv.DictReader(index, delimiter="\t"))
    assert samples
    for sample in samples:
        name = sample["file"]
        reading = read_file(data / "warc-samples" / name)
        pages = [page for page in reading.pages if page.is_html]
        responses = len(pages) + sum(reading.tally.skipped[reason] for reason in HTML_WITHOUT_A_PAGE)
        if sample["records"]:
            assert (reading.tally.records, responses) == (int(sample["records"]), int(sample["html_responses"])), name
        else:
            assert pages, name
        assert bool(reading.damage) == ("clipped" in name), name
        assert not any(page.body.startswith((b"HTTP/", b"\x1f\x8b")) or b"WARC/0." in page.body for page in pages), name


def test_the_same_page_comes_out_of_each_content_coding(data):
    readings = [read_file(path) for path in (data / "warc-samples").glob("ukwa--transfer_compression_*")]
    assert len(readings) == 3
    assert all(b"</html>" in reading.bodies[0].lower() for reading in readings)
