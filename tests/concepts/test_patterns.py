import pytest

from soundkb_spark.concepts.patterns import match_patterns


def candidates(words, tags):
    tokens = ["the", "sounds", "of", *words.lower().split()]
    return list(match_patterns(tokens, ["DT", "NNS", "IN", *tags.split()]))


@pytest.mark.parametrize(
    ("words", "tags", "name", "pattern"),
    [
        ("honking cars", "VBG NNS", "honking cars", "P1"),
        ("yelling .", "VBG .", "yelling", "P2"),
        ("dogs barking at night", "NNS VBG IN NN", "dogs barking", "P3"),
        ("Gunshots rang out", "NNS VBD RP", "gunshots", "P4"),
        ("a string quartet", "DT NN NN", "string quartet", "P5"),
        ("classical music", "JJ NN", "classical music", "P6"),
    ],
)
def test_the_longest_pattern_wins_and_drops_its_determiner(words, tags, name, pattern):
    assert [(found.name, found.pattern) for found in candidates(words, tags)] == [(name, pattern)]


def test_a_rejected_phrase_keeps_its_tags_up_to_punctuation_or_four_words():
    assert [(c.tags, c.pattern) for c in candidates("his voice , then", "PRP$ NN , RB")] == [("PRP$ NN", None)]
    assert candidates("it all over again now", "PRP DT RB RB RB")[0].name == "it all over again"


def test_a_trigger_with_nothing_after_it_gives_nothing():
    assert candidates("", "") == candidates(".", ".") == []
