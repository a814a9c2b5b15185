"""The wiring as a figure."""

from dataclasses import dataclass

import networkx as nx

from sim.engine.time import MS
from sim.report.figure import WIDTH, Figure, stack
from sim.scenario.plan import Plan
from sim.wiring.drawing import draw


@dataclass(frozen=True, eq=False, kw_only=True)
class Diagram(Figure):
    wiring: nx.MultiDiGraph

    def to_svg(self, width: int = WIDTH) -> str:
        return draw(self.wiring, width)


def diagram(plan: Plan) -> Figure:
    wires = plan.resolved.circuit.wires
    columns = stack(
        {
            "wire": name,
            "from": wire.settings.source,
            "to": wire.settings.target,
            "kind": wire.settings.kind,
            "delay_ms": wire.settings.delay / MS,
        }
        for name, wire in wires.items()
    )
    caption = (
        f"The {len(plan.wiring)} boxes and {len(wires)} wires of {plan.wiring.name}, by region."
    )
    return Diagram("Wiring", caption, columns, svg=draw(plan.wiring), wide=True, wiring=plan.wiring)
