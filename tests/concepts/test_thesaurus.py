import pytest

from soundkb_spark.concepts.keys import concept_key
from soundkb_spark.concepts.thesaurus import EMPTY, IS_ACTION, NO_SOUND, load_thesaurus


def sound(name):
    return load_thesaurus().sense_of_name(name)[:2]


@pytest.mark.parametrize(
    "names",
    [
        ["gunshots", "gun shots", "shots", "gunfire", "gun firing"],
        ["screams", "shriek", "woman screaming", "screaming"],
        ["plane", "aircraft", "drone of aeroplanes"],
        ["dogs barking", "barking", "bark of a hound"],
    ],
)
def test_wordings_of_one_sound_have_one_sense(names):
    assert len(set(map(sound, names))) == 1


@pytest.mark.parametrize(
    "names", [("fire", "firing"), ("wind", "winding"), ("thunder", "lion roaring"), ("dog barking", "dog growling")]
)
def test_different_sounds_share_neither_a_key_nor_a_sense(names):
    assert len(set(map(sound, names))) == len(set(map(concept_key, names))) == 2


def test_a_sense_has_a_category_and_a_kind():
    rain, slam = map(load_thesaurus().sense_of_name, ("rain", "door slamming"))
    assert (rain.category[0], rain.kind, slam.category, slam.kind) == ("nature", "bed", ["object", "door"], "event")


def test_an_unlabelled_source_keeps_its_name():
    assert sound("zorblax humming") == ("zorblax", "humming")
    assert len(load_thesaurus().sense_of_name("tax").category) == 2


def test_every_label_leads_to_a_whole_entry():
    thesaurus = load_thesaurus()
    for table, other in ((thesaurus.sources, thesaurus.actions), (thesaurus.actions, thesaurus.sources)):
        for entry in table.values():
            if entry.same_as.startswith(IS_ACTION):
                assert entry.same_as[1:] in thesaurus.actions
            elif entry.same_as not in (EMPTY, NO_SOUND):
                chief = table[entry.same_as]
                actions = f"{chief.usual} {chief.others} {chief.never}".replace(",", "").split()
                usual = actions if table is thesaurus.sources else {chief.usual} - {"", NO_SOUND}
                assert chief.same_as == entry.same_as and chief.category.count("/") == 1
                assert all(word in other for word in usual)
