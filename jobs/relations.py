"""spark-submit jobs/relations.py ARGS does what `soundkb relations ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["relations", *sys.argv[1:]]))
