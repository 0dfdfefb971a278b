"""The `unmaze` command."""

import signal
import sys

from . import _native

# The current folder is taken off the path, so that no file there is imported in place of this package.
_RESTART = "import sys; sys.path[:] = filter(None, sys.path); from unmaze.__main__ import main; main()"


def main() -> None:
    # Python's handler would only set a flag that nothing reads.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command((sys.executable, ["-c", _RESTART]), sys.argv[1:]))


if __name__ == "__main__":
    main()
