import pytest
from hypothesis import given
from hypothesis import strategies as st
from resiliparse.extract.html2text import extract_plain_text

from soundkb_spark.corpus.charsets import decode_text
from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.formats import read_pages
from soundkb_spark.corpus.inputs import Split, list_shards
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.sieve import SHIPPED, Sieve
from soundkb_spark.settings import Limits, bundled
from soundkb_spark.words import all_forms

FINDER = SentenceFinder(all_forms(["hear", "listen", "sound", "click of"]), Limits())
DEFAULT_FINDER = SentenceFinder(all_forms(bundled("cues")), Limits(), Sieve(SHIPPED))


def find(body, is_html=True, content_type=None, tally=None):
    return FINDER.find(Page("id", None, body, is_html, content_type), tally or Tally())


@pytest.mark.parametrize(
    ("html", "sentences"),
    [
        ("<p>It was late. We <b>heard</b> the owl. It left.</p>", ["We heard the owl."]),
        ("<p>Then came the click&nbsp;of a latch.<p>Click here.", ["Then came the click of a latch."]),
        (
            "<p>Then the <i>click</i> of a latch.<p>And the click\n  of a gate.",
            ["Then the click of a latch.", "And the click of a gate."],
        ),
        ("<li>the sound of<li>the shop", ["the sound of"]),
        ("<p>Mr. Lee heard the\nrain &amp; the wind.</p>", ["Mr. Lee heard the rain & the wind."]),
        ("<script>a = 'we heard the <p>sound</p>'</script><!-- we heard it --><a title='we heard > it'>Go</a>", []),
        ("<p>Der Sound ist nicht mit dem der anderen zu vergleichen.</p>", []),
    ],
)
def test_only_visible_english_sentences_with_a_cue_are_kept(html, sentences):
    assert find(html.encode()) == sentences


@pytest.mark.parametrize("charset", ["utf-8", "cp1252", "utf-16"])
def test_the_declared_charset_is_used(charset):
    sentence = "We heard the café’s door."
    assert find(f"<p>{sentence}".encode(charset), content_type=f"text/html; charset={charset}") == [sentence]


def test_hard_wrapped_lines_are_joined_but_paragraphs_are_not():
    wrapped = "All through the long night we lay awake and listened to the\nrain on the roof of the barn"
    assert find(f"CHAPTER I\n\n{wrapped}\n\nThen it was day.".replace("\n", "\r\n"), False) == [
        " ".join(wrapped.split())
    ]


def test_an_overlong_sentence_is_counted():
    tally = Tally()
    assert find("We heard the " + "very " * 300 + "old bell.", False, tally=tally) == []
    assert tally.skipped == {"long_sentence": 1}


@given(st.lists(st.sampled_from(["<p>", "</p>", "<", ">", "<!--", "<script>", "&#", "heard ", '="', "é", ". ", "\0"])))
def test_broken_markup_gives_tidy_sentences_or_none(pieces):
    for sentence in find("".join(pieces).encode()):
        assert "heard" in sentence and sentence == " ".join(sentence.split())


@pytest.mark.parametrize("inputs", ["web", "warc-samples/clueweb09*"])
def test_the_fast_path_keeps_99_percent_of_what_full_extraction_finds(data, inputs):
    kept = total = 0
    for shard in list_shards([str(data / inputs)]):
        for page in read_pages(Split(shard, 0, shard.size), Limits(), Tally()):
            text = extract_plain_text(decode_text(page), list_bullets=False, alt_texts=False)
            blocks = text.replace("\t", "\n")  # table cells are blocks too
            everything = set(DEFAULT_FINDER.find(Page("id", None, blocks, False), Tally()))
            total += len(everything)
            kept += len(everything.intersection(DEFAULT_FINDER.find(page, Tally())))
    print(f"{kept} of {total}")
    assert total > 50 and kept >= 0.99 * total
