"""Writing docs/claims.md, its evidence and its figures from the rows kept in docs/claims/."""

from collections import Counter
from pathlib import Path

import jinja2
import pandas as pd

from tests.claims import figures
from tests.claims.statements import CLAIMS, SECTIONS
from tests.claims.verdicts import Judgement


def judgements(docs):
    """By name, those of the claims that have been run."""
    paths = {name: docs / "claims" / f"{name}.csv" for name in CLAIMS}
    return {n: Judgement(CLAIMS[n], pd.read_csv(p)) for n, p in paths.items() if p.exists()}


def texts(judged):
    """By its path under docs/, each page."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"measured": measured, "bounds": bounds}
    tally = Counter(judged[name].verdict() if name in judged else "not run" for name in CLAIMS)
    return {
        path: templates.get_template(f"{Path(path).name}.jinja").render(
            sections=SECTIONS, judged=judged, tally=tally
        )
        for path in ("claims.md", "claims/evidence.md")
    }


def write(docs):
    judged = judgements(docs)
    for name, claim in CLAIMS.items():
        path = docs / "claims" / f"{name}.svg"
        if name in judged and (claim.figure or claim.map):
            figures.save(claim, judged[name].rows, path)
        else:
            path.unlink(missing_ok=True)
    for path, text in texts(judged).items():
        (docs / path).write_text(text, "utf-8")
    return judged


def measured(finding, placed=False):
    """The mean, half its 95% interval and, if asked, the condition that it comes from."""
    spread, criterion = finding.spread, finding.criterion
    numbers = [spread.mean, spread.half] if spread.sd else [spread.mean]
    told = " ± ".join(_number(number, criterion, ".1f") for number in numbers) + _unit(criterion)
    if placed and finding.where:
        keys = [v if key == "case" else f"{key} {v}" for key, v in finding.where.items()]
        told += f" ({', '.join(keys).replace('train builtin:', '')})"
    return told


def bounds(criterion):
    least, most = (
        None if bound is None else _number(bound, criterion, "g")
        for bound in (criterion.at_least, criterion.at_most)
    )
    told = f"{least} to {most}" if least and most else f"≥ {least}" if least else f"≤ {most}"
    return told + _unit(criterion)


def _number(value, criterion, percent):
    if criterion.unit == "%":
        return f"{100 * value:z{percent}}"
    return f"{1000 * value:z,.0f}" if criterion.unit == "ms" else f"{value:.3g}"


def _unit(criterion):
    if criterion.unit == "%":
        return " points" if criterion.minus or criterion.minus_of else "%"
    return f" {criterion.unit}".rstrip()
