"""Choosing among the wires of a bank of memories (2010, section V)."""

import sim


def side(lines: list[sim.Line], label: int) -> sim.Line:
    """The wire from the memory of this class. A machine of two classes has one wire a side."""
    return lines[label] if len(lines) > 1 else lines[0]
