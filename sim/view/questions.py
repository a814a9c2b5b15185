"""The questions that the page can put. Each is checked data, and names no file and no code."""

from typing import Annotated, Any

from pydantic import Field

from sim.errors import InputError
from sim.running.simulator import moment
from sim.settings import Settings
from sim.view import details
from sim.view.grid import grid
from sim.view.session import Change, Session, Side
from sim.view.viewer import LONGEST_DETAIL, LONGEST_RUN

Time = Annotated[int, Field(ge=0, le=LONGEST_RUN)]
Name = Annotated[str, Field(max_length=500)]


class Question(Settings):
    """It is about the original, or about the branch that has these `changes`."""

    changes: list[Change] = Field([], max_length=50)

    def answer(self, session: Session, side: Side) -> Any:
        raise NotImplementedError


class About(Question):
    def answer(self, session: Session, side: Side) -> Any:
        plan = side.run.plan()
        return {
            "name": session.name,
            "description": plan.parsed.settings.description,
            "wiring": grid(plan.wiring, plan.resolved.circuit),
            "detail": LONGEST_DETAIL,
        }


class Outline(Question):
    def answer(self, session: Session, side: Side) -> Any:
        side.viewer.refresh()
        state = {"growing": bool(side.experiment), "problem": side.problem}
        state["saveAs"] = session.unsaved(side) and session.free_name(side)
        return side.viewer.outline() | state


class Moment(Question):
    """At a time, or at one that is `typed`, or one instant on in the direction of `step`."""

    at: Time
    typed: Name | None = None
    step: int = 0

    def answer(self, session: Session, side: Side) -> Any:
        viewer = side.viewer
        now = min(self.at, viewer.history.position.now)
        if self.typed is not None:
            now = viewer.history.within(moment(self.typed, "time"), "time")
        session.looked_at = viewer, now
        return viewer.moment(viewer.step(now, self.step) if self.step else now)


class Window(Question):
    since: Time
    until: Time
    also: list[Name] = Field([], max_length=10)

    def answer(self, session: Session, side: Side) -> Any:
        until = min(self.until, side.viewer.history.position.now)
        return side.viewer.window(self.since, until, self.also) if self.since < until else None


class Details(Question):
    """Of a box, of a wire, or else of the model."""

    at: Time
    box: Name | None = None
    wire: Name | None = None

    def answer(self, session: Session, side: Side) -> Any:
        now = min(self.at, side.viewer.history.position.now)
        if self.box is not None:
            return details.of_box(side.viewer, now, self.box)
        if self.wire is not None:
            return details.of_wire(side.viewer, now, self.wire)
        return details.of_model(side.viewer, now)


class Mark(Question):
    box: Name
    row: Name
    sent: Time
    key: int = Field(ge=-(2**63), lt=2**63)

    def answer(self, session: Session, side: Side) -> Any:
        return details.of_mark(side.viewer, self.box, self.row, self.sent, self.key)


class Save(Question):
    name: Annotated[str, Field(max_length=100)]

    def answer(self, session: Session, side: Side) -> Any:
        return str(session.save(side, self.name))


class Discard(Question):
    def answer(self, session: Session, side: Side) -> Any:
        session.discard()


_QUESTIONS = {kind.__name__.lower(): kind for kind in Question.__subclasses__()}


def answer(session: Session, name: str, asked: Any) -> Any:
    if name not in _QUESTIONS or not isinstance(asked, dict):
        raise InputError("there is no such question.")
    question = _QUESTIONS[name].parse(asked)
    return question.answer(session, session.side(question.changes))
