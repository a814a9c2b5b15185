"""The preference Moore machine (Definition 5), and the symbolic machine that it stands for.

A symbolic machine is a `networkx.MultiDiGraph`. The graph has a `start`, each node has an
`output`, and each edge's key is the symbol that it reads.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

import sim

from ..arrays import Floats
from .preferences import as_preference, next_corner, preference_value

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class PreferenceMachine:
    """A start, a transition f_s(input, state) and an output f_o(state), all preferences."""

    start: ArrayLike
    transition: Callable[[Floats, Floats], ArrayLike]
    output: Callable[[Floats], ArrayLike] = as_preference

    def step(self, given: ArrayLike, state: ArrayLike) -> tuple[Floats, Floats]:
        """The sequential preference mapping f_p, from input and state to output and state."""
        after = as_preference(self.transition(as_preference(given), as_preference(state)))
        return as_preference(self.output(after)), after

    def run(self, inputs: Iterable[ArrayLike]) -> tuple[Floats, Floats]:
        """The outputs and the states: those of the start, then those after each input."""
        states = [as_preference(self.start)]
        outputs = [as_preference(self.output(states[0]))]
        for given in inputs:
            output, state = self.step(given, states[-1])
            outputs.append(output)
            states.append(state)
        return np.array(outputs), np.array(states)

    def extract(self, alphabet: Mapping[str, ArrayLike], limit: int = 4096) -> "nx.MultiDiGraph":
        """The symbolic machine whose states and outputs are this one's next corners.

        A corner, written like "0110", is explored from the first state found to lie near it,
        whose preference value the node keeps as `value`.
        """
        import networkx as nx

        graph = nx.MultiDiGraph(start=_name(self.start))
        unexplored: deque[Floats] = deque()

        def reach(state: Floats) -> str:
            if (name := _name(state)) not in graph:
                if len(graph) == limit:
                    raise sim.InputError(f"over {limit} corners are reached. Raise it.", "limit")
                graph.add_node(
                    name, output=_name(self.output(state)), value=preference_value(state)
                )
                unexplored.append(state)
            return name

        reach(as_preference(self.start))
        while unexplored:
            state = unexplored.popleft()
            for symbol, given in alphabet.items():
                graph.add_edge(_name(state), reach(self.step(given, state)[1]), symbol)
        return graph


def _name(preference: ArrayLike) -> str:
    return "".join(str(int(bit)) for bit in next_corner(preference).ravel())


def _moves(machine: "nx.MultiDiGraph", state: Hashable) -> dict[str, Hashable]:
    return {symbol: target for _, target, symbol in machine.out_edges(state, keys=True)}


def distinguish(one: "nx.MultiDiGraph", other: "nx.MultiDiGraph") -> tuple[str, ...] | None:
    """A shortest string after which two machines differ, or None if they are equivalent.

    Every pair of states that they can reach together is examined, so None is a proof.
    """
    start = one.graph["start"], other.graph["start"]
    strings: dict[tuple[Hashable, Hashable], tuple[str, ...]] = {start: ()}
    unexplored = deque([start])
    while unexplored:
        here, there = pair = unexplored.popleft()
        ours, theirs = _moves(one, here), _moves(other, there)
        if one.nodes[here]["output"] != other.nodes[there]["output"]:
            return strings[pair]
        if unshared := ours.keys() ^ theirs.keys():
            return (*strings[pair], min(unshared))
        for symbol in sorted(ours):
            if (following := (ours[symbol], theirs[symbol])) not in strings:
                strings[following] = (*strings[pair], symbol)
                unexplored.append(following)
    return None


def minimise(machine: "nx.MultiDiGraph") -> "nx.MultiDiGraph":
    """The smallest equivalent machine. Each node lists the states that it merges as `members`."""
    import networkx as nx

    start = machine.graph["start"]
    moves = {state: _moves(machine, state) for state in nx.bfs_tree(machine, start)}
    # Moore's refinement: split blocks until all the states of one move to the same blocks.
    block = {state: machine.nodes[state]["output"] for state in moves}
    while True:
        names: dict[Hashable, str] = {}
        finer = {}
        for state, targets in moves.items():
            kind = block[state], frozenset((symbol, block[to]) for symbol, to in targets.items())
            finer[state] = names.setdefault(kind, f"q{len(names)}")
        if len(names) == len(set(block.values())):
            break
        block = finer

    smallest = nx.MultiDiGraph(start=finer[start])
    for state, name in finer.items():
        smallest.add_node(name, output=machine.nodes[state]["output"])
        smallest.nodes[name].setdefault("members", []).append(state)
    for state, targets in moves.items():
        smallest.add_edges_from((finer[state], finer[to], by, {}) for by, to in targets.items())
    return smallest
