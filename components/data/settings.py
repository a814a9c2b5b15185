"""The `[data]` table of a scenario."""

import os
from typing import Any, Literal

import numpy as np
from pydantic import Field, field_validator

import sim

Label = str | bool | int | float
ColumnKey = str | int
_LISTS = (list, tuple, np.ndarray)


class Data(sim.Settings):
    """Where the rows come from, which column is the label, and which rows are held out."""

    train: Any = Field(
        description='The training rows: a path relative to the scenario file, or "builtin:NAME". '
        "From Python, also a pair (X, y) or a data frame that holds the label column."
    )
    test: Any = Field(
        default=None,
        description="A stratified fraction of the rows to hold out (0 for none), or a source like "
        "`train`. By default 0.3 if the scenario has a test phase, otherwise 0.",
    )
    label: ColumnKey | None = Field(
        default=None,
        description="The label column's name, or its number counted from 1 (-1 is the last). "
        'By default a column with a name such as "class", otherwise the last.',
    )
    positive: Label | list[Label] | None = Field(
        default=None,
        description="The label, or list of labels, with positive valence; all others are negative. "
        "By default the greater of two labels; more than two are each a class.",
    )
    ignore: list[ColumnKey] = Field(
        default=[], description="Columns that are not features, by name or number."
    )
    keep: list[ColumnKey] = Field(
        default=[], description="Columns that are features although they look like ids."
    )
    scale: Literal["standard", "none"] = Field(
        default="standard",
        description='"standard" gives each feature mean 0 and variance 1 on the training rows; '
        '"none" leaves the values as they are.',
    )
    rows: int | None = Field(
        default=None,
        ge=2,
        description="Train on at most this many rows, a stratified sample drawn from the seed.",
    )
    reader: Literal[1, 2] | None = Field(
        default=None,
        description="Run folders set this. 1 reads their copy of a table as version 0.1.0 did.",
    )

    @field_validator("train", mode="before")
    @classmethod
    def _source(cls, source: object) -> object:
        if isinstance(source, str | os.PathLike) and os.fspath(source).strip():
            return os.fspath(source)
        if isinstance(source, tuple | list) and len(source) == 2 and not np.isscalar(source[0]):
            return tuple(source)
        if hasattr(source, "columns"):
            return source
        raise ValueError(
            'this should be one path in quotes, such as "cells.csv", or "builtin:NAME" '
            "(from Python, also a pair (X, y) or a data frame)."
        )

    @field_validator("test", mode="before")
    @classmethod
    def _fraction_or_source(cls, test: object) -> object:
        test = test.item() if isinstance(test, np.generic) else test
        if not isinstance(test, int | float):
            return None if test is None else cls._source(test)
        if not 0 <= test < 1:
            raise ValueError(
                f"{test} will not do. The held-out fraction is at least 0 and below 1, such as 0.3."
            )
        return float(test)

    @field_validator("label", mode="before")
    @classmethod
    def _column(cls, column: object) -> object:
        return _checked(column, (str, int, type(None)), "a column's name or number")

    @field_validator("ignore", "keep", mode="before")
    @classmethod
    def _columns(cls, columns: object) -> object:
        many = columns if isinstance(columns, _LISTS) else [columns]
        return [_checked(column, (str, int), "a column's name or number") for column in many]

    @field_validator("positive", mode="before")
    @classmethod
    def _labels(cls, labels: object) -> object:
        kinds, wanted = (str, bool, int, float), "a label or a list of labels"
        if isinstance(labels, _LISTS):
            return [_checked(label, kinds, wanted) for label in labels]
        return None if labels is None else _checked(labels, kinds, wanted)


def _checked(value: object, kinds: tuple[type, ...], wanted: str) -> object:
    """The value as a file would hold it, also if it comes from NumPy."""
    value = value.item() if isinstance(value, np.generic) else value
    if type(value) not in kinds:
        raise ValueError(f"{value!s:.60} will not do. It should be {wanted}.")
    return value
