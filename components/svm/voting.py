"""From one score per pairing to a class."""

from collections import Counter
from collections.abc import Mapping

from components.svm.patterns import Pairing


def vote(scores: Mapping[Pairing, float]) -> tuple[int, float]:
    """The class with most votes, the earlier of equals, and the decision's score.

    With one pairing the score is f(x). With more it is the winner's narrowest lead.
    """
    votes = Counter(pairing[1 if score < 0 else 0] for pairing, score in scores.items())
    winner = min(votes, key=lambda label: (-votes[label], label))
    if len(scores) == 1:
        return winner, next(iter(scores.values()))
    return winner, min(leads(scores, winner))


def leads(scores: Mapping[Pairing, float], label: int) -> list[float]:
    """y·f(x) in each pairing of this class."""
    return [f if pairing[0] == label else -f for pairing, f in scores.items() if label in pairing]
