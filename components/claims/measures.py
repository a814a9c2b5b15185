"""Numbers that a run's summary lacks, worked out from its tables and its trace."""

from collections import Counter
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

import sim
from components.claims.references import OUTLIER, REGULAR, TRIVIAL, Machine, kinds, perceptron
from components.thalamus.relay_cells import VOLLEY_GAP

Numbers = dict[str, Any]
_SHORTEST_STATE = sim.MS // 10


class _Columns:
    """The rows of an Arrow table that have the given values, with each column as an array."""

    def __init__(self, table: Any, **values: Any) -> None:
        self._table = table
        for name, value in values.items():
            self._table = self._table.filter(getattr(self, name) == value)

    def __getattr__(self, name: str) -> Any:
        return np.array(self._table[name].to_pylist())


def _answers(run: sim.Run, **values: Any) -> _Columns:
    return _Columns(run.table("predictions"), **values)


def _events(run: sim.Run, **values: Any) -> _Columns:
    return _Columns(run.trace.stored(), **values)


def _share(flags: Any) -> float:
    return float(np.mean(flags)) if len(flags) else 0.0


# The queuing machine.


def integral(run: sim.Run) -> Numbers:
    machine, sums = Machine(run), _events(run, wire="ch", phase="test")
    sensed = np.char.startswith(sums.text.astype(str), "sensed")
    ch = 2 * 0.1 / machine.nu * machine.h(machine.task.x[sums.key[sensed]])  # (20), for 0.1 s
    return {"error": np.abs(sums.value[sensed] - ch).max() / np.abs(ch).max()}


def weights(run: sim.Run) -> Numbers:
    machine, answers = Machine(run), _answers(run, phase="training")
    (best, _, margin), alpha, m = machine.libsvm(), machine.alpha, len(machine.y)
    truth, found, trivial = kinds(best, m), kinds(alpha, m), best == 0
    return {
        "gap": machine.objective(alpha) / machine.objective(best) - 1,
        "wasted": alpha[trivial].sum() / machine.nu,
        "vanished": _share(found[trivial] == TRIVIAL),
        "zero": _share(alpha[trivial] == 0),
        "kept": _share(found[truth != TRIVIAL] != TRIVIAL),
        "same_kind": _share(found == truth),
        "worst_kind": min(_share(found[truth == k] == k) for k in (TRIVIAL, REGULAR, OUTLIER)),
        "margin_errors": _share(machine.valences(answers.label) * answers.score < 0.95 * margin),
        "supports": _share(alpha > 0),
        "exact_supports": _share(~trivial),
    }


def bias(run: sim.Run) -> Numbers:
    """Sleep does not depend on b, so every rule can be tried on one night's dreams."""
    machine, dreams = Machine(run), run.states()["Bias"]["dreams"][0, 1]
    best, exact, margin = machine.libsvm()
    regular, h = kinds(best, len(best), 1e-6) == REGULAR, machine.h(machine.x)
    right = -sum(h[regular & (machine.y == y)].mean() for y in (1, -1)) / 2
    heard = dreams.h[: dreams.count, None]
    unlabelled = -KMeans(2, n_init=3, random_state=0).fit(heard).cluster_centers_.mean()
    found = {rule: dreams.bias_and_margin(rule)[0] for rule in ("clusters", "checked", "none")}
    errors = {rule: abs(b - right) / margin for rule, b in (found | {"means": unlabelled}).items()}
    return errors | {
        "libsvm": abs(unlabelled - exact) / margin,
        "regular": regular[best > 0].mean(),
    }


def forgetting(run: sim.Run) -> Numbers:
    first, *_, again = perceptron(run)
    return {"mlp_first": first, "mlp_again": again}


def sharing(run: sim.Run) -> Numbers:
    table = _Columns(run.table("weights"))
    tasks = [frozenset(pair) for pair in zip(table.label, table.against, strict=True)]
    kind = kinds(table.alpha, np.array([tasks.count(task) for task in tasks]))
    roles = Counter(row for row, _ in set(zip(table.row, kind, strict=True)))
    held = sum(len(state["store"]) for state in run.states().values() if "store" in state)
    tests = [phase for phase in run.summary["phases"].values() if phase["do"] == "test"]
    return {
        "copies": held / len(roles),
        "two_roles": _share([count > 1 for count in roles.values()]),
        "worst_agreement": min(phase["agreement"] for phase in tests),
    }


# Either machine.


def ideal(run: sim.Run) -> Numbers:
    """With no margin the exact SVM has no one solution, so the machine's own stands in."""
    return {"ideal": run.summary.get("exact_accuracy") or run.summary["accuracy"]}


def fidelity(run: sim.Run) -> Numbers:
    machine, answers = Machine(run), _answers(run)
    f = machine.h(machine.task.x[answers.row]) + (run.summary["bias"] or 0)
    scores = np.nan_to_num(answers.score.astype(float))
    error = np.linalg.norm(scores - f) / np.linalg.norm(f)
    return {"faithful": _share(scores * f > 0), "error": error}


def dreams(run: sim.Run) -> Numbers:
    alpha = _Columns(run.table("weights")).alpha
    dreamt = np.bincount(_events(run, text="dream").key, minlength=len(alpha))
    return {"departure": np.abs(dreamt / dreamt.sum() - alpha / alpha.sum()).sum() / 2}


# The thalamic machine.


def false_alarms(run: sim.Run) -> Numbers:
    return {
        phase: _share(_answers(run, phase=phase, label="benign").predicted == "malignant")
        for phase in ("calm", "shaken", "rested")
    }


def interference(run: sim.Run) -> Numbers:
    """How much the first of two stimuli changes the sum for the second.

    That is for the machine's own sum, and for cells that add up the same terms, are never reset,
    and leak with a time constant.
    """
    (alone,), (_, paired) = (_answers(run, phase=phase).score for phase in ("alone", "paired"))
    terms = _events(run, phase="paired", wire="M1")
    second = _events(run, phase="paired", event="burst").time[-1]
    ends, values = np.append(terms.time[1:], terms.time[-1]), terms.value.astype(float)
    found = {"reset": abs(paired / alone - 1)}
    for leak in 20, 50, 100:
        left = np.exp((np.array([terms.time, ends]) - ends[-1]) / (leak * sim.MS))
        parts = np.nan_to_num(values) * (left[1] - left[0])
        found[f"{leak}ms"] = abs(
            parts[terms.time < second].sum() / parts[terms.time >= second].sum()
        )
    return found


def masking(run: sim.Run) -> Numbers:
    answers = _answers(run)
    return dict(zip(("first", "second"), answers.predicted == answers.label, strict=True))


def burst_contents(run: sim.Run) -> Numbers:
    bursts = _events(run, event="burst")
    remembered = (bursts.text == "dream") & np.isin(bursts.key, _Columns(run.table("weights")).row)
    return {phase: _share(remembered[bursts.phase == phase]) for phase in set(bursts.phase)}


def cycling(run: sim.Run) -> Numbers:
    found, weights = {}, _Columns(run.table("weights"))
    for phase in "asleep", "awake":
        visits = _events(run, wire="D4", phase=phase)
        states = visits.key[:-1][(np.diff(visits.time) > _SHORTEST_STATE) & (visits.key[:-1] >= 0)]
        found[f"{phase}_rate"] = len(states) / run.summary["phases"][phase]["simulated_seconds"]
    return found | {"visited": _share(np.isin(weights.row[weights.alpha > 0], states))}


def forwarding(run: sim.Run) -> Numbers:
    on = {wire: _events(run, wire=wire) for wire in ("M1", "M2", "M4", "M5")}
    values = {wire: events.value[events.key >= 0].astype(float) for wire, events in on.items()}
    return {
        "decisions_forwarded": _share(np.isin(values["M1"], values["M2"])),
        "feedback_forwarded": _share(np.isin(values["M4"], values["M5"])),
    }


def relaying(run: sim.Run) -> Numbers:
    relayed = _events(run, wire="D3", phase="after", text="sensed").key
    return {"relayed": _share(np.isin(_answers(run, phase="after").row, relayed))}


def volleys(run: sim.Run) -> Numbers:
    """A volley is clean if it is one pattern's, but for 2% of the relay cells."""
    task, tuning = run.plan().build.context.task, run.states()["RM"]["tuning"]
    found: Numbers = {}
    for phase, rows in ("night", task.train), ("test", _answers(run).row):
        codes = np.array([tuning.encode(x, 1.0, 0.0) > 0 for x in task.x[rows]])
        spikes = _events(run, wire="spikes", phase=phase)
        times, cells = (each[spikes.text != "tonic"] for each in (spikes.time, spikes.key))
        # The ends of the phase may cut the first and the last.
        whole = np.split(np.arange(len(times)), np.flatnonzero(np.diff(times) > VOLLEY_GAP) + 1)[
            1:-1
        ]
        fired = [np.isin(np.arange(len(tuning)), cells[volley]) for volley in whole]
        wrong = np.array([(codes != each).mean(axis=1).min() for each in fired])
        found |= {f"{phase}_clean": _share(wrong <= 0.02), f"{phase}_wrong": _share(wrong)}
        found[f"{phase}_volleys"] = len(whole)
        if len(whole) > 1:
            began, ended = (
                times[[volley[end] for volley in whole]] / sim.SECOND for end in (0, -1)
            )
            found[f"{phase}_length"] = (ended - began).mean()
            found[f"{phase}_quiet"] = (began[1:] - ended[:-1]).mean()
            found[f"{phase}_rate"] = 1 / np.diff(began).mean()
    return found
