"""Pages to the English sentences that hold a wanted word, each with the passage around it."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from soundkb_spark.corpus import charsets
from soundkb_spark.corpus.cues import Cues, Scanner, words_of
from soundkb_spark.corpus.english import is_foreign, judge_sentence
from soundkb_spark.corpus.hidden import visible_markup
from soundkb_spark.corpus.markup import sample_text
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.passages import Document, HtmlDocument, Passage
from soundkb_spark.corpus.sentences import CharSpan, spans_around, tidy, with_plain_newlines, wrap_width
from soundkb_spark.corpus.sieve import Sieve
from soundkb_spark.settings import Limits

_SAMPLE_CHARS = 2000


class SentenceFinder:
    """Finds the sentences that hold one of `words`, which are lower-case forms of one word or several."""

    def __init__(self, words: Sequence[str], limits: Limits, sieve: Sieve | None = None) -> None:
        self._cues = Cues(words)
        self._scanner = Scanner(self._cues.patterns)
        self._limits = limits
        self._sieve = sieve

    def find(self, page: Page, tally: Tally) -> list[str]:
        """The page's distinct English sentences that hold a wanted word, in page order."""
        return list(self._find(page, tally)[1])

    def find_passages(self, page: Page, tally: Tally) -> list[Passage]:
        """The same sentences, once for each different passage that they stand in."""
        document, found = self._find(page, tally)
        return list(dict.fromkeys(document.passage(text, span) for text, spans in found.items() for span in spans))

    def _find(self, page: Page, tally: Tally) -> tuple[Document, dict[str, list[CharSpan]]]:
        if page.is_html:
            html, decode = charsets.searchable_bytes(page)
            markup = visible_markup(html)
            blocks = HtmlDocument(markup, self._scanner.scan(markup), decode)
            return blocks, self._select(blocks, lambda: sample_text(markup, decode), tally)
        text = with_plain_newlines(charsets.decode_text(page))
        document = Document(text, wrap_width(text), page.title)
        start = max(0, (len(text) - _SAMPLE_CHARS) // 2)
        return document, self._select(document, lambda: text[start : start + _SAMPLE_CHARS], tally)

    def _select(self, document: Document, sample_page: Callable[[], str], tally: Tally) -> dict[str, list[CharSpan]]:
        spans = defaultdict(list)
        for span in spans_around(document.text, self._scanner.word_ends(document.text), document.width):
            spans[tidy(document.text[span.start : span.end])].append(span)
        verdicts: dict[str, bool | None] = {}
        for sentence in spans:
            words = words_of(sentence)
            if not self._cues.are_in(words):
                continue
            if len(sentence) > self._limits.sentence_chars:
                tally.skipped["long_sentence"] += 1
            elif self._sieve is None or self._sieve.passes(words):
                verdicts[sentence] = judge_sentence(sentence, words)
        return {sentence: spans[sentence] for sentence in _keep_english(verdicts, sample_page, tally)}


def _keep_english(verdicts: dict[str, bool | None], sample_page: Callable[[], str], tally: Tally) -> list[str]:
    """The sentences that are plainly English, and the doubtful ones too unless their page is foreign."""
    votes = list(verdicts.values())
    if False not in votes and 2 * votes.count(True) >= len(votes):
        return list(verdicts)
    foreign_page = is_foreign(sample_page())
    kept = [sentence for sentence, verdict in verdicts.items() if verdict or (verdict is None and not foreign_page)]
    if foreign_page and not kept:
        tally.skipped["non_english_page"] += 1
    elif len(kept) < len(verdicts):
        tally.skipped["non_english_sentence"] += len(verdicts) - len(kept)
    return kept
