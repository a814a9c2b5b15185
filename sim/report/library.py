"""Vega, the script that draws a page's charts. Bundling it takes seconds, so it is kept."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from importlib.metadata import version

import platformdirs


@cache
def fetch() -> Future[str]:
    """The script. The first call begins to get it, while something else can be computed."""
    return ThreadPoolExecutor(1).submit(_kept)


def _kept() -> str:
    path = platformdirs.user_cache_path("neurosvm") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text(encoding="utf-8")
    import vl_convert

    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_text(bundle, encoding="utf-8")
        partial.replace(path)
    return bundle
