"""From lists of each scene's sounds to the typicality model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from soundkb_spark.concepts.thesaurus import load_thesaurus
from soundkb_spark.errors import UsageError
from soundkb_spark.relations.labels import FOLDER
from soundkb_spark.relations.scenes import Scenes
from soundkb_spark.relations.typicality import Meanings, Sound, Typicality
from soundkb_spark.settings import RelationSettings
from soundkb_spark.sheets import read_sheet

BUNDLED = FOLDER / "typical.tsv"
# A sound this far down a list counts half as much as the first.
HALF_RANK = 20
MAX_SCENES = 5000


def read_lists(file: Path) -> dict[str, list[str]]:
    """Each scene's sounds, the most typical first. A row has one sound, or several with commas between."""
    lists: dict[str, list[str]] = {}
    for row in read_sheet(file, {"scene": ("scene",), "sounds": ("sounds", "sound")}):
        if not row.cells["scene"]:
            raise UsageError(f"{row.place} has no scene")
        lists.setdefault(row.cells["scene"].lower(), []).extend(re.split("[,;]", row.cells["sounds"]))
    return lists


def train_typicality(lists: Mapping[str, Sequence[str]], folder: Path) -> None:
    """The logistic regression learns on what each scene's list looks like from the other scenes alone."""
    from sklearn.linear_model import LogisticRegression

    if len(lists) > MAX_SCENES:
        raise UsageError(f"The lists have {len(lists):,} scenes; the limit is {MAX_SCENES:,}")
    ranked = [list(_sounds(names)) for names in lists.values()]
    sounds = sorted({sound for own in ranked for sound in own}, key=str)
    keys = sorted({key for sound in sounds for key in sound.levels()})
    listed = _heights(ranked, keys)
    meanings, other_names = Meanings(), Scenes(RelationSettings()).other_names
    scenes = np.array([meanings.of_scene([scene, *other_names.get(scene, ())]) for scene in lists]).astype(np.float16)
    model = Typicality(scenes.astype(float), keys, listed / 255, np.zeros(0))
    features: list[np.ndarray] = []
    targets: list[bool] = []
    for number, own in enumerate(ranked):
        shares = -model.inverse[number] / model.inverse[number, number]
        shares[number] = 0
        features.append(model.features(model.scenes[number], shares, sounds))
        targets += map(set(own).__contains__, sounds)
    weights = LogisticRegression(fit_intercept=False, max_iter=500).fit(np.vstack(features), targets).coef_[0]
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / "typicality.npz", scenes=scenes, keys="\n".join(keys), listed=listed, weights=weights)


def _sounds(names: Sequence[str]) -> Iterator[Sound]:
    for sense in filter(None, map(load_thesaurus().sense_of_name, names)):
        yield Sound(sense.source or sense.action or "", sense.action, "/".join(sense.category))


def _heights(ranked: Sequence[Sequence[Sound]], keys: Sequence[str]) -> np.ndarray:
    """By scene and key: how high its first sound is listed, from 0 to 255."""
    column_of = {key: column for column, key in enumerate(keys)}
    heights = np.zeros((len(ranked), len(keys)), np.uint8)
    for row, own in enumerate(ranked):
        for rank, sound in reversed(list(enumerate(own))):
            heights[row, list(map(column_of.__getitem__, sound.levels()))] = 255 * HALF_RANK // (HALF_RANK + rank)
    return heights
