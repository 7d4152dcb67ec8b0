"""The stages that are cheap to redo: concepts and relations."""

from dataclasses import asdict
from pathlib import Path

import soundkb_spark
from soundkb_spark.concepts import stage as concept_stage
from soundkb_spark.concepts.classifier import ShippedClassifier, classifier_folder
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.pipeline.run import Run
from soundkb_spark.relations import ranking
from soundkb_spark.relations import stage as relation_stage
from soundkb_spark.store.manifest import digest_files

PACKAGE = Path(soundkb_spark.__file__).parent


def concepts(run: Run) -> None:
    settings, kb = run.settings.concepts, run.kb
    model = classifier_folder(settings)

    def build() -> dict[str, list[str]]:
        candidates = kb.checkpoint(concept_stage.find_candidates(run.load("parses"), settings))
        classifier = ShippedClassifier(settings.classifier, ModelFolder.send(run.spark, model))
        names = kb.checkpoint(concept_stage.name_concepts(candidates, settings, classifier))
        mentions = kb.save(concept_stage.name_mentions(candidates, names), "mentions")
        counted = concept_stage.add_support(names, kb.load(run.spark, "mentions", mentions), run.load("sightings"))
        return {
            "mentions": mentions,
            "concepts": kb.save(counted, "concepts"),
            "patterns": kb.save(concept_stage.count_patterns(candidates), "patterns"),
        }

    code = digest_files(PACKAGE / "concepts", PACKAGE / "resources/words/phrases.txt", model)
    run.update("concepts", build, settings=asdict(settings), inputs=run.key_of("annotate"), models=code)


def relations(run: Run) -> None:
    settings, kb = run.settings.relations, run.kb

    def build() -> dict[str, list[str]]:
        files = kb.save(relation_stage.find_paths(run.load("parses"), run.load("concepts"), settings), "paths")
        paths = kb.load(run.spark, "paths", files)
        facts = ranking.rank_facts(paths, run.load("sightings"))
        evidence = ranking.pick_evidence(paths, run.load("sentences"), run.load("parses"), settings)
        return {
            "paths": files,
            "path_counts": kb.save(relation_stage.count_paths(paths), "path_counts"),
            "relations": kb.save(facts, "relations"),
            "evidence": kb.save(evidence, "evidence"),
        }

    code = digest_files(PACKAGE / "relations", PACKAGE / "resources/labels/paper_paths.tsv")
    run.update("relations", build, settings=asdict(settings), inputs=run.key_of("concepts"), models=code)
