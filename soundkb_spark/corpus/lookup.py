"""Finding the text that labels name by id. The corpora's sentences are other people's, so no label holds them."""

import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from resiliparse.extract.html2text import extract_plain_text

from soundkb_spark.corpus.charsets import decode_text
from soundkb_spark.corpus.formats import read_pages
from soundkb_spark.corpus.inputs import Split, list_shards
from soundkb_spark.corpus.page import Page, Tally
from soundkb_spark.corpus.passages import Document, Passage
from soundkb_spark.corpus.sentences import all_sentences, sentence_id, tidy, with_plain_newlines, wrap_width
from soundkb_spark.settings import Limits, read_text
from soundkb_spark.sheets import MAX_BYTES, split_rows


def pages_of(inputs: Sequence[str]) -> Iterator[Page]:
    """Every page of the inputs, read in this process."""
    for shard in list_shards(inputs):
        yield from read_pages(Split(shard, 0, sys.maxsize), Limits(), Tally())


def whole_text(page: Page) -> str:
    text = decode_text(page)
    return extract_plain_text(text, list_bullets=False, alt_texts=False) if page.is_html else with_plain_newlines(text)


def sentences_of(inputs: Sequence[str]) -> Iterator[str]:
    """Every sentence of the inputs. In a CSV file, such as a catalogue, each cell counts as one."""
    sheets = [Path(name) for name in inputs if name.lower().endswith(".csv")]
    for sheet in sheets:
        for _, cells in split_rows(sheet, read_text(sheet, MAX_BYTES), ","):
            yield from map(tidy, cells)
    if others := [name for name in inputs if Path(name) not in sheets]:
        for text in map(whole_text, pages_of(others)):
            yield from (sentence for sentence, _ in all_sentences(text, wrap_width(text)))


def find_sentences(inputs: Sequence[str], ids: Collection[int]) -> dict[int, str]:
    if not ids:
        return {}
    return {number: text for text in sentences_of(inputs) if (number := sentence_id(text)) in ids}


def find_passages(inputs: Sequence[str], ids: Collection[int]) -> dict[int, list[Passage]]:
    """Every passage that each of the sentences stands in."""
    found: dict[int, list[Passage]] = {}
    for page in pages_of(inputs) if inputs and ids else ():
        text = whole_text(page)
        document = Document(text, wrap_width(text), page.title)
        for sentence, span in all_sentences(text, document.width):
            if (number := sentence_id(sentence)) in ids:
                found.setdefault(number, []).append(document.passage(sentence, span))
    return found
