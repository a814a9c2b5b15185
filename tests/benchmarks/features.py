"""Every feature through the interfaces that users call, on a job and on one ten times as large.

A growth above 10 means that the time grows faster than the job.
"""

import tomli_w

import components
import sim
from tests.benchmarks.tools import NEUROSVM, heading, row, scenario, seconds, write_table
from tests.helpers import SVM_WIRINGS, gaussians

IMPRINT, TEST = {"do": "imprint"}, {"do": "test"}


def asleep(cycles):
    return [IMPRINT, {"do": "sleep", "cycles": cycles}]


def simulated(table, phase):
    """The time of one phase, without the start-up and the judging around it."""
    return sim.load(table).run().summary["phases"][phase]["wall_seconds"]


def through_python(folder):
    def table(rows, classes=2):
        return write_table(folder, rows, classes)

    def loading(n):
        written = scenario(table(10_000 * n), [IMPRINT])
        return seconds(lambda: sim.load(written))

    yield "load, 10,000 rows", loading
    for wiring in *SVM_WIRINGS, "thalamus-cells":
        for name, phase, rows, phases in (
            ("imprint, 200 rows", "imprint", 200, lambda n: [IMPRINT]),
            ("test, 200 rows on as many patterns", "test", 200, lambda n: [IMPRINT, TEST]),
            ("sleep, 1,000 cycles", "sleep", None, lambda n: asleep(1000 * n)),
            (
                "live, 3 days of 20 rows",
                "live",
                60,
                lambda n: [{"do": "live", "days": 3 * n, "sleep": "30s", "quiz": 0}],
            ),
        ):
            if wiring == "thalamus-cells" and phase != "sleep":
                continue

            def job(n, wiring=wiring, phase=phase, rows=rows, phases=phases):
                return simulated(
                    scenario(table(rows * n if rows else 200), phases(n), wiring), phase
                )

            yield f"`{wiring}`: {name}", job
    for name, classes, cycles, keys in (
        ("ten classes, 1,000 cycles", 10, 1000, {}),
        ("queued replay, 1,000 cycles", 2, 1000, {"model": {"replay": "queued"}}),
        ("the printed rule, 1,000 cycles", 2, 1000, {"model": {"rule": "printed"}}),
        ("event detail, 30 cycles", 2, 30, {"detail": "event"}),
        ("full tracing, 300 cycles", 2, 300, {"trace": {"from": "0s"}}),
        ("jitter on a wire, 300 cycles", 2, 300, {"wires": {"K+": {"jitter": "10us"}}}),
    ):

        def job(n, classes=classes, cycles=cycles, keys=keys):
            return simulated(scenario(table(200, classes), asleep(cycles * n), **keys), "sleep")

        yield name, job


def through_the_estimator():
    def fitted(n):
        return components.NeuralSVC().fit(*gaussians(200 * n, 16))

    yield "`NeuralSVC.fit`, 200 rows", lambda n: seconds(lambda: fitted(n))
    machine = fitted(1)
    for method in machine.predict, machine.decision_function:
        yield (
            f"`{method.__name__}`, 500 rows",
            lambda n, method=method: seconds(lambda: method(gaussians(500 * n, 16)[0])),
        )

    def live(days):
        creature = components.NeuralSVC()
        for day in range(days):
            creature.partial_fit(*gaussians(50, 16, seed=day), classes=[-1, 1])

    yield "`partial_fit`, 2 days of 50 rows", lambda n: seconds(lambda: live(2 * n))


def through_the_command(folder):
    def file(n):
        path = folder / f"job-{n}.toml"
        path.write_text(
            tomli_w.dumps(scenario(write_table(folder, 200 * n), [*asleep(9000), TEST]))
        )
        return path

    def out(name, n):
        return ["--out", folder / f"{name}-{n}", "--force"]

    def run(n):
        return folder / f"run-{n}"

    commands = {
        "`check`, 200 rows": lambda n: ["check", file(n)],
        "`run`, 200 rows, 15 min": lambda n: ["run", file(n), "--no-report", *out("run", n)],
        "`report` of that": lambda n: ["report", run(n)],
        "`trace show`, a replayed second of it": lambda n: [
            *("trace", "show", run(n), "--from", "9min", "--to", "9min1s", "--format", "csv")
        ],
        "`trace why`, its last decision": lambda n: ["trace", "why", run(n), "--phase", "test"],
        "`trace export`, a replayed second": lambda n: [
            *("trace", "export", run(n), "--from", "9min", "--to", "9min1s", "--force"),
            *("--out", folder / "second.pftrace"),
        ],
        "`figure`, its timeline as SVG": lambda n: [
            *("figure", run(n), "timeline", "--force", "--out", folder / "timeline.svg")
        ],
        "`predict` of its rows": lambda n: ["predict", run(n), write_table(folder, 200 * n)],
        "`compare`, 2 wirings": lambda n: [
            *("compare", file(n), "--wiring", "cqm", "--wiring", "thalamus-columns"),
            *("--seeds", 1, *out("compare", n)),
        ],
        "`sweep`, 2 points": lambda n: ["sweep", file(1), "--seeds", 2 * n, *out("sweep", n)],
    }
    for name, words in commands.items():
        yield name, lambda n, words=words: seconds([NEUROSVM, *words(n)])


def main(folder):
    heading("job", "time", "ten times the job", "growth")
    for jobs in through_python(folder), through_the_estimator(), through_the_command(folder):
        for name, job in jobs:
            small, large = (min(job(size), job(size)) for size in (1, 10))
            row(name, f"{small:.3f} s", f"{large:.3f} s", f"{large / small:.1f}")
    heading("bundled scenario", "`neurosvm run`, with its report")
    for name in (
        "auditory",
        "auditory-svm",
        "cell-assembly",
        "synfire",
        "language",
        "cells",
        "digits",
    ):
        command = [NEUROSVM, "run", name, "--out", folder / name, "--force"]
        row(f"`{name}`", f"{seconds(command):.1f} s")
