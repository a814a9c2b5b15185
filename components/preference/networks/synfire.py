"""Synfire chains that share pools and may be cyclic (section 3.2).

Each pool excites the next. The paper does not say how a shared pool knows which chain to go on
with. Here the pool before it inhibits the other chains' next pools, just ahead of the volley.
"""

from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import Field, model_validator

import sim

from ..arrays import Ints
from .neurons import Synapses
from .volleys import CuedNeurons

Link = tuple[str, str]


class ChainLayout(sim.Settings):
    """Chains of named pools. A chain that ends with its first pool is cyclic."""

    chains: dict[str, list[str]] = sim.shared(
        {
            "greeting": ["g1", "g2", "g3", "shared", "g4", "g5"],
            "warning": ["w1", "w2", "shared", "w3", "w4", "w5"],
            "rhythm": ["r1", "r2", "r3", "r4", "r1"],
        },
        "For each event, the pools of its chain in order.",
        min_length=1,
    )
    pool: int = sim.shared(50, "Neurons in a pool.", ge=1)

    @model_validator(mode="after")
    def _followable(self) -> Self:
        for name, chain in self.chains.items():
            if len(chain) < 2:
                raise ValueError(f'"{name}" is too short. Give it two or more pools.')
        if self.size > 5000:
            raise ValueError(f"{self.size} neurons are too many. The limit is 5,000.")
        self.vetoes()
        return self

    @property
    def pools(self) -> list[str]:
        """The pools in the order of their neurons."""
        return list(dict.fromkeys(pool for chain in self.chains.values() for pool in chain))

    @property
    def size(self) -> int:
        """The number of neurons."""
        return self.pool * len(self.pools)

    def members(self, name: str) -> Ints:
        """The neurons of a pool, or of the first pool of a chain."""
        pool = self.chains[name][0] if name in self.chains else name
        if pool not in self.pools:
            known = [*self.chains, *self.pools]
            raise sim.InputError(f'no chain or pool is "{name}". {sim.suggest(name, known)}')
        return self.pool * self.pools.index(pool) + np.arange(self.pool)

    def links(self) -> set[Link]:
        """Which pool excites which."""
        return {link for chain in self.chains.values() for link in pairwise(chain)}

    def vetoes(self) -> set[Link]:
        """Which pool inhibits which, to keep each volley in its own chain."""
        links, vetoes, needed = self.links(), set(), self.links()
        for name, chain in self.chains.items():
            last = chain[1] if chain[0] == chain[-1] else None
            for before, pool, after in zip([None, *chain], chain, [*chain[1:], last], strict=False):
                wrong = {to for source, to in links if source == pool and to != after}
                if before is None and wrong:
                    raise ValueError(f'"{name}" starts at a fork. Put a pool before "{pool}".')
                if before is not None:
                    vetoes |= {(before, to) for to in wrong}
                    needed |= {(before, after)} if after else set()
        if clashes := vetoes & needed:
            before, to = min(clashes)
            raise ValueError(
                f'a volley in "{before}" cannot tell whether "{to}" should follow. '
                "Put an unshared pool before each shared one."
            )
        return vetoes


class Chains(ChainLayout, CuedNeurons):
    """The chains' neurons and links."""

    p_link: float = Field(
        default=0.8, gt=0, le=1, description="Chance of a link into the next pool."
    )
    excitation: float = Field(default=3.0, ge=0, description="Summed weight from the pool before.")
    inhibition: float = Field(
        default=1.5, ge=0, description="An inhibitory weight over an excitatory one."
    )


def connect_chains(network: Chains, random: np.random.Generator) -> Synapses:
    """Draw the links between the pools."""
    pools = network.pools
    signs = np.zeros((len(pools), len(pools)))
    for links, sign in ((network.links(), 1.0), (network.vetoes(), -network.inhibition)):
        for source, target in links:
            signs[pools.index(source), pools.index(target)] = sign
    weight = network.excitation / (network.p_link * network.pool)
    weights = np.kron(signs, np.full((network.pool, network.pool), weight))
    weights *= random.random(weights.shape) < network.p_link
    return Synapses(np.eye(network.size, dtype=bool), weights.astype(np.float32))
