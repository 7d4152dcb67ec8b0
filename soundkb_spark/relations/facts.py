"""From counted links to ranked facts."""

from collections.abc import Iterator

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from soundkb_spark.models.files import ModelFolder
from soundkb_spark.relations.links import FACT, exact_sum
from soundkb_spark.relations.ranking import Heard, rank_sounds
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.typicality import Sound, load_typicality
from soundkb_spark.settings import RelationSettings
from soundkb_spark.store.frames import Row, flat_map
from soundkb_spark.store.tables import LONG, REAL, TEXT, columns

SCORED = columns(concept=TEXT, relation=TEXT, object=TEXT, support=LONG, score=REAL)
# Facts for one object. Spark cuts each task's share to this before it shuffles, so a huge scene sinks no task.
MAX_FACTS = 1000


def rank_by_support(counted: DataFrame) -> DataFrame:
    """The paper's recipe."""
    return _ranked(counted.where("support > 0").withColumn("score", F.col("support")))


def rank_by_typicality(
    counted: DataFrame, sounds: DataFrame, scenes: Scenes, model: ModelFolder, settings: RelationSettings
) -> DataFrame:
    """A fact needs one sure link. Makers and companions go by their weight, and a scene's sounds by `rank_sounds`."""
    is_sure = (F.col("best") >= settings.min_score) & (F.col("support") > 0)
    others = counted.where(is_sure & (F.col("relation") != "found_in")).withColumn("score", F.round("weight", 4))
    heard = _with_totals(counted.where("relation = 'found_in'"), sounds).where(is_sure)
    other_names = scenes.other_names

    def scored(row: Row) -> Iterator[Row]:
        scene, facts = row["object"], sorted(Heard(**fields) for fields in row["heard"])
        typical = None
        if settings.typicality:
            kinds = [Sound(fact.source, fact.action, fact.category) for fact in facts]
            typical = load_typicality(model.path()).judge([scene, *other_names[scene]], kinds)
        for fact, score in rank_sounds(facts, typical):
            yield fact._asdict() | {"relation": "found_in", "object": scene, "score": score}

    by_scene = heard.groupBy("object").agg(F.collect_list(F.struct(*Heard._fields)).alias("heard"))
    return _ranked(flat_map(by_scene, scored, SCORED).unionByName(others.select(SCORED.names)))


def describe_facts(facts: DataFrame, evidence: DataFrame) -> DataFrame:
    """A fact's `basis` is that of its first evidence. `similar` are the other wordings in its evidence."""
    cited = evidence.groupBy(*FACT).agg(
        F.min_by("basis", "rank").alias("basis"),
        F.array_sort(F.collect_set(F.when(F.col("wording") != F.col("concept"), F.col("wording")))).alias("similar"),
    )
    return facts.join(cited, FACT).sortWithinPartitions("relation", "object", "rank")


def _with_totals(facts: DataFrame, sounds: DataFrame) -> DataFrame:
    """Adds the sums of weights that lift is reckoned from. A sound with no source goes by its action."""
    known = sounds.selectExpr(
        "sound AS concept",
        "coalesce(source, action, sound) AS source",
        "action",
        "array_join(category, '/') AS category",
    )
    facts = facts.join(known, "concept")
    weight = exact_sum(F.col("weight"))
    totals = {"scene": ["object"], "sound": ["concept"], "source": ["source"], "source_here": ["source", "object"]}
    joined = facts.crossJoin(F.broadcast(facts.agg(weight.alias("all_weight"))))
    for name, keys in totals.items():
        joined = joined.join(facts.groupBy(*keys).agg(weight.alias(f"{name}_weight")), keys)
    return joined


def _ranked(facts: DataFrame) -> DataFrame:
    order = Window.partitionBy("relation", "object").orderBy(F.desc("score"), "concept")
    return facts.withColumn("rank", F.row_number().over(order)).where(F.col("rank") <= MAX_FACTS)
