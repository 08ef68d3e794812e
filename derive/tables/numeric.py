"""Reading a column as exact numbers, whichever decimal mark its file uses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from derive.errors import InputError
from derive.tables import cells
from derive.tables.column import BATCH, SEPARATOR, CellError, Column

# Below this, 1,234 among numbers such as 2.5 is more likely a slip than a thousand.
_NEAR_A_THOUSAND = 100


@dataclass(frozen=True, slots=True)
class Notation:
    """What is known of a table's decimal mark before its cells are read.

    `stated` is the user's word and `usual` the custom of this kind of file. A `native` table,
    such as a workbook, held real numbers, which are now written with a point.
    """

    stated: str | None = None
    usual: str = "."
    native: bool = False


def _unusual_cells(mark: str) -> re.Pattern[str]:
    """Finds, in a packed batch, the cells that are not short plain decimals."""
    plain = rf" ?-?[0-9]{{1,20}}+(?:[{mark}][0-9]{{1,20}}+)?+\0"
    return re.compile(rf"\0(?!{plain})([^\0]*+)(?=\0)")


class NumberReader:
    def __init__(self, column: Column, table: Sequence[Column], notation: Notation) -> None:
        self._column, self._table, self._notation = column, table, notation

    def read(self) -> list[Decimal | None]:
        return self._column.converted(self._values)

    def _values(self, texts: list[str]) -> dict[str, Decimal | None]:
        """Plain decimals, nearly all of a large file, are converted without a Python call each."""
        mark = self._mark or SEPARATOR
        packed = SEPARATOR.join(["", *texts, ""])
        unusual = _unusual_cells(mark).findall(packed) if self._mark else texts
        values = {text: self._value(text) for text in unusual}
        plain = [text for text in texts if text not in values] if values else texts
        pointed = plain if mark == "." else [text.replace(",", ".") for text in plain]
        values.update(zip(plain, map(Decimal, pointed), strict=True))
        return values

    def _value(self, text: str) -> Decimal | None:
        values = cells.readings(text)
        if not values:
            if cells.is_missing_number(text):
                return None
            raise CellError(_not_a_number(text), text)
        try:
            return cells.within_limits(values[self._mark_of(text, values)])
        except InputError as error:
            raise CellError(str(error), text) from None

    def _mark_of(self, text: str, values: dict[str, Decimal]) -> str:
        stated = self._notation.stated
        if self._notation.native and "." in values and "," not in text:
            return "."
        if stated and stated not in values:
            raise InputError(f"{cells.quoted(text)} is not a number with --decimal '{stated}'")
        if stated or not cells.is_ambiguous(values):
            return stated or next(iter(values))
        mark = self._settled_mark
        if not mark or (mark not in text and not self._may_hold_thousands):
            raise InputError(
                f"{cells.ambiguity(text)}; name the decimal mark with --decimal . or --decimal ,"
            )
        return mark

    @cached_property
    def _mark(self) -> str | None:
        """The mark of the cells that need no second look."""
        return "." if self._notation.native else self._notation.stated or self._settled_mark

    @cached_property
    def _settled_mark(self) -> str | None:
        shown = self._own_marks or self._table_marks
        if self._notation.native:
            shown = shown - {"."}
        if not shown:
            return self._notation.usual
        return next(iter(shown)) if len(shown) == 1 else None

    @cached_property
    def _own_marks(self) -> set[str]:
        return _marks_shown(self._sample(self._column))

    @cached_property
    def _table_marks(self) -> set[str]:
        samples = (self._sample(column) for column in self._table)
        numeric = (sample for sample in samples if all(map(_is_numeric, sample)))
        return {mark for sample in numeric for mark in _marks_shown(sample)}

    @cached_property
    def _may_hold_thousands(self) -> bool:
        """Whether the file, and not only custom, says that the other mark parts thousands."""
        if self._notation.native:
            return any(map(_shows_thousands, self._sample(self._column)))
        if not self._own_marks:
            return bool(self._table_marks)
        certain = (cells.readings(text) for text in self._sample(self._column))
        sizes = (abs(v) for found in certain if len(found) == 1 for v in found.values())
        return max(sizes) >= _NEAR_A_THOUSAND

    @staticmethod
    def _sample(column: Column) -> set[str]:
        return set(column.first(BATCH))


def _marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks of the cells that can be read in only one way."""
    return {mark for found in map(cells.readings, texts) if len(found) == 1 for mark in found}


def _shows_thousands(text: str) -> bool:
    return "," in text and list(cells.readings(text)) == ["."]


def _is_numeric(text: str) -> bool:
    return bool(cells.readings(text)) or cells.is_missing_number(text)


def _not_a_number(text: str) -> str:
    shown = cells.quoted(text)
    if text.strip().lstrip("+-−").casefold() in {"inf", "infinity", "∞"}:
        return f"{shown} is infinite; correct it, or empty the cell to leave its row out"
    if text.lstrip().startswith(("#", "=")):
        return f"{shown} is a formula with no value; correct it in the spreadsheet and save again"
    return f"{shown} is not a number; type the number alone, or empty the cell to leave its row out"
