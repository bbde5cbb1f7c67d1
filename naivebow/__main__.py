"""`python -m naivebow` is the same program as `naivebow`."""

import sys

from naivebow.tools.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
