"""Finding a model's files, on the driver and on executors."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from soundkb_spark.settings import RESOURCES

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from pyspark.sql import SparkSession

MODELS = RESOURCES / "models"


@dataclass(frozen=True)
class ModelFolder:
    """A model's folder as an executor finds it: in its own copy of the package, or among the files that Spark sent."""

    name: str
    sent: bool

    @classmethod
    def send(cls, spark: "SparkSession", folder: Path) -> "ModelFolder":
        import shutil

        from pyspark import SparkFiles

        from soundkb_spark.store.manifest import digest_files

        if folder.parent == MODELS:
            return cls(folder.name, sent=False)
        # Spark sends no folders, and refuses two files of one name.
        name = f"model-{digest_files(folder)}"
        archive = Path(SparkFiles.getRootDirectory(), "archives", name)
        if not archive.with_suffix(".zip").exists():
            spark.sparkContext.addArchive(f"{Path(shutil.make_archive(str(archive), 'zip', folder)).as_uri()}#{name}")
        return cls(name, sent=True)

    def path(self) -> Path:
        from pyspark import SparkFiles

        return Path(SparkFiles.get(self.name)) if self.sent else MODELS / self.name


def onnx_session(file: Path, threads: int) -> "InferenceSession":
    """With 0 threads, every core."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
