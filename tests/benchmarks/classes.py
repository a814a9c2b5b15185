"""Many classes: a bank's sleep cycle beside that of two classes, and `NeuralSVC` beside NuSVC."""

from sklearn.datasets import load_digits
from sklearn.svm import NuSVC

from components.estimator.classifier import NeuralSVC
from tests.benchmarks.sleep import BARE, NIGHT, ours
from tests.benchmarks.tools import heading, row, seconds, write_table

EACH, TRAINING, ROUNDS = 100, 1_200, 2
STINTS = 32_500
"""Of 26 classes, each pairing has one stint in so many cycles."""


def main(folder):
    ours(write_table(folder, 20), 10)  # Loads the compiled loops.
    tables = [write_table(folder, EACH * classes, classes) for classes in (2, 26)]
    heading(f"a sleep cycle, {EACH} patterns a class", "2 classes", "26 classes", "ratio")
    for name, cycles, keys in (
        ("8 h, with trace and checkpoints", NIGHT, {}),
        ("54 min, with them", STINTS, {}),
        ("54 min, without", STINTS, BARE),
    ):
        repeats = range(1 if cycles == NIGHT else ROUNDS)
        rounds = [[ours(table, cycles, **keys) for table in tables] for _ in repeats]
        two, many = (min(times) for times in zip(*rounds, strict=True))
        row(name, f"{two * 1e6:,.0f} µs", f"{many * 1e6:,.0f} µs", f"{many / two:.2f}")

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
