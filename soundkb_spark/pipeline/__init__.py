"""The order of the text stages. Each one does nothing when its tables are up to date."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from soundkb_spark.corpus.inputs import Input, list_shards
from soundkb_spark.errors import UsageError
from soundkb_spark.pipeline.annotate import annotate
from soundkb_spark.pipeline.mine import concepts, relations
from soundkb_spark.pipeline.run import Request, open_run
from soundkb_spark.pipeline.scan import scan
from soundkb_spark.pipeline.shards import still_there
from soundkb_spark.settings import RESOURCES
from soundkb_spark.store.locations import absolute, public

__all__ = ["STAGES", "Input", "Outcome", "Request", "build"]

STAGES = ("scan", "annotate", "concepts", "relations")
SAMPLE = str(RESOURCES / "sample")


@dataclass(frozen=True)
class Outcome:
    rows: dict[str, int]  # by table
    shards: list[dict[str, Any]]

    @property
    def damaged(self) -> list[dict[str, Any]]:
        return [shard for shard in self.shards if shard["status"] != "ok"]

    @property
    def skipped(self) -> Counter[str]:
        return sum((Counter(dict(shard["skipped"])) for shard in self.shards), Counter[str]())


def build(
    request: Request, inputs: Sequence[Input] = (), stages: Sequence[str] = STAGES, prune: bool = False
) -> Outcome:
    """Add `inputs` to a knowledge base and bring `stages` up to date.

    With no inputs, a knowledge base looks at its earlier ones again, and a new one reads the bundled sample.
    """
    named = list_shards(inputs) if inputs else []
    with open_run(request, create="scan" in stages) as run:
        manifest = run.kb.manifest
        if "scan" in stages:
            earlier = [] if prune and inputs else manifest.inputs
            manifest.inputs = list({entry["location"]: entry for entry in [*earlier, *map(_record, inputs)]}.values())
            manifest.inputs = manifest.inputs or [_record(Input(SAMPLE))]
            if not manifest.stages:  # so that `run` with no inputs resumes this one, not the sample
                manifest.write(run.kb.folder)
            known = [
                Input(entry["location"], entry["first"], entry["base"]) for entry in manifest.inputs if entry["whole"]
            ]
            if prune and not inputs and len(known) < len(manifest.inputs):
                raise UsageError(
                    "Some inputs had credentials, which are not stored. To prune, name the inputs to keep."
                )
            scan(run, named or still_there(known), prune)
        if set(stages) != {"scan"}:  # new scenes, another recipe and format 1 all need new annotations
            annotate(run)
        if "concepts" in stages or "relations" in stages:
            concepts(run)
        if "relations" in stages:
            relations(run)
        rows = {name: table["rows"] for name, table in manifest.tables.items()}
        return Outcome(rows, run.kb.load_arrow("shards").to_pylist())


def _record(named: Input) -> dict[str, Any]:
    """An input as the manifest keeps it. One that lost its secrets is not `whole`, and cannot be listed again."""
    location, base = (text and re.sub("^s3a:", "s3:", absolute(text)) for text in (named.location, named.base))
    shown = {"location": location and public(location), "first": named.first, "base": base and public(base)}
    return shown | {"whole": (shown["location"], shown["base"]) == (location, base)}
