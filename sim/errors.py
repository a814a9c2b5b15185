"""The errors that users see, and the help that goes into them."""

import difflib
from collections.abc import Iterable


class NeurosvmError(Exception):
    """The root of every error that is shown as a message rather than a traceback."""


class InputError(NeurosvmError, ValueError):
    """Input that cannot be used: what is wrong and how to mend it, at which key of which file.

    Code that knows only the key leaves the file out; the scenario's loader fills it in.
    """

    def __init__(self, problem: str, key: str = "", file: str = "") -> None:
        super().__init__(problem, key, file)
        self.problem, self.key, self.file = problem, key, file

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.key, self.problem) if part)


class BoxError(NeurosvmError):
    """A box failed while it was being simulated."""


def suggest(word: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest spelling, or else the choices."""
    choices = {name.lower(): name for name in sorted(known)}
    if near := difflib.get_close_matches(str(word).lower()[:100], choices, n=1):
        return f'Did you mean "{choices[near[0]]}"?'
    if not choices:
        return "There are none to choose from."
    more = ", ..." if len(choices) > 20 else "."
    return f"Choose from: {', '.join(list(choices.values())[:20])}{more}"
