"""Reading a column as group labels, so that one group never silently becomes two."""

import re
from decimal import Decimal

from derive.tables import cells
from derive.tables.column import CellError, Column
from derive.tables.writing import unguarded

# With a comma before exactly three digits, 1,000 is no way to write the code 1.
_CODE = re.compile(r"[-+]?[0-9]+(?:\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?")
_ZERO_DECIMALS = re.compile(r"[.,]0+$")


def read_labels(column: Column) -> list[str | None]:
    """Spellings that differ in spaces, Unicode form or a number's zeros take the first one."""
    codes: dict[Decimal, str] = {}
    names: dict[str, tuple[str, str]] = {}

    def label_of(text: str) -> str | None:
        label = unguarded(cells.tidy(text))
        if label in cells.MISSING_LABELS:
            return None
        if _CODE.fullmatch(label):
            return codes.setdefault(Decimal(label.replace(",", ".")), _ZERO_DECIMALS.sub("", label))
        first_text, first = names.setdefault(cells.name_key(label), (text, label))
        if first != label and cells.unspaced(first) != cells.unspaced(label):
            raise CellError(_case_clash(first, label), first_text, text)
        return first

    return column.converted(lambda texts: ((t, label_of(t)) for t in dict.fromkeys(texts)))


def _case_clash(first: str, second: str) -> str:
    return (
        f"{cells.quoted(first)} and {cells.quoted(second)} differ only in letter case; spell them "
        "alike if they are one group, or rename one if they are two"
    )
