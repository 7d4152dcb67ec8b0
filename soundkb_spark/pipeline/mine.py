"""The stages that are cheap to redo: concepts and relations."""

from dataclasses import asdict
from pathlib import Path

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import soundkb_spark
from soundkb_spark.concepts import sounds, thesaurus
from soundkb_spark.concepts import stage as concept_stage
from soundkb_spark.concepts.classifier import ShippedClassifier, classifier_folder, load_classifier
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.pipeline.run import Run
from soundkb_spark.relations import facts as fact_stage
from soundkb_spark.relations import links, lstm, placements
from soundkb_spark.relations import stage as relation_stage
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import split_words
from soundkb_spark.store.frames import matching
from soundkb_spark.store.manifest import digest_files
from soundkb_spark.words import any_of

PACKAGE = Path(soundkb_spark.__file__).parent


def concepts(run: Run) -> None:
    settings, kb = run.settings.concepts, run.kb
    model, is_marked = classifier_folder(settings), settings.extraction == "phrases"

    def build() -> dict[str, list[str]]:
        classifier = None
        if not is_marked or settings.model or settings.classifier != "encoder":
            load_classifier(
                settings.classifier, model
            )  # a wrong folder fails here, with its message, and not in a task
            classifier = ShippedClassifier(settings.classifier, ModelFolder.send(run.spark, model))
        sentences = run.load("marks").where("size(sounds) > 0") if is_marked else run.load("parses")
        candidates = kb.checkpoint(concept_stage.find_candidates(_decent_sentences(run, sentences), settings))
        names = concept_stage.name_concepts(candidates, settings, classifier)
        names = kb.checkpoint(sounds.name_sounds(names, candidates.count(), settings))
        files, mentions = kb.save_and_load(concept_stage.name_mentions(candidates, names), "mentions")
        sightings = run.load("sightings")
        return {
            "mentions": files,
            "concepts": kb.save(sounds.finish_concepts(names, mentions, sightings), "concepts"),
            "sounds": kb.save(sounds.list_sounds(names, mentions, sightings), "sounds"),
            "patterns": kb.save(concept_stage.count_patterns(candidates), "patterns"),
        }

    code = digest_files(PACKAGE / "concepts", *thesaurus.FILES, model)
    run.update("concepts", build, settings=asdict(settings), inputs=run.key_of("annotate"), models=code)


def relations(run: Run) -> None:
    settings, kb = run.settings.relations, run.kb
    model = Path(settings.model or lstm.SHIPPED)

    def build() -> dict[str, list[str]]:
        lstm.load_lstm(model, settings.recipe)  # a wrong folder fails here, with its message, and not in a task
        scenes, sent = Scenes(settings), ModelFolder.send(run.spark, model)
        find = _link_by_paper if settings.recipe == "paper" else _link_by_context
        tables, linked, tokens = find(run, scenes, sent)
        evidence = kb.checkpoint(links.pick_evidence(linked, run.load("sentences"), tokens, settings))
        counted = kb.checkpoint(links.count_links(linked))
        if settings.recipe == "paper":
            ranked = fact_stage.rank_by_support(counted)
        else:
            ranked = fact_stage.rank_by_typicality(counted, run.load("sounds"), scenes, sent, settings)
        tables["relations"], facts = kb.save_and_load(fact_stage.describe_facts(ranked, evidence), "relations")
        cited = evidence.join(facts, links.FACT, "semi").orderBy("relation", "object", "concept", "rank")
        counts = relation_stage.count_paths(kb.load(run.spark, "paths", tables["paths"]))
        return tables | {"evidence": kb.save(cited, "evidence"), "path_counts": kb.save(counts, "path_counts")}

    code = digest_files(PACKAGE / "relations", lstm.SHIPPED, model)
    run.update("relations", build, settings=asdict(settings), inputs=run.key_of("concepts"), models=code)


def _link_by_paper(run: Run, scenes: Scenes, model: ModelFolder) -> tuple[dict[str, list[str]], DataFrame, DataFrame]:
    """The tables that it saved, the links, and the tokens of their sentences."""
    parses = run.load("parses")
    found = relation_stage.word_paths(_decent_sentences(run, parses), run.load("concepts"), scenes, model)
    files, paths = run.kb.save_and_load(found, "paths")
    linked = links.sentence_links(paths, run.load("sightings"))
    return {"paths": files, "placements": run.kb.save_rows([], "placements")}, linked, parses


def _link_by_context(run: Run, scenes: Scenes, model: ModelFolder) -> tuple[dict[str, list[str]], DataFrame, DataFrame]:
    kb, marks, parses = run.kb, run.load("marks"), run.load("parses")
    mentions = kb.checkpoint(relation_stage.sound_mentions(*map(run.load, ("mentions", "concepts", "sounds"))))
    path_files, paths = kb.save_and_load(relation_stage.mention_paths(parses, marks, mentions, scenes, model), "paths")
    heard = run.load("sentences").select("sentence_id", "text").join(mentions, "sentence_id", "semi")
    heard = heard.join(marks.select("sentence_id", F.array_max("sounds.score").alias("sureness")), "sentence_id")
    namings = kb.checkpoint(placements.list_namings(marks, scenes))
    placed = placements.place_passages(
        run.load("contexts").join(heard, "sentence_id"), run.load("neighbours"), namings, model
    )
    placed_files, placed = kb.save_and_load(_decent(run, placed.withColumn("text", F.col("passage"))), "placements")
    linked = links.sentence_links(paths, run.load("sightings"))
    linked = linked.unionByName(links.context_links(placed, mentions), allowMissingColumns=True)
    tokens = marks if run.settings.concepts.extraction == "phrases" else parses
    return {"paths": path_files, "placements": placed_files}, kb.checkpoint(linked), tokens


def _decent_sentences(run: Run, rows: DataFrame) -> DataFrame:
    return rows.join(_decent(run, run.load("sentences").select("sentence_id", "text")), "sentence_id", "semi")


def _decent(run: Run, rows: DataFrame) -> DataFrame:
    """The rows whose `text` holds no blocked word."""
    blocked = split_words(run.settings.concepts.blocked)
    return matching(rows, any_of(blocked), keep=False) if blocked else rows
