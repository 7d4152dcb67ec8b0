"""Bringing `parses` up to date, parsing only the sentences that need it."""

import math
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.concepts.stage import trigger_pattern
from soundkb_spark.pipeline.run import Run
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import matching
from soundkb_spark.store.manifest import digest, digest_files
from soundkb_spark.syntax import stage as syntax
from soundkb_spark.words import any_of

# A killed run loses at most one round: about ten minutes.
SENTENCES_A_CORE_A_ROUND = 400_000
SENTENCES_A_TASK = 8_000


def annotate(run: Run) -> None:
    pipeline = run.settings.annotate.pipeline
    model = digest(pipeline) if "://" in pipeline else digest_files(Path(pipeline or syntax.SHIPPED))
    pattern = f"{trigger_pattern(run.settings.concepts)}|{any_of(Scenes(run.settings.relations).phrases)}"

    def build() -> dict[str, list[str]]:
        work = f"_work/annotate-{model}"
        same_model = run.kb.manifest.stages.get("annotate", {}).get("models") == model
        earlier = (run.kb.manifest.files("parses") if same_model else []) + run.kb.kept(work)
        wanted = run.kb.checkpoint(matching(run.load("sentences").select("sentence_id", "text"), pattern))
        if not earlier:
            return {"parses": _parse(run, wanted, work)}
        parsed = run.kb.load(run.spark, "parses", earlier).join(wanted, "sentence_id", "semi")
        reused = run.kb.save(parsed.dropDuplicates(["sentence_id"]), "parses")
        unparsed = wanted.join(run.kb.load(run.spark, "parses", reused), "sentence_id", "anti")
        return {"parses": reused + _parse(run, unparsed, work)}

    run.update("annotate", build, settings={"selection": digest(pattern)}, inputs=run.key_of("scan"), models=model)


def _parse(run: Run, sentences: DataFrame, work: str) -> list[str]:
    count = sentences.count()
    if not count:
        return run.kb.save(run.kb.load(run.spark, "parses", []), "parses")
    cores = run.spark.sparkContext.defaultParallelism
    rounds = math.ceil(count / (cores * SENTENCES_A_CORE_A_ROUND))
    tasks = cores * math.ceil(count / rounds / cores / SENTENCES_A_TASK)
    files = []
    for number in range(rounds):
        share = sentences.where(F.pmod("sentence_id", F.lit(rounds)) == number).repartition(tasks, "sentence_id")
        parses = syntax.annotate(share, run.settings.annotate.pipeline or None)
        files += run.kb.keep(run.kb.save(parses, "parses"), work)
    return files
