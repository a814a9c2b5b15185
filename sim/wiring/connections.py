"""Checks that every wire joins two real ports of one type, and that no box lacks an input."""

from collections import defaultdict
from collections.abc import Mapping

from sim.engine import ports
from sim.engine.box import Box
from sim.engine.circuit import WirePlan, WireSettings
from sim.errors import InputError, suggest

Ends = tuple[str, str, str, str]


def connect(
    classes: Mapping[str, type[Box]], wires: Mapping[str, WireSettings]
) -> dict[str, WirePlan]:
    """The plan of each wire, given the class of each box."""
    ends = {name: _ends(name, wire, classes) for name, wire in wires.items()}
    incoming: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, (_, _, target, port) in ends.items():
        incoming[target, port].append(name)

    def signal(name: str) -> ports.Signal:
        """What a wire carries, followed upstream through boxes that pass on anything."""
        for _ in wires:
            source, output, _, _ = ends[name]
            carried = classes[source].outputs()[output].signal
            inlets = classes[source].inputs().items()
            feeding = [w for p, i in inlets if i.signal is ports.ANY for w in incoming[source, p]]
            if carried is not ports.ANY or not feeding:
                return carried
            name = feeding[0]
        return ports.ANY

    plans = {}
    for name, (source, output, target, port) in ends.items():
        carried, wanted = signal(name), classes[target].inputs()[port].signal
        if ports.ANY not in (carried, wanted) and carried != wanted:
            fitting = [
                p for p, inlet in classes[target].inputs().items() if inlet.signal == carried
            ]
            remedy = f'Wire it to "{target}.{fitting[0]}".' if fitting else "Choose other ports."
            raise InputError(
                f"{source}.{output} sends {carried.name} ({carried.kind}), but {target}.{port} "
                f"takes {wanted.name} ({wanted.kind}). {remedy}",
                f"wires.{name}.to",
            )
        plans[name] = WirePlan(source, output, target, port, carried.kind == "level", wires[name])
    for box, cls in classes.items():
        for port, inlet in cls.inputs().items():
            _check_count(box, port, inlet, incoming[box, port])
    return plans


def _ends(name: str, wire: WireSettings, classes: Mapping[str, type[Box]]) -> Ends:
    source, _, output = wire.source.partition(".")
    target, _, port = wire.target.partition(".")
    if output not in classes[source].outputs():
        hint = suggest(output, classes[source].outputs())
        raise InputError(f'{source} has no output port "{output}". {hint}', f"wires.{name}.from")
    if port not in classes[target].inputs():
        hint = suggest(port, classes[target].inputs())
        raise InputError(f'{target} has no input port "{port}". {hint}', f"wires.{name}.to")
    return source, output, target, port


def _check_count(box: str, port: str, inlet: ports.Inlet, wires: list[str]) -> None:
    if inlet.required and not wires:
        problem = f'this required input is not wired. Add a wire with to = "{box}.{port}".'
        raise InputError(problem, f"boxes.{box}.{port}")
    if len(wires) > 1 and not isinstance(inlet, ports.Inputs):
        problem = f'it takes one wire, and has "{wires[0]}" and "{wires[1]}". Remove one of them.'
        raise InputError(problem, f"boxes.{box}.{port}")
