from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.engine.time import LONGEST, format_duration, parse_duration


@pytest.mark.parametrize(
    ("text", "nanoseconds"),
    [
        ("2.5ms", 2_500_000),
        ("3h17min", (3 * 60 + 17) * 60 * 10**9),
        (" 3 h 17 min ", (3 * 60 + 17) * 60 * 10**9),
        ("4\u00a0ms", 4_000_000),
        (".1s", 10**8),
        ("1e3us", 10**6),
        ("7µs", 7000),
        ("1d", 86_400 * 10**9),
    ],
)
def test_durations_are_exact(text, nanoseconds):
    assert parse_duration(text) == nanoseconds


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (4, '"4" has no unit. Write it as "4ms"'),
        ("-1ms", "negative"),
        ("0.1ns", "finer than the clock"),
        ("1e99d", "too long"),
        *((text, "not a duration") for text in ["", "ms", "nan", "2,5ms", "5m", "1h30", None]),
    ],
)
def test_a_bad_duration_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_duration(text)


@given(st.integers(0, LONGEST))
def test_what_is_written_reads_back(time):
    assert parse_duration(format_duration(time)) == time


@given(st.text("0123456789.e+- hmindsuµ", max_size=120) | st.text())
def test_any_text_is_a_duration_within_range_or_refused(text):
    with suppress(ValueError):
        assert 0 <= parse_duration(text) <= LONGEST
