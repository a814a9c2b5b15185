"""From a c-preference to words (section 4.4)."""

from collections.abc import Mapping

from ..arrays import Floats
from ..framework.preferences import closeness, matches, next_corner


def matching_words(preference: Floats, references: Mapping[str, Floats]) -> list[str]:
    """Every word whose reference matches: none, one or several."""
    return [word for word, reference in references.items() if matches(preference, reference)]


def best_word(preference: Floats, typical: Mapping[str, Floats]) -> tuple[str, float]:
    """One answer, which the paper does not give: the word of the closest mean rates, and how close.

    Corners would not do: one spike more can flip a cluster, and many utterances match no word.
    """
    rates = relative_rates(preference)
    near = {word: closeness(rates, mean) for word, mean in typical.items()}
    return max(near.items(), key=lambda pair: pair[1])


def relative_rates(preference: Floats) -> Floats:
    """p/P, which is the activity of section 4.3 without its step at the threshold."""
    return 2 * preference - next_corner(preference)
