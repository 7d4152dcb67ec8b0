"""Pages to the English sentences that hold a wanted word."""

from collections.abc import Callable, Sequence

from soundkb_spark.corpus import charsets
from soundkb_spark.corpus.cues import Cues, Scanner, words_of
from soundkb_spark.corpus.english import is_foreign, judge_sentence
from soundkb_spark.corpus.hidden import visible_markup
from soundkb_spark.corpus.markup import blocks_around, sample_text
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.sentences import sentences_around, wrap_width
from soundkb_spark.settings import Limits

_SAMPLE_CHARS = 2000


class SentenceFinder:
    """Finds the sentences that hold one of `words`, which are lower-case forms of one word or several."""

    def __init__(self, words: Sequence[str], limits: Limits) -> None:
        self._cues = Cues(words)
        self._scanner = Scanner(self._cues.patterns)
        self._limits = limits

    def find(self, page: Page, tally: Tally) -> list[str]:
        """The page's distinct English sentences that hold a wanted word, in page order."""
        if page.is_html:
            return self._find_in_html(page, tally)
        text = charsets.decode_text(page)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return self.find_in_text(text, tally, wrap_width(text))

    def find_in_text(self, text: str, tally: Tally, width: int | None = None) -> list[str]:
        """The same for a text in which each line is a block, unless it is wrapped at about `width` characters."""
        start = max(0, (len(text) - _SAMPLE_CHARS) // 2)
        return self._select(text, width, lambda: text[start : start + _SAMPLE_CHARS], tally)

    def _find_in_html(self, page: Page, tally: Tally) -> list[str]:
        html, decode = charsets.searchable_bytes(page)
        markup = visible_markup(html)
        text = "\n".join(blocks_around(markup, self._scanner.scan(markup), decode))
        return self._select(text, None, lambda: sample_text(markup, decode), tally) if text else []

    def _select(self, text: str, width: int | None, sample_page: Callable[[], str], tally: Tally) -> list[str]:
        hits = self._scanner.word_ends(text)
        verdicts: dict[str, bool | None] = {}
        for sentence in dict.fromkeys(sentences_around(text, hits, width)):
            words = words_of(sentence)
            if not self._cues.are_in(words):
                continue
            if len(sentence) > self._limits.sentence_chars:
                tally.skipped["long_sentence"] += 1
            else:
                verdicts[sentence] = judge_sentence(sentence, words)
        return _keep_english(verdicts, sample_page, tally)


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
