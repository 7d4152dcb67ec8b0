import json

from built import rows
from hypothesis import given
from hypothesis import strategies as st

from soundkb_spark.cli.main import main
from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.passages import AFTER_CHARS, BEFORE_CHARS
from soundkb_spark.corpus.sentences import tidy
from soundkb_spark.settings import Limits

FINDER = SentenceFinder(["beeps"], Limits())


def passages(body, is_html=False, title=""):
    found = FINDER.find_passages(Page("id", None, body, is_html, title=title), Tally())
    return [(passage.heading, tidy(passage.before), tidy(passage.after)) for passage in found]


def test_a_passage_stops_at_the_scene_headings_around_it():
    script = "A taxi waits.\n\nINT. WARD - NIGHT\n\nShe sleeps. It beeps. She wakes.\n\nEXT. YARD - DAY\n\nIt beeps."
    assert passages(script, title="A film") == [
        ("INT. WARD - NIGHT", "She sleeps.", "She wakes."),
        ("EXT. YARD - DAY", "", ""),
    ]


def test_a_word_that_ends_like_a_heading_is_none():
    assert passages("THE NEXT DAY, AT THAT POINT. It beeps.", title="Diary") == [
        ("Diary", "THE NEXT DAY, AT THAT POINT.", "")
    ]


def test_a_web_page_gives_its_title_its_heading_and_the_blocks_beside():
    html = """<title>My year</title><h2>Home</h2><p>We left.<h2>In <b>hospital</b></h2><script>a = 1</script>
        <p>I lay on the\nward.</p><p>All is dark. It beeps.</p><p>I wake &amp; call.</p>"""
    ((heading, before, after),) = passages(html.encode(), is_html=True)
    assert heading == "My year - In hospital"
    assert before.endswith("I lay on the ward. All is dark.") and after == "I wake & call."


@given(st.lists(st.sampled_from(["It beeps.", "She sat on the ward.", "\n\n", "Word " * 90 + "ends.", "# Title\n"])))
def test_a_passage_is_a_bounded_run_of_the_pages_whole_sentences(pieces):
    text = " ".join(pieces)
    for _, before, after in passages(text):
        assert len(before) <= BEFORE_CHARS and len(after) <= AFTER_CHARS
        assert tidy(f"{before} It beeps. {after}") in tidy(text) or "# Title" in text
        assert not before.startswith("Word") or "Word " * 90 in before


def test_scan_keeps_titles_and_sounds_that_no_trigger_announces(spark, tmp_path):
    page = {"Title": "On the moor", "text": "We stopped. There was only the sigh of the wind. That sounds good to me."}
    (tmp_path / "page.jsonl").write_text(json.dumps(page))
    assert main(["scan", str(tmp_path / "page.jsonl"), "-o", str(tmp_path / "kb")]) == 0
    assert [row["text"] for row in rows(tmp_path / "kb", "sentences")] == ["There was only the sigh of the wind."]
    assert [(row["heading"], row["before"]) for row in rows(tmp_path / "kb", "contexts")] == [
        ("On the moor", "We stopped.")
    ]
