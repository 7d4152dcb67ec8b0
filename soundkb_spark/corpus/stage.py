"""The Spark side of scan."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from soundkb_spark.corpus.inputs import Split
from soundkb_spark.corpus.sightings import ScanTask

# Opening a file costs about as much as reading this many bytes of it.
OPEN_COST = 20_000
SMALLEST_BATCH, LARGEST_BATCH = 4 * 2**20, 256 * 2**20
TASKS_A_CORE = 4


def pack(splits: Sequence[Split], cores: int) -> list[list[Split]]:
    """Batches of about equal work, the largest first so that no core ends alone on a long one."""

    def cost(split: Split) -> int:
        return min(split.end - split.start, 4 * LARGEST_BATCH) + OPEN_COST

    target = min(max(sum(map(cost, splits)) // (cores * TASKS_A_CORE), SMALLEST_BATCH), LARGEST_BATCH)
    batches: list[list[Split]] = []
    room = 0
    for split in sorted(splits, key=cost, reverse=True):
        if cost(split) > room:
            batches.append([])
            room = target
        batches[-1].append(split)
        room -= cost(split)
    return batches


def scan_splits(spark: SparkSession, splits: Sequence[Split], task: ScanTask) -> None:
    """The driver hands out names; executors open the shards and write what they find."""
    if batches := pack(splits, spark.sparkContext.defaultParallelism):
        spark.sparkContext.parallelize(batches, len(batches)).foreach(task)


def distinct_sentences(sightings: DataFrame) -> DataFrame:
    """Each sentence once, with the first of its pages by name as the one to cite."""
    by_source = sightings.groupBy("sentence_id", "source").agg(
        F.count("*").alias("pages"), F.min(F.struct("source", "page_id", "url", "text")).alias("first")
    )
    return (
        by_source.groupBy("sentence_id")
        .agg(F.sum("pages").alias("pages"), F.count("*").alias("sources"), F.min("first").alias("first"))
        .select("sentence_id", "first.text", "pages", "sources", "first.source", "first.page_id", "first.url")
    )
