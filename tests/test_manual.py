"""The manual: its examples run, its links lead somewhere, its generated pages are current."""

import json
import re
import shlex
import sys
import tomllib
from collections import Counter

import jsonschema
import pytest

from sim.cli.main import main
from sim.scenario.catalogue import Catalogue
from tests.manual import DOCS, pages

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)"| (skip))?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, title, skip, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if title:
            (tmp_path / title).parent.mkdir(exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "python" and not skip:
            exec(compile(text, str(page), "exec"), namespace)
        elif language == "sh" and not skip:
            for line in re.findall(r"(?m)^neurosvm [^|>\n]*", text.replace("\\\n", " ")):
                monkeypatch.setattr(sys, "argv", shlex.split(line, comments=True))
                with pytest.raises(SystemExit) as stopped:
                    main()
                assert not stopped.value.code, line


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """Those that GitHub makes of the headings, and those written as HTML."""
    text, seen = prose(page), Counter()
    yield from re.findall(r'<a (?:id|name)="(.+?)"', text)
    for heading in re.findall(r"(?m)^#+ (.+)", text):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", [*PAGES, *DOCS.glob("claims/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose(page))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_generated_pages_are_current():
    stale = [path.name for path, text in pages() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: python -m tests.manual"


def test_the_schemas_accept_every_bundled_file_and_refuse_a_misspelling():
    catalogue = Catalogue.gather()
    for kind, files in ("scenario", catalogue.scenarios), ("wiring", catalogue.wirings):
        validator = jsonschema.Draft7Validator(
            json.loads((DOCS / f"{kind}.schema.json").read_bytes())
        )
        for path in files.values():
            validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))
        assert not validator.is_valid({"wires": {"M4": {"dealy": "4ms"}}})
