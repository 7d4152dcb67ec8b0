import pytest
from hypothesis import given
from trees import random_trees

from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.lexicon import Lexicon
from soundkb_spark.concepts.triggers import follow_triggers
from soundkb_spark.errors import UsageError
from soundkb_spark.settings import bundled
from soundkb_spark.syntax.parse import Parse
from soundkb_spark.syntax.stage import annotate

LEXICON = Lexicon(bundled("triggers"))
NAMES = {
    "We woke to the sound of horses' hoofs.": ["horses' hoofs"],
    "There was the sound of a door being slammed.": ["door being slammed"],
    "She knew the sound of his footsteps.": ["footsteps"],
    "The room was full of the sound of laughter and music.": ["laughter", "music"],
    "We slept to the dull roar of the surf.": ["roar of the surf"],
    "I heard a dog barking.": ["dog barking"],
    "He heard the clock strike.": ["clock striking"],
    "Above us the gulls screamed.": ["gulls screaming"],
    "There was the sound of men chopping wood.": ["men chopping wood"],
    "She gave a cry of joy.": ["cry"],
    "It was the sound of the captain's voice.": ["voice"],
    "I like the sound of Mary, and he likes the sound of it.": [],
    "“Stop!” cried the boy.": [],
}


@pytest.fixture(scope="module")
def parses(spark):
    sentences = spark.createDataFrame(list(enumerate(NAMES)), "sentence_id long, text string")
    rows = annotate(sentences).collect()
    return {list(NAMES)[row.sentence_id]: Parse(row.tokens, row.tags, row.heads, row.labels) for row in rows}


@pytest.mark.parametrize(("sentence", "names"), NAMES.items())
def test_whole_phrases_come_from_real_parses(parses, sentence, names):
    assert [found.name for found in follow_triggers(parses[sentence], LEXICON)] == names


@given(random_trees())
def test_any_tree_gives_mentions_inside_its_sentence(parse):
    for found in follow_triggers(parse, LEXICON):
        assert 0 <= found.span.start < found.span.end <= len(parse.tokens)
        assert found.name == found.name.lower().strip() != ""


@pytest.mark.parametrize(
    "variants",
    [
        ["barking dogs", "A dog barking", "the bark of a dog", "dog's bark"],
        ["cries of children", "child crying"],
        ["rattling of carriages", "carriage rattle"],
        ["humming", "hums"],
        ["horses' hooves", "horse's hoof"],
        ["crashes of glass", "glasses crashing"],
    ],
)
def test_variants_share_a_key(variants):
    assert len(set(map(concept_key, variants))) == 1


@pytest.mark.parametrize("pair", [("engine", "engineer"), ("tapping", "taping"), ("car", "care")])
def test_different_words_keep_their_keys(pair):
    assert concept_key(pair[0]) != concept_key(pair[1])


def test_a_trigger_of_no_known_kind_is_named():
    with pytest.raises(UsageError, match="nouns: roar"):
        Lexicon(["nouns: roar"])
