"""The table that an archive's data(return_type="pandas") gives. Only this needs pandas."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ._bridge import Array


class ArchiveDataFrame(pd.DataFrame):  # type: ignore[misc]
    """A field of several values has the columns NAME_0, NAME_1, ..."""

    @property
    def _constructor(self) -> type["ArchiveDataFrame"]:
        return ArchiveDataFrame

    @classmethod
    def of(cls, fields: dict[str, Array]) -> "ArchiveDataFrame":
        columns: dict[str, Any] = {}
        for name, values in fields.items():
            if values.ndim > 2:
                raise ValueError(f"the field {name} has too many dimensions for a table")
            columns |= (
                {name: values}
                if values.ndim == 1
                else {f"{name}_{i}": column for i, column in enumerate(values.T)}
            )
        return cls(columns)

    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for column in self.columns:
            if numbered := re.fullmatch(r"(.+)_\d+", column):
                fields.setdefault(numbered[1], []).append(column)
            else:
                fields[column] = column
        return fields

    def get_field(self, field: str) -> Array:
        values: Array = self[field if field in self else self._fields()[field]].to_numpy(copy=True)
        return values

    def iterelites(self) -> Iterator[dict[str, Any]]:
        fields = {name: self.get_field(name) for name in self._fields()}
        return (dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True))
