"""The `opening` command, also as `python -m opening`."""

import signal
import sys

from . import _native


def main() -> None:
    # The command handles Ctrl-C itself, and Python's handler would never get to run.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(["opening", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
