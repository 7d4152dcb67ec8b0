"""Parses written by hand, as `word/TAG/head/label` with heads from 1."""

from hypothesis import strategies as st

from soundkb_spark.syntax.parse import Parse, Span


def tree(text):
    tokens, tags, heads, labels = zip(*(word.split("/") for word in text.split()), strict=True)
    return Parse(list(tokens), list(tags), list(map(int, heads)), list(labels))


def span_of(parse, phrase):
    words = phrase.split()
    start = next(i for i in range(len(parse.words)) if parse.words[i : i + len(words)] == words)
    return Span(start, start + len(words))


WORDS = "sound of the roar heard dog barking and park in like no 's - , bells rang".split()  # noqa: SIM905
TAGS = "NN NNS NNP VBG VBD VBN JJ DT IN POS PRP PRP$ CC HYPH RB".split()  # noqa: SIM905
LABELS = "nmod obl case conj cc acl amod compound nmod:poss obj nsubj nsubj:pass xcomp mark advcl det".split()  # noqa: SIM905


@st.composite
def random_trees(draw):
    """Any tree, however ungrammatical: a parser's errors must not break a later stage."""
    size = draw(st.integers(2, 14))
    order = draw(st.permutations(range(size)))
    heads = [0] * size
    for place, token in enumerate(order[1:], 1):
        heads[token] = order[draw(st.integers(0, place - 1))] + 1
    tokens, tags, labels = (
        draw(st.lists(st.sampled_from(choices), min_size=size, max_size=size)) for choices in (WORDS, TAGS, LABELS)
    )
    labels[order[0]] = "root"
    return Parse(tokens, tags, heads, labels)
