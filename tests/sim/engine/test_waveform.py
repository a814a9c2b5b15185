from sim.engine.train import Train
from sim.engine.waveform import Waveform, place


def test_tidying_keeps_the_entries_that_tie_now():
    level = Waveform(True, [place(t, t, Train.single(key)) for key, t in enumerate([1, 5, 5])])
    level.forget(5)
    assert [train.entry.key for _, train in level.entries(0)] == [1, 2]
    level.forget(6)
    assert [train.entry.key for _, train in level.entries(0)] == [2]
