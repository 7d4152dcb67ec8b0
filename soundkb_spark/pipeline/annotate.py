"""Bringing `marks`, `neighbours` and `parses` up to date. No sentence is tagged or parsed twice."""

import math
from collections.abc import Callable
from functools import reduce
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from soundkb_spark.models.files import ModelFolder
from soundkb_spark.pipeline.run import Run
from soundkb_spark.relations import selection
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.store.frames import matching
from soundkb_spark.store.manifest import digest, digest_files
from soundkb_spark.syntax import stage as syntax
from soundkb_spark.tagger import model as tagger
from soundkb_spark.tagger.stage import mark
from soundkb_spark.words import any_of

# A killed run loses at most one round: about ten minutes. Tagging is several times as fast as parsing.
SENTENCES_A_CORE_A_ROUND = {"marks": 1_000_000, "parses": 200_000}
TASKS_A_CORE_A_ROUND = 25


class Annotations:
    """A table with a row for each sentence, and the rows that earlier runs left with the same model."""

    def __init__(self, run: Run, table: str, model: str, is_published: bool, make: Callable[[DataFrame], DataFrame]):
        self._run, self._table, self._make = run, table, make
        self._work = f"_work/{table}-{model}"
        self._earlier = (run.kb.manifest.files(table) if is_published else []) + run.kb.kept(self._work)
        self.files: list[str] = []

    def load(self) -> DataFrame:
        return self._run.kb.load(self._run.spark, self._table, self.files)

    def add(self, sentences: DataFrame) -> None:
        """Give a row to each of these distinct sentences that has none yet."""
        kb, spark = self._run.kb, self._run.spark
        if self._earlier:
            reusable = kb.load(spark, self._table, self._earlier).join(self._missing(sentences), "sentence_id", "semi")
            self.files += kb.save(reusable.dropDuplicates(["sentence_id"]), self._table)
        missing = kb.checkpoint(self._missing(sentences))
        cores = spark.sparkContext.defaultParallelism
        full_rounds = missing.count() / (cores * SENTENCES_A_CORE_A_ROUND[self._table])
        rounds = math.ceil(full_rounds)
        for number in range(rounds):
            tasks = cores * math.ceil(TASKS_A_CORE_A_ROUND * full_rounds / rounds)
            share = missing.where(F.pmod("sentence_id", F.lit(rounds)) == number).repartition(tasks, "sentence_id")
            self.files += kb.keep(kb.save(self._make(share), self._table), self._work)

    def _missing(self, sentences: DataFrame) -> DataFrame:
        return sentences.join(self.load(), "sentence_id", "anti") if self.files else sentences


def annotate(run: Run) -> None:
    pipeline, folder = run.settings.annotate.pipeline, Path(run.settings.annotate.tagger or tagger.SHIPPED)
    parser_key = digest(pipeline) if "://" in pipeline else digest_files(Path(pipeline or syntax.SHIPPED))
    models = {"models": parser_key, "tagger": digest_files(folder, *tagger.DECODING)}
    scenes = Scenes(run.settings.relations)
    by_patterns, by_paper = run.settings.concepts.extraction == "patterns", run.settings.relations.recipe == "paper"

    def build() -> dict[str, list[str]]:
        tagger.load_tagger(folder)  # a wrong folder fails here, with its message, and not in a task
        sent = ModelFolder.send(run.spark, folder)
        same = {name: run.kb.manifest.stages.get("annotate", {}).get(name) == key for name, key in models.items()}
        marks = Annotations(run, "marks", models["tagger"], same["tagger"], lambda share: mark(share, sent))
        parses = Annotations(
            run, "parses", parser_key, same["models"], lambda share: syntax.annotate(share, pipeline or None)
        )
        sentences = run.load("sentences").select("sentence_id", "text")
        to_parse, neighbour_files = [], []
        if by_patterns:
            to_parse.append(matching(sentences, any_of(["sound of", "sounds of"])))
        if not (by_patterns and by_paper):
            marks.add(sentences)
        if by_paper:
            to_parse.append(matching(sentences, any_of(scenes.phrases)))
        else:
            heard = marks.load().where("size(sounds) > 0")
            neighbours = run.kb.checkpoint(selection.find_neighbours(run.load("contexts"), heard, scenes))
            neighbour_files = run.kb.save(neighbours, "neighbours")
            marks.add(neighbours.selectExpr("neighbour_id AS sentence_id", "text").dropDuplicates(["sentence_id"]))
            to_parse.append(sentences.join(selection.naming_a_scene(heard, scenes), "sentence_id", "semi"))
        parses.add(reduce(lambda one, other: one.union(other).dropDuplicates(["sentence_id"]), to_parse))
        tables = {"marks": marks.files, "neighbours": neighbour_files, "parses": parses.files}
        return {table: files or run.kb.save_rows([], table) for table, files in tables.items()}

    settings = {"selection": digest([scenes.phrases, by_patterns, by_paper])}
    run.update("annotate", build, settings=settings, inputs=run.key_of("scan"), **models)
