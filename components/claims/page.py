"""Writing claims.md, its evidence and its figures."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

import jinja2

import sim
from components.claims.running import VERSION, Results
from components.claims.statements import CLAIMS, SECTIONS, Criterion, Plot
from components.claims.verdicts import VERDICTS, Finding, Judgement, Row, select


def judge(results: Results) -> dict[str, Judgement]:
    rows = {scenario: result["rows"] for scenario, result in results.items()}
    return {name: Judgement(claim, rows.get(claim.scenario, [])) for name, claim in CLAIMS.items()}


def write(out: Path, results: Results) -> None:
    judged = judge(results)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"measured": measured, "bounds": bounds}
    tally = Counter(each.verdict() for each in judged.values())
    for path in out / "claims.md", out / "claims" / "evidence.md":
        text = templates.get_template(f"{path.name}.jinja").render(
            sections=SECTIONS,
            judged=judged,
            results=results,
            version=VERSION,
            tally=[(name, tally[name], means) for name, means in VERDICTS.items() if tally[name]],
        )
        path.write_text(text, "utf-8")
    for name, each in judged.items():
        if each.claim.figure and each.rows:
            drawing = _figure(each.claim.figure, each.rows).to_svg(520)
            (out / "claims" / f"{name}.svg").write_text(drawing, "utf-8")


def _figure(plot: Plot, rows: list[Row]) -> sim.Figure:
    """Lines through the means, and a dot for each seed."""
    import altair as alt

    rows, parts = select(rows, plot.of), []
    for line in dict.fromkeys(row["keys"][plot.lines] for row in rows):
        own = [row["numbers"] for row in select(rows, {plot.lines: line})]
        for metric, x in plot.along.items():
            if ys := [y for numbers in own if (y := numbers.get(metric)) is not None]:
                name = line.removeprefix("builtin:")
                parts.append({"line": name, "x": x, "y": ys, "mean": fmean(ys)})

    def chart(base: Any) -> Any:
        scales = {
            axis: alt.Scale(
                type="log" if axis in plot.log else "linear", zero=False, nice=False, padding=8
            )
            for axis in "xy"
        }
        ticks = alt.Axis(values=[*plot.along.values()], format="d")
        base = base.encode(
            x=alt.X("x:Q", title=plot.x, scale=scales["x"], axis=ticks),
            color=alt.Color("line:N", sort=None, title=None),
        )
        axis = alt.Axis(format=plot.format, tickCount=4)
        dots = base.mark_circle(size=16).encode(
            y=alt.Y("y:Q", title=plot.y, scale=scales["y"], axis=axis)
        )
        return dots + base.mark_line().encode(y="mean:Q")

    return sim.Figure(plot.y, "", sim.stack(parts), chart)


def measured(finding: Finding, placed: bool = False) -> str:
    """The mean, half its 95% interval and, if asked, the condition that it comes from."""
    spread, criterion = finding.spread, finding.criterion
    numbers = [spread.mean, spread.half] if spread.sd else [spread.mean]
    told = " ± ".join(_number(number, criterion, ".1f") for number in numbers) + _unit(criterion)
    if placed and finding.where:
        keys = [v if key == "case" else f"{key} {v}" for key, v in finding.where.items()]
        told += f" ({', '.join(keys).replace('train builtin:', '')})"
    return told


def bounds(criterion: Criterion) -> str:
    least, most = (
        None if bound is None else _number(bound, criterion, "g")
        for bound in (criterion.at_least, criterion.at_most)
    )
    told = f"{least} to {most}" if least and most else f"≥ {least}" if least else f"≤ {most}"
    return told + _unit(criterion) if least or most else ""


def _number(value: float, criterion: Criterion, percent: str) -> str:
    if criterion.unit == "%":
        return f"{100 * value:z{percent}}"
    return f"{1000 * value:z,.0f}" if criterion.unit == "ms" else f"{value:.3g}"


def _unit(criterion: Criterion) -> str:
    if criterion.unit == "%":
        return " points" if criterion.minus or criterion.minus_of else "%"
    return f" {criterion.unit}".rstrip()
