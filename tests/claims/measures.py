"""Numbers that a run's summary lacks, worked out from its tables and its trace."""

import numpy as np

import sim
from tests.claims import references
from tests.claims.references import OUTLIER, REGULAR, TRIVIAL, Machine, kinds
from tests.helpers import events, rows_of

_SHORTEST_STATE = sim.MS // 10


def _answers(run, phase=None):
    answers = rows_of(run, "predictions")
    return answers[answers.phase == phase] if phase else answers


def _share(flags):
    return float(np.mean(flags)) if len(flags) else 0.0


# The queuing machine.


def integral(run):
    machine, sums = Machine(run), events(run).query("wire == 'ch' and phase == 'test'")
    sums = sums[sums.text.str.startswith("sensed")]
    ch = 2 * 0.1 / machine.nu * machine.h(sums.key)  # (20), with a cycle of 0.1 s
    return {"error": np.abs(sums.value - ch).max() / np.abs(ch).max()}


def weights(run):
    machine = Machine(run)
    best, m = machine.libsvm()[0], len(machine.y)
    truth = kinds(best, m)

    def judged(alpha):
        found = kinds(alpha, m)
        return {
            "gap": machine.objective(alpha) / machine.objective(best) - 1,
            "vanished": _share(found[truth == TRIVIAL] == TRIVIAL),
            "kept": _share(found[truth != TRIVIAL] != TRIVIAL),
            "wasted": alpha[truth == TRIVIAL].sum() / machine.nu,
            "same_kind": _share(found == truth),
            "worst_kind": min(_share(found[truth == k] == k) for k in (TRIVIAL, REGULAR, OUTLIER)),
        }

    dreams = run.summary["phases"]["night"]["cycles"]
    random = np.random.default_rng(run.plan().parsed.settings.seed)
    alpha = references.printed_rules(machine.gram(machine.x), machine.y, machine.nu, dreams, random)
    printed = {f"printed_{name}": value for name, value in judged(alpha).items()}
    return judged(machine.alpha) | printed


def margins(run):
    machine, answers = Machine(run), _answers(run)
    alpha, b, exact_margin = machine.libsvm()
    exact = machine.y * (machine.gram(machine.x) @ (alpha * machine.y) + b)
    _, margin = run.states()["Bias"]["dreams"][0, 1].bias_and_margin("edges")
    reached = machine.valences(answers.label) * answers.score
    return {
        "margin_errors": _share(reached < 0.95 * margin),
        "exact_errors": _share(exact < 0.95 * exact_margin),
        "supports": _share(machine.alpha > 0),
        "exact_supports": _share(alpha > 0),
    }


def bias(run):
    alpha, exact, margin = Machine(run).libsvm()
    regular = _share(kinds(alpha, len(alpha))[alpha > 0] == REGULAR)
    return {"error": abs(run.summary["bias"] - exact) / margin, "regular": regular}


def forgetting(run):
    first, again = (_answers(run, phase).predicted.to_numpy() for phase in ("first", "again"))
    network = {f"mlp_{name}": value for name, value in references.perceptron(run).items()}
    return {"unchanged": _share(first == again)} | network


def sharing(run):
    table = rows_of(run, "weights")
    tasks = [frozenset(pair) for pair in zip(table.label, table.against, strict=True)]
    table["kind"] = kinds(table.alpha, np.array([tasks.count(task) for task in tasks]))
    held = sum(len(state["store"]) for state in run.states().values() if "store" in state)
    tests = [phase for phase in run.summary["phases"].values() if phase["do"] == "test"]
    return {
        "copies": held / table.row.nunique(),
        "two_roles": _share(table.groupby("row").kind.nunique() > 1),
        "worst_agreement": min(phase["agreement"] for phase in tests),
    }


def ideal(run):
    """With no margin the exact SVM has no one solution, so the machine's own stands in."""
    exact = run.summary.get("exact_accuracy")
    return {"ideal": run.summary["accuracy"] if exact is None else exact}


def mismatch(run):
    boxes = run.plan().phases[-1].circuit.boxes
    return {"ratio": boxes["Kernel-"].settings.gamma / boxes["Kernel+"].settings.gamma}


# Either machine.


def fidelity(run):
    machine, answers = Machine(run), _answers(run)
    f = machine.h(answers.row) + (run.summary["bias"] or 0)
    error = np.linalg.norm(answers.score.fillna(0) - f) / np.linalg.norm(f)
    return {"faithful": _share(answers.score * f > 0), "error": error}


def dreams(run):
    alpha, trace = rows_of(run, "weights").alpha, events(run)
    dreamt = np.bincount(trace[trace.text == "dream"].key, minlength=len(alpha))
    shares = dreamt / dreamt.sum()
    return {
        "departure": np.abs(shares - alpha / alpha.sum()).sum() / 2,
        "from_equal": np.abs(shares - 1 / len(alpha)).sum() / 2,
    }


# The thalamic machine.


def false_alarms(run):
    benign = _answers(run).query("label == 'benign'")
    return (benign.predicted == "malignant").groupby(benign.phase).mean().to_dict()


def interference(run):
    changes = []
    for name in "first", "second":
        (alone,) = _answers(run, f"{name} alone").score
        paired = _answers(run, "paired").query(f"label == '{name}'").score.fillna(0)
        changes.append(np.abs(paired / alone - 1).max())
    return {"interference": max(changes)}


def masking(run):
    answers = _answers(run)
    first, second = (answers.predicted == answers.label).astype(float)
    onset = run.plan().build.scripts[0].steps[0].showings[1].at / sim.MS
    return {"first": first, "second": second, "onset": onset}


def burst_contents(run):
    bursts, stored = events(run).query("event == 'burst'"), rows_of(run, "weights").row
    remembered = (bursts.text == "dream") & bursts.key.isin(stored)
    return remembered.groupby(bursts.phase).mean().to_dict()


def cycling(run):
    found, trace = {}, events(run).query("wire == 'D4' and key >= 0")
    for phase in "asleep", "awake":
        visits = trace[trace.phase == phase]
        lengths = -visits.time.diff(-1)
        states = visits[lengths > _SHORTEST_STATE]
        found[f"{phase}_rate"] = len(states) / run.summary["phases"][phase]["simulated_seconds"]
    lengths = lengths[states.index]
    supports = rows_of(run, "weights").query("alpha > 0").row
    found["visited"] = _share(supports.isin(states.key))
    return found | {"irregularity": lengths.std() / lengths.mean()}


def forwarding(run):
    trace, phases = events(run).query("key >= 0"), run.summary["phases"]
    on = {wire: trace[trace.wire == wire] for wire in ("M1", "M2", "M4", "M5")}
    return {
        "decisions_forwarded": _share(on["M1"].value.isin(on["M2"].value)),
        "feedback_forwarded": _share(on["M4"].value.isin(on["M5"].value)),
        "feedback_rate": len(on["M5"]) / phases["night"]["simulated_seconds"],
    }


def relaying(run):
    relayed = events(run).query("wire == 'D3' and phase == 'after' and text == 'sensed'").key
    return {"relayed": _share(_answers(run, "after").row.isin(relayed))}
