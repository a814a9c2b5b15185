"""The command. It exits with 1 if a run departs from its `[[expect]]`; a claim may fail."""

import argparse
import time
from itertools import groupby
from pathlib import Path

from joblib import Parallel, delayed

import sim
from tests.claims import page, running
from tests.claims.statements import CLAIMS

DOCS = Path(__file__).resolve().parents[2] / "docs"


def parse(arguments):
    parser = argparse.ArgumentParser("python -m tests.claims", description="Test the claims.")
    parser.add_argument("names", nargs="*", metavar="CLAIM", help="only these; by default all")
    parser.add_argument("--speech", type=Path, metavar="DIR", help="Free Spoken Digit recordings")
    parser.add_argument("--jobs", type=int, default=-1, help="by default one for each core")
    parser.add_argument("--seeds", type=int, help="in place of each scenario's own number")
    parser.add_argument("--out", type=Path, default=DOCS, metavar="DIR", help="in place of docs/")
    parser.add_argument("--page-only", action="store_true", help="judge the results that are kept")
    asked = parser.parse_args(arguments)
    for name in set(asked.names) - CLAIMS.keys():
        parser.error(f'there is no claim "{name}". {sim.suggest(name, CLAIMS)}')
    if not asked.jobs:
        parser.error("--jobs cannot be 0.")
    return parser, asked


def plan(names, seeds, speech):
    """The points to run. A claim that needs recordings has none without them."""
    found = []
    for name in names:
        points, speakers = running.points(name, seeds), CLAIMS[name].speakers
        if not speakers:
            found += points
        elif speech:
            points = [running.on_recordings(p, who, speech) for who in speakers for p in points]
            points[-1].load()  # A wrong folder is refused now, not after the other claims.
            found += points
    return found


def main(arguments=None):
    parser, asked = parse(arguments)
    names = [] if asked.page_only else list(dict.fromkeys(asked.names or CLAIMS))
    try:
        points = plan(names, asked.seeds, asked.speech and asked.speech.absolute())
    except sim.InputError as error:
        parser.error(str(error))

    folder, began, surprises = asked.out / "claims", time.monotonic(), 0
    folder.mkdir(parents=True, exist_ok=True)
    done = Parallel(asked.jobs, return_as="generator", batch_size=1)(
        delayed(point.run)() for point in points
    )
    for name, pairs in groupby(zip(points, done, strict=True), lambda pair: pair[0].claim):
        pairs = list(pairs)
        running.save([row for _, row in pairs], folder / f"{name}.csv")
        print(f"{time.monotonic() - began:4.0f} s  {name}: {len(pairs)} runs", flush=True)
        for point, row in pairs:
            if row["unexpected"]:
                print(f"        unexpected: {point.keys}, seed {point.seed}: {row['unexpected']}")
                surprises += 1
    for name in set(names) - {point.claim for point in points}:
        (folder / f"{name}.csv").unlink(missing_ok=True)

    judged = page.write(asked.out)
    for name in names or CLAIMS:
        print(f"{name:20} {judged[name].verdict() if name in judged else 'not run'}")
    return 1 if surprises else 0


if __name__ == "__main__":
    raise SystemExit(main())
