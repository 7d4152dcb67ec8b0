from hypothesis import given
from trees import random_trees, span_of, tree

from soundkb_spark.relations.paths import Graph
from soundkb_spark.syntax.parse import Span


def path(text, one, other):
    parse = tree(text)
    return Graph(parse).path(span_of(parse, one), span_of(parse, other))


def test_the_papers_example():
    sentence = """The/DT/2/det park/NN/4/nsubj:pass was/VBD/4/aux:pass filled/VBN/0/root with/IN/7/case the/DT/7/det
        sound/NN/4/obl of/IN/9/case children/NNS/7/nmod playing/VBG/9/acl"""
    assert path(sentence, "children playing", "park") == "nsubjpass() filled prep_with() sound prep_of()"


def test_a_list_takes_its_conjunction_from_the_last_item():
    sentence = "bells/NNS/0/root ,/,/3/punct horns/NNS/1/conj or/CC/5/cc trains/NNS/1/conj"
    assert path(sentence, "bells", "horns") == "conj_or()"


def test_a_preposition_of_several_words_is_one_label():
    sentence = "cries/NNS/0/root because/IN/4/case of/IN/2/fixed parties/NNS/1/nmod"
    assert path(sentence, "cries", "parties") == "prep_because_of()"


def test_overlapping_mentions_have_no_path():
    assert path("church/NN/2/compound bells/NNS/0/root", "church bells", "church") == ""


@given(random_trees())
def test_a_path_alternates_edges_and_words_and_ignores_argument_order(parse):
    first, last = Span(0, 1), Span(len(parse.tokens) - 1, len(parse.tokens))
    steps = Graph(parse).path(first, last).split()
    assert [step.endswith("()") for step in steps] == [True, False] * (len(steps) // 2) + [True]
    assert Graph(parse).path(last, first).split() == steps
