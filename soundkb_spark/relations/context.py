"""What the default recipe sees of a sentence: the path, the small words along it, and what governs it.

A context is steps with spaces between. A step is features with "|" between; those with no ":" or "(" are words.
"""

import re
from itertools import pairwise

from soundkb_spark.relations.paths import Graph
from soundkb_spark.syntax.parse import Parse, Span
from soundkb_spark.words import verb_lemma

FUNCTION_LABELS = ("det", "case", "mark", "aux", "aux:pass", "cop", "advmod", "cc", "compound:prt", "expl")
NEGATIONS = {"no", "not", "n't", "never", "neither", "nor", "without", "nothing", "none"}
LIKENESS = {"like", "unlike", "than", "as", "if", "though", "instead"}
LIKENING = {"resemble", "resembled", "resembles", "resembling", "imitate", "imitated", "imitating", "reminded"}
# Negated, these say that the sound is there: "never stops", "nothing beats", "I shall not forget".
_LASTING = {"stop", "cease", "end", "fade", "beat", "compare", "forget", "escape", "avoid", "ignore", "stand", "tire"}
_DENIAL_BEFORE = re.compile(
    r"\b(no longer|no more|resembl\w+|like (the|an?|some)|as of|free (of|from)|absence of)( \w+){0,5}$"
)
_AFFIRMED_BEFORE = re.compile(r"\b(nothing (quite )?(like|better than|beats)|other than|never without)( \w+){0,5}$")
GOVERNORS = 3
NEIGHBOURS = 4


def anchor(parse: Parse, mention: Span) -> int:
    """The mention's highest token."""
    return min(range(*mention), key=lambda token: len(_upwards(parse, token)))


def is_denied(parse: Parse, mention: Span) -> bool:
    """Whether the sound is negated ("no sound of traffic") or only a likeness ("like the roar of a train")."""
    words = parse.words
    before = " ".join(words[max(0, mention.start - 2 * NEIGHBOURS) : mention.start])
    if _AFFIRMED_BEFORE.search(before):
        return False
    if _DENIAL_BEFORE.search(before):  # the parser often hangs these elsewhere
        return True
    for node in _upwards(parse, anchor(parse, mention)):
        is_verb = parse.tags[node].startswith("VB") and not parse.children(node, "case")
        markers = [words[child] for child in parse.children(node, "det", "case", "advmod", "cc:preconj", "mark")]
        if is_verb:
            subjects = parse.children(node, "nsubj", "nsubj:pass")
            markers += [words[part] for subject in subjects for part in (subject, *parse.children(subject, "det"))]
        if "but" in markers or "save" in markers or "except" in markers:  # "no sound but the rain"
            return False
        if NEGATIONS.intersection(markers) and "only" not in markers:
            return not (is_verb and verb_lemma(words[node]) in _LASTING)
        if words[node] in LIKENING or LIKENESS.intersection(markers) - ({"as", "though"} if is_verb else set()):
            return True
        own = [words[child] for child in parse.children(node, "case", "cc")]
        goes_on = own == ["of"] or parse.labels[node] in ("obj", "nsubj", "nsubj:pass", "xcomp", "acl", "amod")
        if not goes_on and not (parse.labels[node] == "conj" and not is_verb and "but" not in own):
            return False
    return False


def describe(graph: Graph, scene: Span, mention: Span, trigger: str) -> str:
    """From the scene to the sound, and then up from the highest word between them."""
    parse = graph.parse
    sound = anchor(parse, mention)
    route = graph.route(Span(scene.end - 1, scene.end), Span(sound, sound + 1))
    steps = [["is:scene", *_node(graph, route[0]), *_around(parse, scene, "scene")]]
    for here, there in pairwise(route):
        rises = parse.head(here) == there
        steps.append([f"{graph.label(here if rises else there)}()", f"goes:{'up' if rises else 'down'}"])
        steps.append(_node(graph, there))
    steps[-1] += ["is:sound", *_around(parse, mention, "sound"), f"denied:{is_denied(parse, mention)}"]
    steps[-1] += [f"trigger:{trigger}", f"of:{trigger.endswith(' of')}"]
    above = _upwards(parse, min(route, key=lambda token: len(_upwards(parse, token))))[: GOVERNORS + 1]
    for lower, upper in pairwise(above):
        steps.append([f"above:{graph.label(lower)}", *_node(graph, upper)])
    first, second = sorted((scene, mention))
    marks = {f"between:{parse.tags[token]}" for token in range(first.end, second.start)}
    marks |= {f"between:{word}" for word in parse.words[first.end : second.start] if word in (";", "and", "like", "as")}
    gap = max(second.start - first.end + 1, 0).bit_length()
    steps.append([f"gap:{gap}", f"first:{first == scene}", *marks])
    return " ".join("|".join(sorted({f.replace(" ", "_").replace("|", "/") for f in step})) for step in steps)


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
