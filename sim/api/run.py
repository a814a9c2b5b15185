"""A run, as its folder holds it."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.api.simulator import Experiment, folder_at
from sim.api.trace import Trace
from sim.engine.circuit import Circuit
from sim.engine.ports import SPIKES
from sim.engine.time import LONGEST, MS, SECOND, format_duration
from sim.errors import InputError
from sim.files import csv_cell
from sim.inspection.window import Window
from sim.report import account, excerpt, histograms, library, page
from sim.report.changes import changes
from sim.report.diagram import diagram
from sim.report.excerpt import Excerpt
from sim.report.figure import Figures
from sim.report.legend import Legend
from sim.report.raster import firing_ports, raster
from sim.report.reaction_times import reaction_times, tally
from sim.report.timeline import timeline
from sim.running.checkpoint import Checkpoint
from sim.running.folder import RunFolder
from sim.running.recording import Progress
from sim.running.replay import Replay
from sim.running.results import presentations
from sim.running.resume import copy_past, fork
from sim.running.simulator import Time, moment
from sim.scenario.catalogue import Catalogue
from sim.scenario.model import Prediction, Presentation
from sim.scenario.plan import Plan
from sim.trace.events import arrow_text, no_events
from sim.trace.recorder import carrying


class Run:
    """Gives a run's summary, tables, figures and trace."""

    def __init__(self, folder: RunFolder, plan: Plan | None = None) -> None:
        self.folder, self._plan = folder, plan
        self.window: tuple[int, int] | None = None
        """The times, if any were chosen, whose single events the figures show."""

    @property
    def path(self) -> Path:
        return self.folder.path

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The contents of `summary.json`."""
        return self.folder.summary()

    @property
    def has_results(self) -> bool:
        return (self.path / "summary.json").exists()

    @property
    def passed(self) -> bool:
        """Whether every `[[expect]]` held."""
        return all(verdict["passed"] for verdict in self.summary["expectations"])

    def table(self, name: str) -> Any:
        """One of the run's CSV files, such as "predictions" or "weights", as an Arrow table."""
        import pyarrow.csv

        text = dict.fromkeys(["phase", "label", "predicted", "stimulus"], "string")
        options = pyarrow.csv.ConvertOptions(
            column_types=text, null_values=[""], strings_can_be_null=True
        )
        parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
        content = pyarrow.py_buffer(self.folder.table(name).read_bytes())
        table = pyarrow.csv.read_csv(content, None, parsing, options)
        for column in text.keys() & set(table.column_names):
            cells = table[column].to_pylist()
            # Undo what keeps a spreadsheet from running text as a formula.
            plain = {cell: cell[1:] for cell in set(cells) if cell and csv_cell(cell[1:]) == cell}
            if plain:
                restored = pyarrow.array([plain.get(cell, cell) for cell in cells])
                table = table.set_column(table.column_names.index(column), column, restored)
        return table

    def states(self, time: Time | None = None) -> dict[str, dict[str, Any]]:
        """The attributes of every box at the end, or once all before `time` has happened."""
        if time is None:
            return self._final().states()
        history = self.trace.history
        stretch = history.stretch_at(time := history.within(moment(time, "time"), "time"))
        for checkpoint in stretch.first, stretch.last:
            if checkpoint.position.now == time:
                return checkpoint.states()
        replay = Replay(history, stretch)
        replay.skip(time)
        states = replay.states()
        replay.verify(stretch)
        return states

    def at(self, time: Time = 0) -> Replay:
        """A simulator at a moment of the run that writes nothing, and can `jump` and go `back`."""
        history = self.trace.history
        time = history.within(moment(time, "time"), "time")
        replay = Replay(history, history.stretch_at(time))
        replay.jump(time)
        return replay

    def branch(
        self,
        at: Time,
        out: str | Path | None = None,
        *,
        overwrite: bool = False,
        progress: Progress | None = None,
        report: bool | None = None,
    ) -> "Experiment[Run]":
        """A simulator at a moment of the run, which goes on in a folder of its own."""
        history, plan = self.trace.history, self.folder.plan()
        since = fork(history, time := history.within(moment(at, "at"), "at"))
        folder = folder_at(out, overwrite, lambda path: self.folder.branch(path, time, overwrite))
        if since:
            copy_past(self.folder, folder, since.position.number)
        branch = Experiment(concluding(out, report), plan, folder, progress, since)
        branch.skip(time)
        return branch

    def last_settings(self) -> dict[str, dict[str, Any]]:
        """The table of each box as the run ended. Reading it needs no plugin."""
        return dict(self._final().part("setup")["wiring"]["boxes"])

    def predict(self, source: Any) -> Any:
        """The trained machine's answers for new rows or recordings, as an Arrow table.

        Give a path or, for a run on a table, a data frame or an array. What was filled in or left
        out is said in warnings.
        """
        import pyarrow as pa

        found = self.prediction(source)
        for note in found.notes:
            warnings.warn(note, stacklevel=2)
        return pa.table(found.columns)

    def prediction(self, source: Any) -> Prediction:
        """As `predict`, but as plain columns and notes."""
        self._final()
        found = self.plan().parsed.model.predict(self, source)
        if silent := list(found.columns["predicted"]).count(None):
            total = len(found.columns["row"])
            found.notes.append(
                f"The machine, as the run left it, gave no decision on {silent:,} of {total:,}."
            )
        return found

    @property
    def circuit(self) -> Circuit:
        """The boxes and wires as the run left them, with their last settings and lesions."""
        last = self._final()
        return last.circuit if last.position.interventions else self.plan().schedule[-1].circuit

    def essentials(self) -> dict[str, Path]:
        """The files, by relative name, without which another run cannot start from this one."""
        paths = [self.path / name for name in ("run.json", *self.folder.manifest()["data_hashes"])]
        paths += [self.folder.scenario, *self._final().files()]
        return {path.relative_to(self.path).as_posix(): path for path in paths}

    def _final(self) -> Checkpoint:
        last = self.folder.last_checkpoint()
        if last is None or not last.position.finished:
            problem = "the run has not finished. Finish it with `neurosvm resume`."
            raise InputError(problem, file=str(self.path))
        return last

    @property
    def trace(self) -> Trace:
        """The run's events, stored or replayed."""
        return Trace(self.folder)

    def plan(self) -> Plan:
        """What was run, rebuilt from the folder. `plan().build.context` is the model's context."""
        if self._plan is None:
            self._plan = self.folder.plan()
        return self._plan

    @cached_property
    def legend(self) -> Legend:
        """The model's names, units and pictures for what is in this run."""
        return self.plan().parsed.model.legend(self) or Legend()

    @cached_property
    def changes(self) -> list[tuple[int, str]]:
        """Each lesion, changed setting and other intervention: its time, and what it was."""
        return changes(self.plan(), self.trace.history)

    @cached_property
    def figures(self) -> Figures:
        """The run's figures by name, each made on first use.

        A model adds its own with `Model.figures(run)`, which returns a dict from each name to a
        function without arguments. That makes a `sim.Figure`, or None if there is nothing to show.
        """
        self._final()
        plan = self.plan()
        everyone = {
            "timeline": lambda: timeline(self),
            "spikes": lambda: raster(self.excerpts),
        }
        model = plan.parsed.model
        own = {
            **model.figures(self),
            "reaction-times": lambda: reaction_times([("", tally(model.trials(self)))]),
        }
        own |= {
            "psth": lambda: histograms.psth(self._firings),
            "intervals": lambda: histograms.intervals(self._firings),
            "spectrum": lambda: histograms.spectrum(self._firings),
        }
        return Figures({**everyone, **own, "wiring": lambda: diagram(plan)})

    def presentations(self, since: int = 0, until: int = LONGEST) -> list[tuple[str, Presentation]]:
        """The stimuli that began between two times, in nanoseconds, each with its phase."""
        return list(presentations(self.plan(), self.folder, self._final().position, since, until))

    @cached_property
    def _firings(self) -> list[histograms.Firing]:
        """The spikes of the chosen window, or else of the opening of the last phases with some."""
        history, found = self.trace.history, list[list[histograms.Firing]]()
        for shown in self.excerpts[::-1]:
            wires = carrying(shown.circuit, SPIKES)
            if not wires or len(found) == histograms.MOST_PHASES:
                break
            start, end = self.window or history.phase(shown.name)
            end = min(end, history.position.now, end if self.window else start + histograms.LONGEST)
            met = [each for _, each in self.presentations(start, end)]
            # Replay only if there were spikes, or if the excerpt ended too early to tell.
            if firing_ports(shown) or (met and (met[0].decided or 0) > shown.end):
                with suppress(InputError):  # If the replay differs, what was stored will do.
                    shown = replace(
                        shown, end=end, table=self.trace.events(start, end, wires=wires)
                    )
                if own := histograms.firings(shown, met):
                    found.append(own)
        return [firing for own in found for firing in own]

    def between(self, since: Time | None = None, until: Time | None = None) -> "Run":
        """The same run, with figures that show this window. One end alone makes it 1 s long."""
        if since is None and until is None:
            return self
        if until is None:
            until = moment(since or 0, "from") + SECOND
        if since is None:
            since = max(moment(until, "to") - SECOND, 0)
        window = Window.of(self.trace.history, since, until)
        if window.until - window.since > excerpt.LONGEST:
            problem = f"a figure shows at most {format_duration(excerpt.LONGEST)}."
            raise InputError(f"{problem} Narrow the window.", "to")
        run = Run(self.folder, self.plan())
        run.window = window.since, window.until
        run.excerpts  # noqa: B018 (a replay that fails must fail here, not in one figure)
        return run

    @cached_property
    def excerpts(self) -> list[Excerpt]:
        """Every event of the chosen window, or else of the first cycles of some phases."""
        if self.window:
            return [self.excerpt(*self.window)]
        first = min(self.plan().parsed.settings.trace.first or 500 * MS, 5 * SECOND)
        history = self.trace.history
        spans = {name: history.phase(name) for name in excerpt.some_phases(self.summary["phases"])}
        return [
            self.excerpt(start, min(start + first, stop), name)
            for name, (start, stop) in spans.items()
            if start < stop
        ]

    def excerpt(self, since: int, until: int, name: str = "") -> Excerpt:
        """Every event between two times, in nanoseconds, for a figure."""
        trace = self.trace
        phase = trace.history.stretch_at(since).phase
        circuit = trace.history.circuit(since)
        name = name or f"{phase}, from {format_duration(since)}"
        earlier = max(trace.history.phase(phase)[0], since - excerpt.LEAD)
        return Excerpt(name, since, until, circuit, trace.events(earlier, until))

    def samples(self) -> Any:
        """The stored samples of the boxes' state, as an Arrow table."""
        import pyarrow as pa
        import pyarrow.compute as pc

        (sample,) = arrow_text(["sample"])
        tables = Window.of(self.trace.history).stored()
        return pa.concat_tables(
            [no_events(), *(t.filter(pc.equal(t["kind"], sample)) for t in tables)]
        )

    def report(
        self, since: Time | None = None, until: Time | None = None, out: str | Path | None = None
    ) -> Path:
        """Write `report.html`, or `out`, with the single events of this window or the usual."""
        library.fetch()
        figures, path = self.between(since, until).figures, Path(out or self.path / "report.html")
        return page.write_page(
            path, **account.headline(self.summary, self.changes), figures=figures
        )

    def try_report(self) -> None:
        """Write the report. If that fails, say so and leave the results as they are."""
        with page.results_first():
            self.report()

    def _repr_html_(self) -> str:
        text = account.headline(self.summary, self.changes)
        return page.render("notebook.html", **text, page=page.page(**text, figures=self.figures))


def concluding(out: object, report: bool | None) -> Callable[[RunFolder, Plan], Run]:
    """What makes a run of a finished folder. By default one that the user named gets a report."""
    if report := out is not None if report is None else report:
        library.fetch()

    def conclude(folder: RunFolder, plan: Plan) -> Run:
        run = Run(folder, plan)
        if report:
            run.try_report()
        return run

    return conclude


def open_run(path: str | Path, *, plugins: Iterable[str | Path] = ()) -> Run:
    """The run in a folder. Replaying a run that used plugins needs them again."""
    return Run(RunFolder.open(Path(path), Catalogue.gather(plugins)))
