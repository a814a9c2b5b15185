"""The paper's two tables: the references, and recall and precision (section 4.4)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..arrays import Floats
from ..framework.preferences import UNEXAMINED

TOTAL = "Total"
MARKS = {0.0: "0", UNEXAMINED: "½", 1.0: "1"}


@dataclass(frozen=True)
class Score:
    """How often a word was spoken, how often it was matched, and how often both at once."""

    spoken: int
    matched: int
    correct: int

    @property
    def recall(self) -> float | None:
        return self.correct / self.spoken if self.spoken else None

    @property
    def precision(self) -> float | None:
        return self.correct / self.matched if self.matched else None


def score(
    spoken: Sequence[str], matched: Sequence[Sequence[str]], word: str | None = None
) -> Score:
    """The score of one word, or else the total, pooled over all utterances and all matches."""
    pairs = zip(spoken, matched, strict=True)
    return Score(
        spoken=sum(word in (None, said) for said in spoken),
        matched=sum(word in (None, match) for found in matched for match in found),
        correct=sum(word in (None, said) and said in found for said, found in pairs),
    )


def reference_table(references: Mapping[str, Floats]) -> list[dict[str, str]]:
    """The rows of Table 1."""
    return [
        {"word": word} | {str(channel): MARKS[value] for channel, value in enumerate(reference, 1)}
        for word, reference in references.items()
    ]


def score_table(
    sets: Mapping[str, tuple[Sequence[str], Sequence[Sequence[str]]]],
) -> list[dict[str, str | float | None]]:
    """The rows of Table 2, from the words spoken and matched in each set, such as "test"."""
    words = {word for spoken, matched in sets.values() for word in set(spoken).union(*matched)}
    rows = []
    for word in [*sorted(words), None]:
        row: dict[str, str | float | None] = {"word": TOTAL if word is None else word}
        for name, (spoken, matched) in sets.items():
            result = score(spoken, matched, word)
            row |= {f"{name} recall": result.recall, f"{name} precision": result.precision}
        rows.append(row)
    return rows
