"""What the default recipe sees of a sentence: the path, the small words along it, and what governs it.

A context is steps with spaces between. A step is features with "|" between; those with no ":" or "(" are words.
"""

from collections.abc import Iterable
from itertools import pairwise

from soundkb_spark.relations.paths import Graph
from soundkb_spark.syntax.parse import Parse, Span
from soundkb_spark.tagger.marks import Marked

FUNCTION_LABELS = ("det", "case", "mark", "aux", "aux:pass", "cop", "advmod", "cc", "compound:prt", "expl")
GOVERNORS = 3
NEIGHBOURS = 4
GRADES = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99)


def anchor(parse: Parse, tokens: Iterable[int]) -> Span:
    """The highest of a mention's tokens."""
    top = min(tokens, key=lambda token: len(_upwards(parse, token)))
    return Span(top, top + 1)


def graded(name: str, probability: float) -> list[str]:
    """Each grade brings those below it, so that near grades learn alike."""
    return [f"{name}:{grade}" for grade in GRADES if probability >= grade]


def place_features(sentence: Marked, span: Span) -> list[str]:
    """The tagger's view of a scene's name."""
    mark = sentence.place_at(span)
    return graded("setting", mark.setting) + graded("place", mark.place)


def as_step(features: Iterable[str]) -> str:
    return "|".join(sorted({feature.replace(" ", "_").replace("|", "/") for feature in features}))


def describe(graph: Graph, sentence: Marked, scene: Span, mention: Span) -> str:
    """From the scene to the sound, and then up from the highest word between them."""
    parse = graph.parse
    route = graph.route(Span(scene.end - 1, scene.end), mention)
    steps = [["is:scene", *_node(graph, route[0]), *_around(parse, scene, "scene"), *place_features(sentence, scene)]]
    for here, there in pairwise(route):
        rises = parse.head(here) == there
        steps.append([f"{graph.label(here if rises else there)}()", f"goes:{'up' if rises else 'down'}"])
        steps.append(_node(graph, there))
    steps[-1] += ["is:sound", *_around(parse, mention, "sound")]
    scores = [mark.score for mark in sentence.sounds if mention.start in mark.head_words]
    steps[-1] += graded("sure", max(scores, default=0))
    above = _upwards(parse, min(route, key=lambda token: len(_upwards(parse, token))))[: GOVERNORS + 1]
    for lower, upper in pairwise(above):
        steps.append([f"above:{graph.label(lower)}", *_node(graph, upper)])
    first, second = sorted((scene, mention))
    marks = {f"between:{parse.tags[token]}" for token in range(first.end, second.start)}
    marks |= {f"between:{word}" for word in parse.words[first.end : second.start] if word in (";", "and", "like", "as")}
    gap = max(second.start - first.end + 1, 0).bit_length()
    settings = [mark.token for mark in sentence.places if mark.setting >= 0.5]
    marks |= {
        f"rival:{first.end <= token < second.start}" for token in settings if not scene.start <= token < scene.end
    }
    steps.append([f"gap:{gap}", f"first:{first == scene}", *marks])
    return " ".join(map(as_step, steps))


def _node(graph: Graph, token: int) -> list[str]:
    parse = graph.parse
    features = [parse.words[token], f"tag:{parse.tags[token]}", f"edge:{graph.label(token)}"]
    for child in parse.children(token):
        label = parse.labels[child]
        if label in FUNCTION_LABELS:
            features.append(f"{label}:{parse.words[child]}")
        elif label != "punct":
            features += [f"has:{graph.label(child)}", f"has:{graph.label(child)}:{parse.tags[child]}"]
    return features


def _around(parse: Parse, span: Span, name: str) -> list[str]:
    before = parse.words[max(0, span.start - NEIGHBOURS) : span.start]
    after = [f"after_{name}:{item[span.end]}" for item in (parse.words, parse.tags) if span.end < len(item)]
    is_name = span.start > 0 and parse.tokens[span.start][0].isupper()
    return [*(f"before_{name}:{word}" for word in before), *after, f"capital:{is_name}"]


def _upwards(parse: Parse, token: int) -> list[int]:
    chain = [token]
    while (head := parse.head(chain[-1])) is not None:
        chain.append(head)
    return chain
