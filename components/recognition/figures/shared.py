"""What the figures of a recognition run have in common."""

from typing import Any

from components.recognition.task import Task

_MOST_COLOURS = 10


def class_colour(task: Task) -> Any:
    """The column "class" as a colour, which for each class is the same in every figure."""
    import altair as alt

    colour = alt.Color("class:N", title=None)
    if len(task.classes) > _MOST_COLOURS:
        return colour
    return colour.scale(domain=list(task.classes))
