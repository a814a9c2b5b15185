import numpy as np
import pytest

import sim
from components.preference.speech import readout
from components.world.spikes import Spikes


def test_the_activity_of_section_4_3():
    activity = readout.cluster_preference(np.array([400, 201, 200, 0]), 200)
    assert activity == pytest.approx([1, (1 + 201 / 400) / 2, 0.25, 0])


@pytest.mark.parametrize("counts", [[0, 0], [200, 3], [5, 1]])
def test_no_cluster_of_a_quiet_layer_is_active(counts):
    assert (readout.cluster_preference(np.array(counts), 200) < 0.5).all()


def test_spikes_are_counted_in_their_windows():
    spikes = Spikes(np.array([50, 60, 200, 201, 400, 401]) * sim.MS, np.array([0, 0, 8, 24, 24, 0]))
    settings = readout.Readout(windows=2, contrast=2.0)
    assert readout.cluster_counts(spikes, 300 * sim.MS, settings)[:2].tolist() == [0, 2]
    levels = readout.window_preference(spikes, 300 * sim.MS, settings)
    assert levels[:, :4] == pytest.approx(np.array([[4, 1, 0, 0] / np.sqrt(17), [0, 0, 0, 1]]))
