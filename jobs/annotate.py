"""spark-submit jobs/annotate.py ARGS does what `soundkb annotate ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["annotate", *sys.argv[1:]]))
