"""What scan and the tagger cost on one core, in this process and without Spark."""

from resiliparse.extract.html2text import extract_plain_text
from timing import DATA, compare, timed, use_one_core

from soundkb_spark.corpus.charsets import decode_text
from soundkb_spark.corpus.finder import SentenceFinder
from soundkb_spark.corpus.lookup import pages_of
from soundkb_spark.corpus.page import Tally
from soundkb_spark.corpus.sieve import SHIPPED, Sieve
from soundkb_spark.settings import Limits, bundled
from soundkb_spark.syntax.local import load_parser
from soundkb_spark.syntax.tokens import tokenise
from soundkb_spark.tagger.model import load_tagger
from soundkb_spark.words import all_forms

if __name__ == "__main__":
    use_one_core()
    finder = SentenceFinder(all_forms(bundled("cues")), Limits(), Sieve(SHIPPED))
    pages = list(pages_of([str(DATA / "web")]))
    size = sum(len(page.body) for page in pages) / 1e6
    ours, found = timed(lambda: [passage for page in pages for passage in finder.find_passages(page, Tally())])
    theirs, _ = timed(lambda: [extract_plain_text(decode_text(page)) for page in pages])
    compare(
        "HTML to passages", "Resiliparse", size / ours, size / theirs, "MB/s", f"{len(found) / len(pages):.1f} a page"
    )

    sentences = [tokenise(passage.text)[0] for passage in found[:3000]]
    tagger, parser, words = load_tagger(), load_parser(), sum(map(len, sentences))
    tagging, parsing = timed(tagger.mark, sentences)[0], timed(lambda: list(map(parser.parse, sentences)))[0]
    compare("tagging", "our parser", words / tagging, words / parsing, "words/s")
