"""spark-submit jobs/concepts.py ARGS does what `soundkb concepts ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["concepts", *sys.argv[1:]]))
