"""Tables from data frames, dicts and arrays, without importing their libraries."""

from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from derive.errors import InputError
from derive.tables import limits
from derive.tables.cells import tidy
from derive.tables.column import BATCH, SEPARATOR, Column
from derive.tables.numeric import Notation
from derive.tables.table import Table

_SOURCE = "the data"
_MISSING_TYPES = {"NoneType", "NAType", "NaTType", "MaskedConstant"}


def as_table(data: object) -> Table:
    """A pandas or polars frame, a dict of sequences or a structured array. Rows count from 1."""
    if isinstance(data, Table):
        return data
    named = _named_columns(data)
    lengths = [_length(name, values) for name, values in named]
    if len(set(lengths)) > 1:
        listed = ", ".join(f"'{name}' has {len(values)}" for name, values in named)
        raise InputError(f"the columns differ in length: {listed}", _SOURCE)
    rows = max(lengths, default=0)
    limits.check_shape(rows, len(named), _SOURCE)
    header = [tidy(str(name)) for name, _ in named]
    columns = [_column(values) for _, values in named]
    return Table(_SOURCE, header, columns, range(1, rows + 1), Notation(native=True))


def _named_columns(data: Any) -> list[tuple[object, Any]]:
    if isinstance(data, Mapping) or (hasattr(data, "columns") and hasattr(data, "items")):
        return list(data.items())
    if hasattr(data, "get_columns"):
        return [(series.name, series) for series in data.get_columns()]
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return [(name, data[name]) for name in names]
    raise InputError(
        f"this {type(data).__name__} has no named columns; give a data frame, a structured array "
        "or a dict such as {'x': [1, 2, 3], 'y': [8, 11, 12]}",
        _SOURCE,
    )


def _length(name: object, values: Any) -> int:
    if (
        isinstance(values, str | bytes | Mapping | Set)
        or not hasattr(values, "__len__")
        or getattr(values, "ndim", 1) != 1
    ):
        raise InputError(f"column '{name}' must be a sequence with a value for each row", _SOURCE)
    return len(values)


def _column(values: Any) -> Column:
    column = Column()
    texts = map(_text, _scalars(values))
    while batch := list(islice(texts, BATCH)):
        column.extend(batch)
    return column


def _scalars(values: Any) -> Iterable[object]:
    """Narrow floats stay NumPy's, which print as typed: Python's float makes 0.1 0.100000001."""
    dtype = getattr(values, "dtype", "")
    dtype = getattr(getattr(dtype, "categories", None), "dtype", dtype)
    name = str(getattr(dtype, "name", dtype)).lower()
    scalars: Iterable[object] = values
    if "float32" in name or "float16" in name:
        return values.to_numpy() if hasattr(values, "to_numpy") else scalars
    return values.tolist() if hasattr(values, "tolist") and "time" not in name else scalars


def _text(value: object) -> str:
    if type(value) in (float, int):
        return repr(value)
    if type(value).__name__ in _MISSING_TYPES:
        return ""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    elif isinstance(value, Fraction):
        value = Decimal(value.numerator) / value.denominator
    return str(value).replace(SEPARATOR, "")
