"""The errors and warnings of a sweep's points. What many share is said once, and of them all."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby

from sim.report.sweep_figures import short
from sim.sweeps.design import Design
from sim.sweeps.point import Outcome

_MOST_MESSAGES, _MOST_LISTED = 8, 6
_NUMBER = re.compile(r'"[^"]*"|(?<![\w.\[:-])(-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?)')
"""A quantity, and not part of a name such as D4, OM[2] or "3"."""


def warnings(design: Design, outcomes: Mapping[int, Outcome]) -> list[str]:
    alike = defaultdict[tuple[str, str], list[tuple[int, str]]](list)
    for number, outcome in outcomes.items():
        for text in [outcome.error] if outcome.error else outcome.summary.get("warnings", ()):
            gist = _NUMBER.sub(lambda found: "\0" if found[1] else found[0], text)
            alike[" failed" if outcome.error else "", gist].append((number, text))
    lines = []
    for (verb, _), own in sorted(alike.items(), key=lambda item: (not item[0][0], -len(item[1]))):
        numbers, texts = zip(*own, strict=True)
        lines.append(f"{_points(design, sorted(set(numbers)))}{verb}: {_merged(texts)}")
    if (more := len(lines) - _MOST_MESSAGES) > 0:
        lines[_MOST_MESSAGES:] = [f"There are {more} more such messages in points.jsonl."]
    if pending := len(design.numbers) - len(outcomes):
        problem = f"It is unfinished: {pending:,} of {len(design.numbers):,} points have not run."
        lines.insert(0, f"{problem} Go on with `neurosvm resume`.")
    return lines


def _merged(texts: Sequence[str]) -> str:
    """Of texts that differ only in their numbers, one that gives each number's range."""
    columns = zip(*(filter(None, _NUMBER.findall(text)) for text in texts), strict=True)

    def span(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        own = sorted(next(columns), key=lambda number: float(number.replace(",", "")))
        return own[0] if own[0] == own[-1] else f"[{own[0]} to {own[-1]}]"

    return _NUMBER.sub(span, texts[0])


def _points(design: Design, numbers: list[int]) -> str:
    """As in "Points 1-3, 7 (model.nu = 0.3, 0.5)". A key is left out if all its values are met."""
    if len(numbers) == len(design.numbers) > 1:
        return f"All {len(numbers):,} points"
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    keys = []
    for key, labels in design.axes.items():
        met = list(dict.fromkeys(short(design.place(n)[0].labels[key]) for n in numbers))
        if len(met) < len(labels):
            keys.append(f"{key} = {_listed(met)}")
    places = _listed([f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs])
    return f"Point{'s' * (len(numbers) > 1)} {places}" + f" ({'; '.join(keys)})" * bool(keys)


def _listed(words: list[str]) -> str:
    return ", ".join(words[:_MOST_LISTED]) + " and more" * (len(words) > _MOST_LISTED)
