"""Query, export, align and report. These read Parquet, and never start Spark."""

from soundkb_spark.explore.knowledge import KnowledgeBase, NotFound

__all__ = ["KnowledgeBase", "NotFound"]
