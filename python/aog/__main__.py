"""The `aog` command."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would wait for the command's end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
