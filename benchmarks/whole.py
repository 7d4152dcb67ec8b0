"""Shards to relations on web/ and books/, beside a plain Spark NLP build, on every core."""

import json
import tempfile
from pathlib import Path

import scan_peers
import zstandard
from annotate import STOCK, train_stock
from pyspark.ml import Pipeline, PipelineModel
from pyspark.sql import functions as F
from timing import DATA, build, compare, timed

from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.session import spark_session
from soundkb_spark.settings import RelationSettings

# The plain build takes long and its time is linear, so it gets one block of text in so many.
SHARE = 20


def plain_build(spark, blocks: list[str]) -> None:
    """Split and tag everything, and parse the sentences that name a scene. It stops there, to its advantage."""
    from sparknlp.annotator import SentenceDetector, Tokenizer
    from sparknlp.base import DocumentAssembler

    assembler, _, tagger, *parsers = PipelineModel.load(str(STOCK)).stages
    texts = spark.createDataFrame([(block,) for block in blocks], "text string")
    splitter = [
        DocumentAssembler().setInputCol("text").setOutputCol("block"),
        SentenceDetector().setInputCols("block").setOutputCol("split"),
    ]
    sentences = PipelineModel(splitter).transform(texts).select(F.explode("split.result").alias("text"))
    tagging = Pipeline(stages=[assembler, Tokenizer().setInputCols("document").setOutputCol("token"), tagger])
    tagged = tagging.fit(texts.limit(0)).transform(sentences).localCheckpoint()
    scenes = rf"(?i)\b({'|'.join(Scenes(RelationSettings(other_names=False)).phrases)})\b"
    PipelineModel(parsers).transform(tagged.where(F.col("text").rlike(scenes))).write.format("noop").mode(
        "append"
    ).save()


if __name__ == "__main__":
    train_stock()
    with spark_session() as spark, tempfile.TemporaryDirectory() as name:
        fixed = min(timed(build, [], Path(name, kb))[0] for kb in ("cold", "warm"))
        seconds, outcome = timed(build, [DATA / "web", DATA / "books"], Path(name, "kb"))
        extracting, pages = timed(
            lambda: [text for shard in (DATA / "web").glob("*.gz") for text in scan_peers.resiliparse(shard)]
        )
        with zstandard.open(DATA / "books/books.jsonl.zst", "rt", encoding="utf-8") as file:
            pages += [json.loads(line)["text"].replace("\r", "") for line in file]
        blocks = [" ".join(block.split()) for page in pages for block in page.split("\n\n") if block.strip()]
        plain_fixed = min(timed(plain_build, spark, blocks[:20])[0] for _ in range(2))
        plain = (
            SHARE * (timed(plain_build, spark, blocks[::SHARE])[0] - plain_fixed)
            + extracting / spark.sparkContext.defaultParallelism
        )
        size = 60 * sum(shard["bytes"] for shard in outcome.shards) / 1e6
        compare(
            "shards to relations",
            "plain Spark NLP build",
            size / (seconds - fixed),
            size / plain,
            "MB/min",
            f"{seconds - fixed:.0f} s; {plain:.0f} s",
        )
