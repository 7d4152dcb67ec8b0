"""How widely the corpus attests something."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def count_support(rows: DataFrame, sightings: DataFrame, *keys: str) -> DataFrame:
    """For each key, the smaller of its distinct sentences and distinct sources.

    So neither a site that repeats itself nor a sentence that is copied across sites counts twice.
    """
    return (
        rows.select(*keys, "sentence_id")
        .join(sightings.select("sentence_id", "source").distinct(), "sentence_id")
        .groupBy(*keys)
        .agg(F.least(F.countDistinct("sentence_id"), F.countDistinct("source")).alias("support"))
    )
