"""What the figures of a recognition run have in common."""

from typing import Any

import sim
from components.recognition.judge import stores
from components.recognition.task import Task

_MOST_COLOURS = 10


def as_stored(run: sim.Run, *times: int | None) -> sim.Floats:
    """Every stimulus by id, as the memories held it at these times. A burst codes it coarsely."""
    x: sim.Floats = run.plan().build.context.task.x.copy()
    for time in times:
        for store in stores(run.states(time)):
            if len(store):
                x[store.patterns.ids] = store.patterns.x
    return x


def class_colour(task: Task) -> Any:
    """The column "class" as a colour, which for each class is the same in every figure."""
    import altair as alt

    colour = alt.Color("class:N", title=None).legend(columns=5, labelLimit=90)
    if len(task.classes) > _MOST_COLOURS:
        return colour
    return colour.scale(domain=list(task.classes))
