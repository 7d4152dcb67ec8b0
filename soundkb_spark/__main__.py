import sys

from soundkb_spark.cli.main import main

sys.exit(main())
