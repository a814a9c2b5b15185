"""Vega, the script that draws a page's charts. Bundling it takes seconds, so it is kept."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from sim.cache import disk_cached


@cache
def fetch() -> Future[str]:
    """The script. The first call begins to get it, while something else can be computed."""
    return ThreadPoolExecutor(1).submit(disk_cached, "vl-convert-python", "vega.js", _bundle)


def _bundle() -> str:
    import vl_convert

    return vl_convert.javascript_bundle()  # type: ignore[call-arg]
