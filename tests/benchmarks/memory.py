"""The peak memory of short and long nights."""

import subprocess
import sys

import tomli_w

from tests.benchmarks.tools import heading, row, scenario, write_table


def peak_megabytes(folder, table, length):
    """The most memory that a whole `neurosvm run` holds, the exact solver's included."""
    file = folder / "memory.toml"
    file.write_text(
        tomli_w.dumps(scenario(table, [{"do": "imprint"}, {"do": "sleep", "for": length}]))
    )
    code = (
        f"import sim; sim.load({str(file)!r}).run(report=True);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", code])) // 1024


def main(folder):
    heading("patterns", "sleep", "peak memory")
    for rows, length in (200, "10min"), (200, "2h"), (10_000, "5min"), (10_000, "30min"):
        row(f"{rows:,}", length, f"{peak_megabytes(folder, write_table(folder, rows), length)} MB")
