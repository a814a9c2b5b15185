"""Boxes that are written as SimPy generators."""

import gc

import numpy as np
import pytest
import simpy
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from tests.sim.engine.bench import Fed, Feeder, fed


@pytest.fixture(scope="module", params=["train", "event"])
def seen(request):
    """Runs a generator on entries given as `port={time: key}`, and gives its box's `seen`."""

    def simulate(run, **ports):
        script = [
            (port, sim.Train.single(key), time)
            for port, entries in ports.items()
            for time, key in entries.items()
        ]
        simulation = fed(type("Box", (Fed,), {"run": run}), script, request.param)
        simulation.run(7)
        simulation.run(100)
        return simulation.boxes["Box"].seen

    return simulate


def test_entries_wait_for_a_box_that_is_busy(seen):
    def run(self):
        while True:
            entry = yield self.a.get()
            self.seen.append((self.now, self.env.now, entry.key))
            yield self.env.timeout(10)

    assert seen(run, a={2: 1, 3: 2, 50: 3}) == [(2, 2, 1), (12, 12, 2), (50, 50, 3)]


def test_a_timeout_finds_all_that_its_instant_brings(seen):
    def run(self):
        yield self.env.timeout(20)
        self.seen += [self.level.holding.key, self.level.held(self.now).keys[0]]
        self.seen += [entry.key for entry in self.a.arrived]

    assert seen(run, level={5: 1, 20: 2, 21: 3}, a={20: 4}) == [2, 2, 4]


times = st.dictionaries(st.integers(1, 40), st.integers(0, 9), max_size=6)


@settings(deadline=None, max_examples=50)
@given(times, times, st.integers(1, 9), st.booleans())
def test_a_get_that_loses_takes_no_entry(seen, a, b, patience, kept):
    def run(self):
        one = self.a.get()
        while True:
            one = one if kept and not one.processed else self.a.get()
            other = self.b.get()
            outcome = yield one | other | self.env.timeout(patience)
            if one in outcome:
                self.seen.append((self.now, "a", outcome[one].key))
            elif other in outcome:
                self.seen.append((self.now, "b", outcome[other].key))

    sent = [(t, port, key) for port, keys in (("a", a), ("b", b)) for t, key in keys.items()]
    assert sorted(seen(run, a=a, b=b)) == sorted(sent)


def test_an_interrupted_wait_takes_no_entry(seen):
    def wait(self):
        try:
            yield self.a.get() | self.b.get()
        except simpy.Interrupt:
            self.seen.append("interrupted")

    def run(self):
        waiting = self.env.process(wait(self))
        yield self.env.timeout(5)
        waiting.interrupt()
        yield self.env.timeout(20)
        self.seen.append((yield self.a.get()).key)

    assert seen(run, a={10: 7}) == ["interrupted", 7]


def test_resources_and_processes_work_and_are_no_part_of_the_state(seen):
    def serve(self, key):
        with self.server.request() as turn:
            yield turn
            yield self.env.timeout(10.0)
        self.seen.append((self.now, key))

    def accept(self):
        while True:
            self.env.process(serve(self, (yield self.a.get()).key))

    def run(self):
        self.server = simpy.Resource(self.env, 2)
        self.env.process(accept(self))
        yield self.env.timeout(np.int64(1))
        gc.collect()
        self.seen.append(list(self.state()))

    assert seen(run, a={2: 1, 3: 2, 4: 3}) == [["seen"], (12, 1), (13, 2), (22, 3)]


@pytest.mark.parametrize("delay", [0.5, float("nan"), float("inf")])
def test_a_timeout_keeps_to_whole_nanoseconds(seen, delay):
    def run(self):
        yield self.env.timeout(delay)

    line = run.__code__.co_firstlineno + 1
    with pytest.raises(sim.BoxError, match=rf"Box failed at 0.*whole number.*line {line}\)"):
        seen(run)


class Fussy(Exception):
    def __init__(self, *, why):
        super().__init__(why)


@pytest.mark.parametrize("error", [KeyError("lost"), Fussy(why="lost")])
def test_an_error_in_a_subprocess_is_blamed_on_its_line(seen, error):
    def fail(self):
        yield self.env.timeout(9)
        raise error

    def run(self):
        process = self.env.process(fail(self))
        yield process if isinstance(error, KeyError) else self.a.get()

    line = fail.__code__.co_firstlineno + 2
    with pytest.raises(sim.BoxError, match=rf"at 9ns: {type(error).__name__}.*line {line}\)"):
        seen(run)


def test_an_input_that_never_wakes_has_no_get(seen):
    def run(self):
        yield self.level.get()

    with pytest.raises(sim.BoxError, match='wakes="entry"'):
        seen(run)


def waits(self):
    yield self.a.get()


def returns(self):
    pass


@pytest.mark.parametrize(
    ("base", "methods", "problem"),
    [
        (Fed, {"react": waits}, "would never run"),
        (Fed, {"start": waits}, "would never run"),
        (Fed, {"run": returns}, "has no `yield`"),
        (Fed, {"run": waits, "react": returns}, "both"),
        (Feeder, {"run": waits}, "is a director"),
    ],
)
def test_what_would_never_run_is_refused(base, methods, problem):
    with pytest.raises(TypeError, match=problem):
        type("Box", (base,), methods)


def test_only_a_generator_keeps_a_circuit_from_being_restored():
    generator = type("Box", (Fed,), {"run": waits})
    reacting = type("Box", (generator,), {"react": returns})
    circuits = [fed(cls, [], "train").circuit for cls in (generator, reacting)]
    assert [circuit.restorable for circuit in circuits] == [False, True]


GENERATOR_TRAP = """
from components.queuing.trap import Trap

class GeneratorTrap(Trap):
    def run(self):
        while True:
            yield self.tick.get()
            self.out.send(self.pattern.held(self.now))
"""


@pytest.mark.parametrize("detail", ["train", "event"])
def test_a_generator_trap_gives_the_stock_traps_weights(tmp_path, detail):
    (plugin := tmp_path / "trap.py").write_text(GENERATOR_TRAP)
    settings = {"phase.night.for": "1s" if detail == "event" else "1min", "detail": detail}
    stock, generator = (
        sim.load("night", set=settings | {"boxes.Trap.type": kind}, plugins=[plugin]).run()
        for kind in ("Trap", "GeneratorTrap")
    )
    assert len(set(stock.table("weights")["alpha"].to_pylist())) > 10
    assert generator.table("weights") == stock.table("weights")
