"""From labels on text to the contexts that the models read, by the same code as in a run, without Spark."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from soundkb_spark.corpus.lookup import find_passages
from soundkb_spark.corpus.passages import Passage
from soundkb_spark.errors import UsageError
from soundkb_spark.relations.context import anchor, describe
from soundkb_spark.relations.labels import Example, SpanLabel
from soundkb_spark.relations.neighbours import NeighbourFinder
from soundkb_spark.relations.passage_features import Candidate, describe_passage, find_namings
from soundkb_spark.relations.paths import Graph
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import RelationSettings
from soundkb_spark.syntax.local import load_parser
from soundkb_spark.syntax.tokens import token_span, tokenise
from soundkb_spark.tagger.marks import Marked
from soundkb_spark.tagger.model import load_tagger


def make_examples(
    ours: Sequence[Example | SpanLabel], theirs: Sequence[Example | SpanLabel], corpus: Sequence[str]
) -> tuple[list[Example], list[Example]]:
    """Those of `ours` that the corpus lacks are left out."""
    labels = [label for label in (*ours, *theirs) if isinstance(label, SpanLabel)]
    passages = find_passages(corpus, {label.sentence_id for label in labels if not label.text or not label.sound})
    made = dict(_sentence_examples(labels, passages)) | dict(_passage_examples(labels, passages))
    for label in theirs:
        if isinstance(label, SpanLabel) and label not in made:
            raise UsageError(f"{label.place}: its sentence or its spans were not found. Is its text in --corpus?")

    def examples(some: Sequence[Example | SpanLabel]) -> list[Example]:
        return list(filter(None, (made.get(label) if isinstance(label, SpanLabel) else label for label in some)))

    return examples(ours), examples(theirs)


def _mark(texts: set[str]) -> dict[str, Marked]:
    tokenised = list(map(tokenise, texts))
    found = load_tagger().mark([tokens for tokens, _ in tokenised])
    return {
        text: Marked(tokens, offsets, *marks)
        for text, (tokens, offsets), marks in zip(texts, tokenised, found, strict=True)
    }


def _sentence_examples(
    labels: Sequence[SpanLabel], passages: dict[int, list[Passage]]
) -> Iterator[tuple[SpanLabel, Example]]:
    texts = {
        label: label.text or passages[label.sentence_id][0].text
        for label in labels
        if label.sound and (label.text or label.sentence_id in passages)
    }
    marked = _mark(set(texts.values()))
    graphs = {text: Graph(load_parser().parse(sentence.tokens)) for text, sentence in marked.items()}
    for label, text in texts.items():
        if label.sound and max(label.sound.end, label.scene.end) <= len(text):
            sentence, graph = marked[text], graphs[text]
            scene, sound = (token_span(sentence.offsets, *span) for span in (label.scene, label.sound))
            top = anchor(graph.parse, range(*sound))
            first = "scene" if scene.start <= top.start else "sound"
            if path := graph.path(top, scene):
                yield label, Example(path, first, label.label, describe(graph, sentence, scene, top), label.kind)


def _passage_examples(
    labels: Sequence[SpanLabel], passages: dict[int, list[Passage]]
) -> Iterator[tuple[SpanLabel, Example]]:
    """A sentence may stand in many passages. The label's own is the first that has its neighbour."""
    scenes = Scenes(RelationSettings())
    finder = NeighbourFinder(tuple(scenes.phrases))
    by_sentence = defaultdict(list)
    for label in labels:
        if label.neighbour_id is not None:
            by_sentence[label.sentence_id].append(label)
    chosen = []
    for number, own in by_sentence.items():
        for passage in passages.get(number, ()):
            neighbours = list(finder.find(passage))
            ids = {neighbour.neighbour_id for neighbour in neighbours}
            if here := [label for label in own if label.neighbour_id in ids]:
                chosen.append((passage, neighbours, here))
                own = [label for label in own if label not in here]
    marked = _mark({passage.text for passage, _, _ in chosen} | {one.text for _, near, _ in chosen for one in near})
    namings = {text: list(find_namings(sentence, scenes)) for text, sentence in marked.items()}
    for passage, neighbours, here in chosen:
        candidates = [Candidate(one, naming) for one in neighbours for naming in namings[one.text]]
        sureness = max((mark.score for mark in marked[passage.text].sounds), default=0)
        steps = describe_passage(passage, sureness, namings[passage.text], candidates)
        contexts = {(one.neighbour_id, naming.end): step for (one, naming), step in zip(candidates, steps, strict=True)}
        for label in here:
            if context := contexts.get((label.neighbour_id or 0, label.scene.end)):
                yield label, Example("", "", label.label, context, label.kind)
