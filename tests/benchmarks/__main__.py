"""Run the benchmarks: `python -m tests.benchmarks [NAME]...`. They print Markdown tables."""

import importlib
import sys
import tempfile
from pathlib import Path

NAMES = ["sleep", "classes", "memory", "stepping", "startup", "features", "view"]

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        with tempfile.TemporaryDirectory() as folder:
            importlib.import_module(f"tests.benchmarks.{name}").main(Path(folder))
