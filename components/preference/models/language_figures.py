"""Figures."""

from typing import Any


def makers(run: Any) -> dict[str, Any]:
    return {}
