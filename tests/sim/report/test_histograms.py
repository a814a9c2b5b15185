import numpy as np
import pandas as pd
import pytest

import sim
from sim.report import histograms
from tests.helpers import rows_of, run


@pytest.fixture
def metronome():
    """Two cells that fire together every 40 ms, 12 ms after each of the onsets."""
    onsets = np.arange(100) * 40 * sim.MS
    shown = [sim.Presentation(at, at + 1, n) for n, at in enumerate(onsets.tolist())]
    times, cells = np.repeat(onsets + 12 * sim.MS, 2), np.tile([3, 8], 100)
    return [histograms.Firing("beat", 0, 4 * sim.SECOND, times, cells, shown)]


def test_the_histograms_of_a_metronome(metronome):
    around = pd.DataFrame(histograms.psth(metronome).table()).query("rate_hz > 0")
    assert around[["time_ms", "rate_hz"]].values.tolist() == [[-28, 1000], [12, 1000]]
    (gaps,) = pd.DataFrame(histograms.intervals(metronome).table()).itertuples()
    assert gaps.interval_ms <= 40 < gaps.until_ms
    assert gaps.count == 198
    assert "100 trials; 2 cells that fired in 4s" in histograms.psth(metronome).to_svg()


def test_the_spectrum_has_the_rhythm_and_the_variance(metronome):
    found = pd.DataFrame(histograms.spectrum(metronome).table())
    assert found.frequency_hz[found.query("frequency_hz < 40").power.idxmax()] == 25
    assert found.power.sum() * 0.5 == pytest.approx(1000**2 / 40 - 25**2, rel=0.01)


def test_each_named_stimulus_is_aligned_on_its_own_onset():
    finished = run("masking", **{"phase.present.trials": 3})
    answers, drawn = (
        rows_of(finished, "predictions"),
        pd.DataFrame(finished.figures["psth"].table()),
    )
    spikes = finished.trace.events(wires=["spikes"]).to_pandas()
    onsets = (answers.time - answers.latency).dropna().to_numpy()
    for name, delay in ("target", 0), ("mask", 0.06):
        own = drawn[drawn.view.str.endswith(name)].query("0 <= time_ms < 50")
        ages = spikes.time.to_numpy()[:, None] / 1e9 - onsets - delay + 1e-12
        expected = ((ages >= 0) & (ages < 0.05)).sum() / 3 / spikes.key.nunique() / 0.05
        assert own.rate_hz.mean() == pytest.approx(expected)
        assert expected > 0
