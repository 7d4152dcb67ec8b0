"""spark-submit jobs/run.py ARGS does what `soundkb run ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
