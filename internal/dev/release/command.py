#!python
"""The command that the wheel puts on the PATH. It becomes the package's binary, and imports nothing slow."""

import os
import signal
import sys
from importlib.util import find_spec

package = find_spec("flowtrace")
if package is None or package.origin is None:
    sys.exit("flowtrace: the Python package that holds this command is gone; install it again")
binary = os.path.join(os.path.dirname(package.origin), "native", "flowtrace")
# Python ignores these, which exec would pass on.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
os.execv(binary, [binary, *sys.argv[1:]])
