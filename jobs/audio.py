"""spark-submit jobs/audio.py ARGS does what `soundkb audio ARGS` does."""

import sys

from soundkb_spark.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["audio", *sys.argv[1:]]))
