"""What the figures of a recognition run have in common."""

from typing import Any

from components.recognition.task import Task


def class_colour(task: Task) -> Any:
    """The column "class" as a colour, which for each class is the same in every figure."""
    import altair as alt

    colour = alt.Color("class:N", title=None)
    return colour.scale(domain=list(task.classes))
