"""Runs a command, and prints how it ended."""

import subprocess
import sys

status = subprocess.run(sys.argv[1:], check=False).returncode
print(f"exit {status}" if status >= 0 else f"signal {-status}")
