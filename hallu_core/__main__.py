"""`python -m hallu_core` is the `hallu` command, for a machine whose PATH does not have it."""

import sys

from hallu_core.hosts.cli import main

if __name__ == "__main__":
    sys.exit(main())
