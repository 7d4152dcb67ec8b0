"""The stages that are cheap to redo: concepts and relations."""

from dataclasses import asdict
from pathlib import Path

import soundkb_spark
from soundkb_spark.concepts import stage as concept_stage
from soundkb_spark.concepts.classifier import ShippedClassifier, classifier_folder, load_classifier
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.models.files import ModelFolder
from soundkb_spark.pipeline.run import Run
from soundkb_spark.relations import lstm, ranking
from soundkb_spark.relations import stage as relation_stage
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.variety import Gists
from soundkb_spark.store.manifest import digest_files

PACKAGE = Path(soundkb_spark.__file__).parent


def concepts(run: Run) -> None:
    settings, kb = run.settings.concepts, run.kb
    model = classifier_folder(settings)

    def build() -> dict[str, list[str]]:
        load_classifier(settings.classifier, model)  # a wrong folder fails here, with its message, and not in a task
        candidates = kb.checkpoint(concept_stage.find_candidates(run.load("parses"), settings))
        classifier = ShippedClassifier(settings.classifier, ModelFolder.send(run.spark, model))
        names = kb.checkpoint(concept_stage.name_concepts(candidates, settings, classifier))
        files, mentions = kb.save_and_load(concept_stage.name_mentions(candidates, names), "mentions")
        counted = concept_stage.add_support(names, mentions, run.load("sightings"))
        return {
            "mentions": files,
            "concepts": kb.save(counted, "concepts"),
            "patterns": kb.save(concept_stage.count_patterns(candidates), "patterns"),
        }

    code = digest_files(PACKAGE / "concepts", PACKAGE / "resources/words/phrases.txt", model)
    run.update("concepts", build, settings=asdict(settings), inputs=run.key_of("annotate"), models=code)


def relations(run: Run) -> None:
    settings, kb = run.settings.relations, run.kb
    model = Path(settings.model or lstm.SHIPPED)

    def build() -> dict[str, list[str]]:
        lstm.load_lstm(model, settings.recipe)  # a wrong folder fails here, with its message, and not in a task
        parses, concepts, sightings = map(run.load, ("parses", "concepts", "sightings"))
        scenes, lexicon = Scenes(settings), Lexicon(run.settings.concepts.triggers)
        sent = ModelFolder.send(run.spark, model)
        if settings.recipe == "paper":
            path_files, paths = kb.save_and_load(relation_stage.word_paths(parses, concepts, scenes, sent), "paths")
            facts = ranking.count_facts(paths, sightings)
        else:
            found = relation_stage.mention_paths(parses, run.load("mentions"), concepts, scenes, lexicon, sent)
            path_files, paths = kb.save_and_load(found, "paths")
            facts = ranking.vary_facts(
                ranking.weigh_facts(paths, sightings, concepts, settings), scenes, Gists(lexicon)
            )
        fact_files, facts = kb.save_and_load(facts.sortWithinPartitions("relation", "object", "rank"), "relations")
        evidence = ranking.pick_evidence(paths, facts, run.load("sentences"), parses, settings)
        return {
            "paths": path_files,
            "path_counts": kb.save(relation_stage.count_paths(paths), "path_counts"),
            "relations": fact_files,
            "evidence": kb.save(evidence, "evidence"),
        }

    code = digest_files(PACKAGE / "relations", PACKAGE / "resources/words/synonyms.txt", model)
    run.update("relations", build, settings=asdict(settings), inputs=run.key_of("concepts"), models=code)
