"""Starting the command, warm, beside importing the three libraries that it stands on."""

import sys

import tomli_w

from tests.benchmarks.tools import NEUROSVM, heading, row, scenario, seconds, write_table


def main(folder):
    file = folder / "ten-cycles.toml"
    phases = [{"do": "imprint"}, {"do": "sleep", "cycles": 10}]
    file.write_text(tomli_w.dumps(scenario(write_table(folder, 20), phases)))
    out = ["--out", folder / "startup", "--force"]
    commands = {
        "`--help`": ["--help"],
        "`check`": ["check", file],
        "a ten-cycle run, no report": ["run", file, "--no-report", *out],
        "`run night`, with its report": ["run", "night", *out],
    }
    imports = seconds([sys.executable, "-c", "import simpy, numpy, networkx"], 7)
    heading("command", "time", f"× the imports ({imports:.2f} s)")
    for name, words in commands.items():
        taken = seconds([NEUROSVM, *words], 4)
        row(name, f"{taken:.2f} s", f"{taken / imports:.1f}")
