"""Regular languages, given by their automata."""

from typing import TYPE_CHECKING, Self

import numpy as np
from pydantic import Field, model_validator

import sim

from ..arrays import Flags, Floats, Ints

if TYPE_CHECKING:
    import networkx as nx


class Language(sim.Settings):
    """A deterministic automaton. By default: an even number of a's and an even number of b's."""

    moves: dict[str, dict[str, str]] = Field(
        default={
            "even": {"a": "odd a", "b": "odd b"},
            "odd a": {"a": "even", "b": "odd"},
            "odd b": {"a": "odd", "b": "even"},
            "odd": {"a": "odd b", "b": "odd a"},
        },
        min_length=1,
        description="For each state, the state that each symbol leads to.",
    )
    start: str = Field(default="even", description="The state before the first symbol.")
    accept: list[str] = Field(default=["even"], description="The states in which a string may end.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.symbols:
            raise ValueError("there are no symbols. Give each state a move for each symbol.")
        targets = [target for moves in self.moves.values() for target in moves.values()]
        for state in [self.start, *self.accept, *targets]:
            if state not in self.moves:
                raise ValueError(f'no state is "{state}". {sim.suggest(state, self.moves)}')
        for state, moves in self.moves.items():
            if missing := set(self.symbols) - set(moves):
                raise ValueError(f'"{state}" has no move for "{min(missing)}". Add one.')
        return self

    @property
    def symbols(self) -> list[str]:
        return sorted({symbol for moves in self.moves.values() for symbol in moves})

    def alphabet(self) -> dict[str, Floats]:
        """The input preference that stands for each symbol."""
        return dict(zip(self.symbols, np.eye(len(self.symbols)), strict=True))

    def automaton(self) -> "nx.MultiDiGraph":
        """The language as a symbolic machine whose output is "1" where it accepts, else "0"."""
        import networkx as nx

        graph = nx.MultiDiGraph(start=self.start)
        for state, moves in self.moves.items():
            graph.add_node(state, output=str(int(state in self.accept)))
            graph.add_edges_from((state, to, symbol, {}) for symbol, to in moves.items())
        return graph

    def examples(self, count: int, length: int, random: np.random.Generator) -> tuple[Ints, Flags]:
        """Rows of symbols by number, and whether each prefix is accepted, the empty one first.

        Rarely visited states are preferred, or most strings would soon be stuck in a dead state.
        """
        symbols = self.symbols
        visits = dict.fromkeys(self.moves, 1)
        strings = np.zeros((count, length), np.int64)
        accepted = np.full((count, length + 1), self.start in self.accept)
        for row in range(count):
            state = self.start
            for place, luck in enumerate(random.exponential(size=(length, len(symbols)))):
                targets = [self.moves[state][symbol] for symbol in symbols]
                choice = np.argmin(luck * [visits[target] for target in targets])
                state = targets[choice]
                visits[state] += 1
                strings[row, place], accepted[row, place + 1] = choice, state in self.accept
        return strings, accepted
