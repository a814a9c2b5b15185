"""No box can change what it receives."""

import copy
import pickle
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pytest

import sim
from sim.engine.plain import Encoder, decode
from sim.engine.sealing import seal
from sim.engine.simulation import Simulation
from tests.sim.engine.bench import Fed, fed


@sim.plain
@dataclass
class Tag:
    x: np.ndarray
    names: list
    table: dict

    @cached_property
    def doubled(self):
        return 2 * self.x


def message():
    tag = Tag(np.ones(2), ["a"], {"deep": ([np.ones(1)],)})
    return sim.Train(np.array([0, 5]), np.arange(2), np.ones(2), tag)


CHANGES = [
    "train.values *= 0.5",
    "train.times[0] = 1",
    "train.tag = None",
    "self.level.holding.value = 2",
    "self.a.arrived[0].key = 2",
    "tag.x[0] = 2",
    "tag.x = None",
    "tag.doubled[0] = 2",
    "tag.names.append('b')",
    "tag.table['new'] = 1",
    "tag.table['deep'][0][0].fill(2)",
]


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("way", ["train", "event", "faulty", "restored"])
def test_an_attempt_names_the_box(change, way):
    class Meddler(Fed):
        def react(self):
            train = self.a.ahead()[0][1]
            exec(change, {"self": self, "train": train, "tag": train.tag})

    script = [("a", message(), 3), ("level", message(), 3)]
    fault = {"loss": 1e-9} if way == "faulty" else {}
    simulation = fed(Meddler, script, "event" if way == "event" else "train", **fault)
    if way == "restored":
        simulation.run(2)
        encoder = Encoder()
        tree = encoder.encode(simulation.save())
        simulation = Simulation(simulation.circuit, now=2)
        simulation.load(decode(tree, encoder.arrays.__getitem__))
    with pytest.raises(sim.BoxError, match=r"Box failed at 3ns.*read-only.*change a copy"):
        simulation.run(100)


def test_sealing_leaves_checkpoints_and_the_senders_arrays_alone():
    train = message()
    before, values = Encoder().encode(train), train.values
    assert Encoder().encode(seal(train)) == before
    values[0] = 3


@pytest.mark.parametrize(
    "copied", [replace, copy.copy, copy.deepcopy, lambda tag: pickle.loads(pickle.dumps(tag))]
)
def test_a_copy_is_equal_and_can_be_changed(copied):
    tag = seal(Tag(1, [2], {3: 4}))
    mine = copied(tag)
    assert mine == tag == Tag(1, [2], {3: 4})
    mine.x = 2
    assert tag.x == 1


LISTENER = """
import sim
from components.world.signals import TERMS

class Halver(sim.Box):
    terms = sim.Input(TERMS, wakes="train")

    def react(self):
        for _, train in self.terms.ahead():
            train.values[:] /= 2
"""


def test_a_listener_cannot_halve_the_answers(tmp_path):
    (plugin := tmp_path / "halver.py").write_text(LISTENER)
    added = {"boxes.Spy.type": "Halver", "wires.tap": {"from": "Kernel+.out", "to": "Spy.terms"}}
    with pytest.raises(sim.BoxError, match=r"Spy failed.*halver.py, line 10"):
        sim.load("three-patterns", set=added, plugins=[plugin]).run()
