"""Pictures of one moment, for the live page: of a box by its role, a decision and a dream."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import sim
from components.recognition.explain.terms import running_sum
from components.recognition.task import Task
from components.world import signals
from components.world.memory import Memory
from components.world.roles import boxes_of
from components.world.signals import Percept

Namer = Callable[[int], str]
Answer = tuple[sim.Explanation, list[sim.Picture]]
_AROUND = 250 * sim.MS
_MOST_BARS, _MOST_POINTS, _MOST_PAIRINGS, _MOST_ROWS = 600, 400, 3, 8


def queue(
    task: Task, name: Namer, box: str, now: int, moments: sim.Moments
) -> Iterator[sim.Picture]:
    """What a memory shows in the train that it is now sending."""
    cycle = _cycle(moments.after(now).circuit)
    traffic = moments.traffic(now - cycle, now + cycle, more=[(box, "display")])
    display = traffic.trains[box, "display"]
    pieces = display.pieces if display.level else []
    begun = [piece for piece in pieces if piece[0] <= now]
    if begun and (train := begun[-1][3]) is not sim.SILENCE:
        start = begun[-1][0]
        end = min([traffic.heard.stop, *(piece[0] for piece in pieces[len(begun) :])])
        x = (train.times - train.first) / sim.MS
        lengths = np.diff(x, append=(end - start) / sim.MS)
        # A probe has no length. Of a long queue some are shown, and the present one.
        shown = np.flatnonzero(lengths > 0)
        shown = shown[:: -(-len(shown) // _MOST_BARS) or 1]
        shown = np.union1d(shown, [train.index_at(now - start + train.first) % len(x)])
        columns = train.keys[shown], x[shown], train.values[shown], lengths[shown]
        series, at = _by_class(task, name, *columns), (now - start) / sim.MS
        yield sim.Picture("The queue on show", "bars", series, "ms", "weight α", at)


def weights(
    task: Task, name: Namer, box: str, now: int, moments: sim.Moments
) -> Iterator[sim.Picture]:
    store = moments.after(now).state(box)["store"]
    learnt = [(pairing, each) for pairing, each in store.weights.items() if each.total]
    traffic = moments.traffic(now, now + 1, more=[(box, "display")])
    shown = getattr(traffic.trains[box, "display"].held(now).tag, "pairing", None)
    # Of many pairings, the one that it is showing, or else the first few.
    for pairing, each in [pair for pair in learnt if pair[0] == shown] or learnt[:_MOST_PAIRINGS]:
        every = -(-len(store.patterns) // _MOST_BARS)
        ids, alpha = store.patterns.ids[::every], each.alpha[::every]
        title = f"Weights: {np.count_nonzero(each.alpha)} of {len(each.alpha)} above zero"
        if len(task.classes) > 2:
            title += ", " + " against ".join(task.classes[label] for label in pairing)
        x = "stored pattern" + f", one in {every}" * (every > 1)
        series = _by_class(task, name, ids, np.arange(len(ids)), alpha)
        yield sim.Picture(title, "bars", series, x, "weight α")


def ramp(box: str, now: int, moments: sim.Moments) -> Iterator[sim.Picture]:
    """The sum whose window is open, from the account that the unit gives when it has closed."""
    cycle = _cycle(moments.after(now).circuit)
    traffic = moments.traffic(now - 2 * cycle, now + 2 * cycle, more=[(box, "account")])
    given = [train.tag for _, train in traffic.trains[box, "account"].entries(0)]
    opened = max((each.opened_at for each in given if each.opened_at <= now), default=-1)
    if terms := [each for each in given if each.opened_at == opened and len(each.onsets)]:
        times = np.unique(np.concatenate([[opened], *(each.onsets for each in terms)]))
        end = max((each.onsets + each.lengths).max() for each in terms)
        if now - end > cycle:
            return
        times = np.append(times[:: -(-len(times) // _MOST_POINTS)], end)
        up, down = (1000 * running_sum(terms, times, sign) for sign in (1, -1))
        ms = (times - opened) / sim.MS
        series = [
            sim.Series("excitation", ms, up, sim.PALETTE[0]),
            sim.Series("inhibition", ms, down, sim.PALETTE[1]),
            sim.Series("sum", ms, up + down, "#22272e"),
        ]
        at = (min(now, end) - opened) / sim.MS
        yield sim.Picture("The running sum", "lines", series, "ms in the window", "c·h (ms)", at)


def held(
    task: Task, name: Namer, box: str, now: int, moments: sim.Moments
) -> Iterator[sim.Picture]:
    """The input vector that a box is passing on."""
    traffic = moments.traffic(now, now + 1)
    for port, output in traffic.circuit(now).boxes[box].cls.outputs().items():
        if output.signal == signals.PATTERN and (box, port) in traffic.trains:
            percept = traffic.trains[box, port].held(now).tag
            if isinstance(percept, Percept):
                x = percept.x[:_MOST_BARS]
                colour = sim.PALETTE[3 if percept.dream else 5]
                series = sim.Series("", np.arange(len(x)), x, colour, task.features[: len(x)])
                title = f"{percept.text.capitalize()}: {name(percept.stimulus)}"
                yield sim.Picture(title, "bars", [series], "feature", "scaled value")
                return


def voltages(box: str, now: int, moments: sim.Moments) -> Iterator[sim.Picture]:
    traffic = moments.traffic(now - _AROUND, now + _AROUND)
    for port, output in traffic.circuit(now).boxes[box].cls.outputs().items():
        if output.signal == signals.VOLTAGES:
            samples = traffic.sent((box, port))
            samples = samples[abs(samples.time - now) < _AROUND]
            series = [
                sim.Series(f"cell {cell}", (own.time - now) / sim.MS, own.value, colour)
                for cell, colour in zip(np.unique(samples.key), sim.PALETTE[:4], strict=False)
                for own in [samples[samples.key == cell]]
            ]
            if series:
                yield sim.Picture("Voltages", "lines", series, "ms from now", "mV", 0)


def decision(task: Task, why: sim.Explanation) -> Answer:
    memories = why.tables["memories"]
    series = [
        sim.Series(label, places, [memories[i]["contribution"] for i in places], colour, names)
        for label, colour in zip(task.classes, sim.PALETTE * len(task.classes), strict=False)
        if (places := [i for i, each in enumerate(memories[:_MOST_BARS]) if each["label"] == label])
        for names in [[_memory(task, memories[place]) for place in places]]
    ]
    picture = sim.Picture(
        "What each memory gave", "bars", series, "memory, by size", "share of the score"
    )
    kept = "weight", "kernel", "contribution"
    rows = [
        {"memory": _memory(task, m)} | {key: m[key] for key in kept} for m in memories[:_MOST_ROWS]
    ]
    return sim.Explanation(why.text, why.values, {"The largest": rows}), [picture] * bool(series)


def dream(task: Task, name: Namer, event: sim.Event, moments: sim.Moments) -> Answer | None:
    """How far the dream that an event belongs to pushed each weight, by the memories' accounts."""
    circuit, percept = moments.after(event.time).circuit, getattr(event.tag, "percept", event.tag)
    if isinstance(percept, Percept) and percept.dream:
        stimulus, time = percept.stimulus, percept.onset
    elif not event.wire and (event.event == "lock" or event.tag == "dream"):
        stimulus, time = event.key, event.time
    else:
        return None
    cycle, ports = _cycle(circuit), [(box, "account") for box in boxes_of(circuit, Memory)]
    traffic = moments.traffic(time - cycle, time + 8 * cycle, more=ports)
    found = [
        (abs(dreamt.onset - time), box, at, train.tag, push)
        for box, port in ports
        for at, train in traffic.trains[box, port].entries(time)
        for dreamt, push in train.tag.dreams
        if dreamt.stimulus == stimulus and abs(dreamt.onset - time) < cycle
    ]
    nearest = min((each[0] for each in found), default=0)
    rows: dict[int, dict[str, Any]] = {}
    for _, box, at, step, push in (each for each in found if each[0] == nearest):
        before, after = (
            moments.at(t).state(box)["store"].weights[step.pairing].alpha for t in (at, at + 1)
        )
        for slot in np.flatnonzero(push).tolist():
            pattern = step.patterns.ids.item(slot)
            first = {"memory": name(pattern), "push": 0.0, "α before": before.item(slot)}
            row = rows.setdefault(pattern, first)
            row |= {"push": row["push"] + push.item(slot), "α after": after.item(slot)}
    if not rows:
        return sim.Explanation([f"No memory learnt from this dream of {name(stimulus)}."]), []
    ids = np.array(sorted(rows, key=lambda pattern: -abs(rows[pattern]["push"]))[:_MOST_BARS])
    series = _by_class(
        task, name, ids, np.arange(len(ids)), np.array([rows[i]["push"] for i in ids])
    )
    text = [
        f"This dream of {name(stimulus)} pushed {len(rows):,} weights.",
        "A push is the change that the rule asked for. α follows from it, between 0 and 1/m.",
    ]
    tables = {"The largest": [rows[pattern] for pattern in ids[:_MOST_ROWS]]}
    picture = sim.Picture("The weights that it pushed", "bars", series, "memory, by size", "push")
    return sim.Explanation(text, {}, tables), [picture]


def _memory(task: Task, found: dict[str, Any]) -> str:
    row, label = found["row"], found["label"]
    named = [n for i, n in task.names.items() if (task.rows[i], task.labels[i]) == (row, label)]
    return f"{named[0] if named else f'row {row}'} ({label})"


def _by_class(
    task: Task, name: Namer, ids: sim.Ints, x: Any, y: Any, widths: Any = None
) -> Sequence[sim.Series]:
    """A series for each class, in the colour that it has in every figure."""
    return [
        sim.Series(
            *(task.classes[label], x[own], y[own], sim.PALETTE[label % len(sim.PALETTE)]),
            labels=[name(pattern) for pattern in ids[own].tolist()],
            widths=() if widths is None else widths[own],
        )
        for label in np.unique(task.class_of[ids]).tolist()
        for own in [task.class_of[ids] == label]
    ]


def _cycle(circuit: sim.Circuit) -> int:
    return int(circuit.boxes[circuit.directors[0]].settings.cycle)
