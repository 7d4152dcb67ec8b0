"""PySpark's worker daemon, for local runs: it imports once what each forked worker would import for itself."""

import sys

if __name__ == "__main__":
    # Spark puts its own zips and jar first. Python compiles from them at every start, and lists them at every task.
    # Those inside an installed PySpark are copies of it, so they can go.
    sys.path[:] = [entry for entry in sys.path if "-packages/pyspark/" not in entry]
    sys.path_importer_cache.clear()

    import pandas  # noqa: F401
    import pyarrow.compute  # noqa: F401
    from pyspark import daemon

    import soundkb_spark.pipeline  # noqa: F401

    daemon.manager()
