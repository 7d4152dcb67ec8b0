"""Learning from the tagger which sentences scan should keep: the cue words, and the sieve behind them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from soundkb_spark.corpus.cues import Cues, words_of
from soundkb_spark.corpus.lookup import sentences_of
from soundkb_spark.corpus.sentences import sentence_id
from soundkb_spark.corpus.sieve import WEIGHTS_FILE, Sieve, features_of
from soundkb_spark.settings import Limits
from soundkb_spark.syntax.tokens import tokenise
from soundkb_spark.tagger.model import Tagger
from soundkb_spark.words import all_forms, singular, verb_lemma

CUES_FILE = "cues.txt"
# A word is a cue if it finds this many mentions that other cues miss, and one in every so many sentences that hold it.
MIN_MENTIONS, MAX_SENTENCES_A_MENTION = 2, 120
# Of the mentions in sentences that hold a cue.
RECALL = 0.995
MIN_FEATURE_COUNT = 4
MIN_WEIGHT = 0.05
# Sentences whose id leaves this remainder are for `evaluate sieve` alone.
TEST_SHARE, TEST_REMAINDER = 8, 0
BATCH = 20_000


class Example(NamedTuple):
    words: list[bytes]
    mentions: list[set[str]]  # the lemmas of each one's head words


def tag_sample(corpus: Sequence[str], tagger: Tagger, one_in: int, for_test: bool) -> Iterator[Example]:
    """One in so many of the corpus's distinct sentences, whatever words they hold."""

    def is_chosen(text: str) -> bool:
        rest, remainder = divmod(sentence_id(text), TEST_SHARE)
        return (remainder == TEST_REMAINDER) == for_test and rest % one_in == 0 and len(text) <= Limits.sentence_chars

    known = set(tagger.ids.words)  # the others are mostly names and slips, and make poor cues
    texts = iter(dict.fromkeys(filter(is_chosen, sentences_of(corpus))))
    while batch := list(islice(texts, BATCH)):
        sentences = [tokenise(text)[0] for text in batch]
        for text, tokens, marks in zip(batch, sentences, tagger.mark(sentences), strict=True):
            lemmas = [{_lemma(tokens[at], marks.tags[at]) for at in sound.head_words} for sound in marks.sounds]
            yield Example(words_of(text), [own & known for own in lemmas])


def train_sieve(examples: Sequence[Example], cues: Sequence[str], folder: Path) -> None:
    """Writes `cues` with those that the examples add, and the weights."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    cues = sorted([*cues, *_more_cues(examples, cues)])
    wanted = Cues(all_forms(cues))
    examples = [example for example in examples if wanted.are_in(example.words)]
    counter = CountVectorizer(analyzer=lambda words: list(features_of(words)), min_df=MIN_FEATURE_COUNT)
    counts = counter.fit_transform([example.words for example in examples])
    mentions = np.array([len(example.mentions) for example in examples])
    model = LogisticRegression(C=0.3, solver="liblinear", random_state=0)
    unseen_scores = cross_val_predict(model, counts, mentions > 0, cv=4, method="decision_function")
    model.fit(counts, mentions > 0)
    threshold = np.quantile(np.repeat(unseen_scores, mentions), 1 - RECALL) - model.intercept_[0]
    kept = np.flatnonzero(np.abs(model.coef_[0]) >= MIN_WEIGHT)
    features = np.frombuffer(b"\n".join(counter.get_feature_names_out()[kept]), np.uint8)
    folder.mkdir(parents=True, exist_ok=True)
    weights = model.coef_[0, kept].astype(np.float16)
    np.savez_compressed(folder / WEIGHTS_FILE, features=features, weights=weights, threshold=threshold)
    (folder / CUES_FILE).write_text("".join(f"{cue}\n" for cue in cues))


def score_sieve(examples: Iterable[Example], cues: Sequence[str], sieve: Sieve) -> Iterator[dict[str, Any]]:
    wanted = Cues(all_forms(cues))
    sentences, mentions = Counter[str](), Counter[str]()
    for example in examples:
        has_cue = wanted.are_in(example.words)
        steps = {"every sentence": True, "cues": has_cue, "cues and sieve": has_cue and sieve.passes(example.words)}
        sentences.update({step: int(kept) for step, kept in steps.items()})
        mentions.update({step: kept * len(example.mentions) for step, kept in steps.items()})
    for step, count in mentions.items():
        share = round(100 * count / max(mentions["every sentence"], 1), 1)
        yield {"kept by": step, "sentences": sentences[step], "mentions": count, "% of mentions": share}


def _more_cues(examples: Sequence[Example], cues: Sequence[str]) -> Iterator[str]:
    """The word that finds the most new mentions for the sentences that it brings, again and again."""
    wanted = Cues(all_forms(cues))
    missed = [example for example in examples if not wanted.are_in(example.words)]
    holders = Counter(word.decode() for example in missed for word in set(example.words))
    mentions = [lemmas for example in missed for lemmas in example.mentions]
    while True:
        found = Counter(lemma for lemmas in mentions for lemma in lemmas if lemma.isalpha())
        costs = {
            lemma: sum(holders[form] for form in all_forms([lemma])) / count
            for lemma, count in sorted(found.items())
            if count >= MIN_MENTIONS
        }
        best = min(costs, key=costs.__getitem__, default=None)
        if best is None or costs[best] > MAX_SENTENCES_A_MENTION:
            return
        yield best
        mentions = [lemmas for lemmas in mentions if best not in lemmas]


def _lemma(token: str, tag: str) -> str:
    return verb_lemma(token.lower()) if tag.startswith("VB") else singular(token.lower())
