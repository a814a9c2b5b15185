"""Many classes: a bank's sleep cycle beside that of two classes, and `NeuralSVC` beside NuSVC."""

from sklearn.datasets import load_digits
from sklearn.svm import NuSVC

from components.estimator.classifier import NeuralSVC
from tests.benchmarks.sleep import ours
from tests.benchmarks.tools import heading, row, seconds, write_table

EACH, CYCLES, TRAINING, ROUNDS = 100, 32_500, 1_200, 2
"""Of 26 classes, each pairing has one stint in so many cycles."""


def main(folder):
    ours(write_table(folder, 20), 10)  # Loads the compiled loops.
    tables = {classes: write_table(folder, EACH * classes, classes) for classes in (2, 26)}
    rounds = [[ours(table, CYCLES) for table in tables.values()] for _ in range(ROUNDS)]
    times = [min(each) for each in zip(*rounds, strict=True)]
    heading(f"classes of {EACH} patterns", "a sleep cycle", "× two classes")
    for classes, time in zip(tables, times, strict=True):
        row(classes, f"{time * 1e6:,.0f} µs", f"{time / times[0]:.2f}")

    x, y = load_digits(return_X_y=True)
    train, test = slice(TRAINING), slice(TRAINING, None)
    own, peer = NeuralSVC(), NuSVC()
    heading(f"{TRAINING:,} digits", "`NeuralSVC`", "NuSVC", "× NuSVC")
    for name, work in {
        "fit": lambda model: model.fit(x[train], y[train]),
        f"predict {len(x[test])}": lambda model: model.predict(x[test]),
    }.items():
        slow = seconds(lambda work=work: work(own), ROUNDS)
        fast = seconds(lambda work=work: work(peer), 5)
        row(name, f"{slow:.2f} s", f"{fast:.3f} s", f"{slow / fast:.0f}")
    row("accuracy", *(f"{model.score(x[test], y[test]):.3f}" for model in (own, peer)), "")
