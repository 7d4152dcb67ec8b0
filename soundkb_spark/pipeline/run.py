"""What every stage is given: the knowledge base, its settings, and Spark once something needs it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from soundkb_spark import settings as settings_module
from soundkb_spark.errors import UsageError
from soundkb_spark.session import spark_session
from soundkb_spark.session.jars import SPARK_NLP
from soundkb_spark.session.s3 import HADOOP_AWS
from soundkb_spark.settings import Given, Settings
from soundkb_spark.store.locations import is_s3
from soundkb_spark.store.manifest import digest
from soundkb_spark.store.writer import Writer, open_for_writing

# Wraps a stage's work, to show its progress.
Watcher = Callable[[str, SparkSession], AbstractContextManager[Any]]


@dataclass(frozen=True)
class Request:
    """What the user asked for. `settings` go over those that the knowledge base was last built with."""

    kb: str
    settings: Given = field(default_factory=dict)
    master: str | None = None
    spark_conf: Mapping[str, str] = field(default_factory=dict)
    watcher: Watcher = lambda stage, spark: nullcontext()
    add_scenes: Sequence[str] = ()


class Run:
    def __init__(self, request: Request, kb: Writer, stack: ExitStack, uses_jars: bool) -> None:
        self._uses_jars = uses_jars
        self.kb = kb
        self._request = request
        self._stack = stack
        given = settings_module.merge(kb.manifest.settings, request.settings)
        kb.manifest.settings = _with_added_scenes(given, request)
        self.settings: Settings = settings_module.build(kb.manifest.settings)

    @cached_property
    def spark(self) -> SparkSession:
        packages = [SPARK_NLP, HADOOP_AWS] if is_s3(self.kb.folder.location) else [SPARK_NLP]
        return self._stack.enter_context(
            spark_session(self._request.master, self._request.spark_conf, packages * self._uses_jars)
        )

    def load(self, table: str) -> DataFrame:
        return self.kb.load(self.spark, table)

    def watch(self, stage: str) -> AbstractContextManager[Any]:
        return self._request.watcher(stage, self.spark)

    def key_of(self, stage: str) -> str:
        """The digest of an earlier stage's output."""
        if key := self.kb.manifest.key(stage):
            return key
        raise UsageError(f"{self.kb.folder.location} has not been through `soundkb {stage}` yet")

    def update(self, stage: str, build: Callable[[], Mapping[str, list[str]]], **record: Any) -> None:
        """Build and publish a stage's tables, unless the published ones came from the same `record`."""
        key = digest(record)
        if key != self.kb.manifest.key(stage):
            with self.watch(stage):
                self.kb.publish(stage, {"key": key, **record}, build())


def _with_added_scenes(given: Given, request: Request) -> Given:
    """Added scenes add up from run to run, until a new list replaces them all."""
    named = request.settings.get("relations", {})
    is_new_list = "scenes" in named and "more_scenes" not in named
    earlier = settings_module.build(given).relations.more_scenes
    if not request.add_scenes and not (is_new_list and earlier):
        return given
    lines = list(dict.fromkeys([*(() if is_new_list else earlier), *request.add_scenes]))
    return settings_module.merge(given, settings_module.check({"relations": {"more_scenes": lines}}, Path()))


@contextmanager
def open_run(request: Request, create: bool, uses_jars: bool = True) -> Iterator[Run]:
    with open_for_writing(request.kb, create) as kb, ExitStack() as stack:
        yield Run(request, kb, stack, uses_jars)
        kb.finish()
