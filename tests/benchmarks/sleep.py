"""A sleep cycle, with default tracing and checkpoints, beside plain SimPy and SystemC."""

import os
import subprocess
import sys
from pathlib import Path

import sim
from tests.benchmarks.tools import heading, row, scenario, write_table

PEERS = Path(os.environ.get("NEUROSVM_PEERS", Path(__file__).with_name("peers")))
ROUNDS, CYCLES, NIGHT = 3, 20_000, 288_000
RATIOS = "× SimPy", "× SystemC"
BARE = {"checkpoint": "100d", "trace": {"first": "0s", "samples": 0}}


def ours(table, cycles, wiring="cqm", **keys):
    phases = [{"do": "imprint"}, {"do": "sleep", "cycles": cycles}]
    summary = sim.load(scenario(table, phases, wiring, **keys)).run().summary
    return summary["phases"]["sleep"]["wall_seconds"] / cycles


def peer(command, table, cycles):
    words = [*command, table, cycles, 0.4, 1 / 16]
    printed = subprocess.run(map(str, words), check=True, capture_output=True, text=True).stdout
    return float(printed.split()[-2])


def build_systemc(folder):
    """The SystemC model's command, or None without g++ and libsystemc-dev."""
    source, program = PEERS / "systemc_model.cpp", folder / "systemc_model"
    command = ["g++", "-O3", "-march=native", "-std=c++17", source, "-lsystemc", "-o", program]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return [program]


def main(folder):
    simpy, systemc = [sys.executable, PEERS / "plain_simpy.py"], build_systemc(folder)
    for wiring in "cqm", "thalamus":
        ours(write_table(folder, 20), 10, wiring)  # Loads the compiled loops.

    heading("patterns", "`cqm`, 8 h", "33 min", "plain SimPy", "SystemC", *RATIOS, "`thalamus`")
    for rows in 20, 200, 2_000, 10_000:
        table, rounds = write_table(folder, rows), range(ROUNDS)
        own = ours(table, NIGHT), min(ours(table, CYCLES) for _ in rounds)
        plain, compiled = min(peer(simpy, table, 100_000 // rows) for _ in rounds), float("nan")
        if systemc:
            compiled = min(peer(systemc, table, min(10_000, 20_000_000 // rows)) for _ in rounds)
        burst = ours(table, CYCLES, "thalamus")
        *times, burst = (f"{time * 1e6:,.0f} µs" for time in (*own, plain, compiled, burst))
        ratios = (", ".join(f"{other / each:.3g}" for each in own) for other in (plain, compiled))
        row(f"{rows:,}", *times, *ratios, burst)

    table = write_table(folder, 200)
    heading("at 200 patterns", "per cycle", "ratio")
    plain = min(peer(simpy, table, 500) for _ in range(ROUNDS))
    stepped = min(ours(table, 500, detail="event") for _ in range(ROUNDS))
    row(
        '`detail = "event"`',
        f"{stepped * 1e6:,.0f} µs",
        f"{plain / stepped:.2f} × plain SimPy's speed",
    )
    pairs = [(ours(table, 30_000), ours(table, 30_000, **BARE)) for _ in range(ROUNDS)]
    usual, untraced = (min(times) for times in zip(*pairs, strict=True))
    row(
        "no trace or checkpoints",
        f"{untraced * 1e6:,.0f} µs",
        f"they add {usual / untraced - 1:.1%}",
    )
