"""Time is an integer count of nanoseconds; files write it with units."""

import re
from fractions import Fraction
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, WithJsonSchema

MS = 10**6
SECOND = 10**9
_DAY = 86_400 * SECOND
LONGEST = 36_500 * _DAY
"""A century. Sums of two such times still fit in 64 bits."""

_UNITS = {"d": _DAY, "h": 3600 * SECOND, "min": 60 * SECOND, "s": SECOND, "ms": MS}
_UNITS |= {"us": 1000, "µs": 1000, "μs": 1000, "ns": 1}
_NUMBER = r"(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
_TERM = re.compile(rf"({_NUMBER})\s*(min|ms|[uµμn]s|[dhs])\s*")


def parse_duration(text: object) -> int:
    """The nanoseconds in a duration such as "2.5ms" or "3h17min"."""
    written = str(text).strip()
    if written.startswith("-"):
        raise ValueError(f'"{written:.60}" is negative. Write a duration of zero or more.')
    if re.fullmatch(_NUMBER, written):
        raise ValueError(f'"{written}" has no unit. Write it as "{written}ms".')
    if not re.fullmatch(rf"(?:{_TERM.pattern})+", written[:100]) or len(written) > 100:
        raise ValueError(
            f'"{written:.60}" is not a duration. Write it like "2.5ms" or "3h17min", '
            "with the units ns, us, ms, s, min, h and d."
        )
    total = sum(Fraction(number) * _UNITS[unit] for number, unit in _TERM.findall(written))
    if total != int(total):
        raise ValueError(f'"{written}" is finer than the clock. Round it to whole nanoseconds.')
    if total > LONGEST:
        raise ValueError(f'"{written}" is too long. The limit is 100 years.')
    return int(total)


def format_duration(time: int) -> str:
    """A duration written exactly, as `parse_duration` reads it."""
    if time < 0:
        return "-" + format_duration(-time)
    hours, rest = divmod(time, _UNITS["h"])
    minutes, rest = divmod(rest, _UNITS["min"])
    text = (f"{hours}h" if hours else "") + (f"{minutes}min" if minutes else "")
    if rest:
        unit = next(unit for unit in ("s", "ms", "us", "ns") if rest >= _UNITS[unit])
        whole, part = divmod(rest, _UNITS[unit])
        decimals = str(_UNITS[unit] + part)[1:].rstrip("0")
        text += f"{whole}.{decimals}{unit}" if decimals else f"{whole}{unit}"
    return text or "0ms"


def _positive(time: int) -> int:
    if not time:
        raise ValueError('it cannot be zero. Write "1ns" or more.')
    return time


Duration = Annotated[
    int,
    BeforeValidator(parse_duration),
    PlainSerializer(format_duration),
    WithJsonSchema({"type": "string", "format": "duration-with-unit"}),
]
"""A setting that files write with a unit and code reads in nanoseconds."""

PositiveDuration = Annotated[Duration, AfterValidator(_positive)]
