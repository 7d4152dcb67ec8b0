"""annotate on one core, beside Spark NLP's stock annotators and spaCy."""

import json
import os
import subprocess

import zstandard
from timing import CACHE, DATA, SOUNDKB, compare, timed, use_one_core

from soundkb_spark.session import spark_session
from soundkb_spark.syntax.stage import annotate
from soundkb_spark.syntax.treebank import read_treebank

STOCK = CACHE / "stock"
SENTENCES, WARM_UP = 4000, 100


def train_stock() -> None:
    if not STOCK.exists():
        treebank = DATA / "treebank/en_ewt-ud-train.conllu.gz"
        subprocess.run([SOUNDKB, "train", "parser", "--stock", "--epochs", "3", treebank, "-o", STOCK], check=True)


def spark_rate(spark, texts: list[str], pipeline: str | None = None) -> float:
    """A short run's time, which is mostly loading the model, is subtracted."""

    def run(count: int) -> float:
        sentences = spark.createDataFrame(list(enumerate(texts[:count])), "sentence_id long, text string").coalesce(1)
        parses = annotate(sentences, pipeline)
        seconds, parsed = timed(lambda: parses.where("size(heads) = size(tokens)").count())
        assert parsed == count
        return seconds

    fixed = min(run(WARM_UP), run(WARM_UP))
    return (len(texts) - WARM_UP) / (run(len(texts)) - fixed)


def spacy_rate(texts: list[str]) -> float:
    import spacy

    english = spacy.load(os.environ.get("SPACY_MODEL", "en_core_web_sm"), exclude=["ner", "lemmatizer"])
    list(english.pipe(texts[:WARM_UP]))
    return len(texts) / timed(lambda: list(english.pipe(texts)))[0]


if __name__ == "__main__":
    train_stock()
    use_one_core()
    with zstandard.open(DATA / "passages/passages-0.jsonl.zst", "rt", encoding="utf-8") as file:
        prose = [line for document in file for line in json.loads(document)["text"].split("\n") if "sound" in line]
    web = [" ".join(parse.tokens) for parse in read_treebank(DATA / "treebank/en_ewt-ud-test.conllu.gz")] * 4
    with spark_session("local[1]") as spark:
        ours = spark_rate(spark, prose[:SENTENCES])
        compare("annotate, prose", "stock annotators", ours, spark_rate(spark, prose[:700], str(STOCK)), "sentences/s")
        compare("", "spaCy en_core_web_sm", ours, spacy_rate(prose[: SENTENCES // 2]), "sentences/s")
        compare(
            "annotate, EWT test", "spaCy en_core_web_sm", spark_rate(spark, web), spacy_rate(web[:4000]), "sentences/s"
        )
