from pathlib import Path

import pytest
from built import PAPER

from soundkb_spark.errors import UsageError
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.settings import RelationSettings, read_config, word_list


def found(scenes, sentence):
    settings = RelationSettings(scenes=word_list(scenes)) if scenes else RelationSettings()
    return [(scene, tuple(span)) for scene, span in Scenes(settings).find(sentence.split())]


def test_the_bundled_list_has_400_scenes_and_the_papers_35_among_them():
    papers = read_config(Path(PAPER))[0]["relations"]["scenes"]["lines"]
    bundled = Scenes(RelationSettings()).other_names
    assert len(bundled) >= 400 and len(papers) == 35 and bundled.keys() >= {*papers, "night", "rain", "storm"}


def test_a_name_counts_for_every_scene_that_lists_it():
    assert found("hospital: ward\nward", "the ward") == [("hospital", (1, 2)), ("ward", (1, 2))]


def test_the_longest_name_wins():
    assert found(None, "a train left the train stations") == [("train", (1, 2)), ("train station", (4, 6))]


def test_singular_and_plural_match_however_the_scene_was_typed():
    assert found("Cities\nbus", "a city of buses") == [("cities", (1, 2)), ("bus", (3, 4))]


def test_an_other_name_in_the_plural_has_no_singular():
    assert found("forest: woods", "wood from the woods") == [("forest", (3, 4))]


def test_hyphens_and_accents_do_not_matter():
    assert found("dining room\nCafé", "the dining - room of a cafe") == [("dining room", (1, 4)), ("café", (6, 7))]


def test_british_and_american_spellings_match_each_other():
    assert found("harbour\nmovie theater", "harbors and a movie theatre") == [
        ("harbour", (0, 1)),
        ("movie theater", (3, 5)),
    ]


def test_bullets_numbers_and_spreadsheet_commas_are_not_part_of_a_name():
    scenes = Scenes(RelationSettings(scenes=word_list('- Beach:shore;coast,\r\n\r\n2. farm,,\n,,\n"bar: pub, inn"')))
    assert scenes.other_names == {"beach": ["shore", "coast"], "farm": [], "bar": ["pub", "inn"]}


@pytest.mark.parametrize(
    ("text", "cause"), [("beach, farm", "one scene on a line"), ("#", "0 scenes"), (": x", "1 to")]
)
def test_an_unclear_list_is_refused_with_its_cause(text, cause):
    with pytest.raises(UsageError, match=cause):
        found(text, "")
