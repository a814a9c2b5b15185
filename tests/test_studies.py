"""Each bundled study shows, at the ends of its axis, the effect that its page describes."""

import sim

SECOND = "phase.flashes.stimuli.second.at"


def swept(name, vary, **more):
    return sim.sweep(name, vary=vary, seeds=2, jobs=1, **more)


def test_masking_is_forward_except_before_the_burst():
    done = swept("masking-curve", {SECOND: ["10ms", "100ms", "220ms"]})
    seen = [
        [done.mean(f"stimuli.{name}.accuracy", {SECOND: at}).mean for name in ("first", "second")]
        for at in ("10ms", "100ms", "220ms")
    ]
    assert [[share > 0.8 for share in pair] for pair in seen] == [[0, 1], [1, 0], [1, 1]]
    assert seen[1][0] == seen[2][0]
    assert "psychometric" in done.figures


def test_sleep_widens_the_margin_on_the_moons():
    done = swept("sleep-deprivation", {"phase.night.for": ["1s", "2min"]})
    short, long = (
        done.mean("margin", {"case": "moons", "phase.night.for": night}).mean
        for night in ("1s", "2min")
    )
    assert long > short + 0.03


def test_slow_fibres_spoil_learning():
    done = swept(
        "demyelination", {"wires.D4.delay": ["8ms", "24ms"], "wires.M5.delay": ["3ms", "9ms"]}
    )
    healthy, slow = ({"wires.D4.delay": delay} for delay in ("8ms", "24ms"))
    assert done.mean("night.miscredited", healthy).mean == 0
    assert done.mean("objective_gap", slow).mean > 2 * done.mean("objective_gap", healthy).mean
