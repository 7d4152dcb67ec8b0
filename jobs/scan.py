"""spark-submit jobs/scan.py ARGS does what `soundkb scan ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["scan", *sys.argv[1:]]))
