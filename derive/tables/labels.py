"""Reading a column as group labels, so that one group never silently becomes two."""

import re
from decimal import Decimal

from derive.tables import cells
from derive.tables.column import CellError, Column

_CODE = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
_ZERO_DECIMALS = re.compile(r"[.,]0+$")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def read_labels(column: Column) -> list[str | None]:
    """Spellings that differ in spaces, Unicode form or a number's zeros take the first one."""
    labels: dict[str, str | None] = {}
    firsts: dict[str | Decimal, tuple[str, str]] = {}
    for text in column.distinct():
        label = cells.tidy(text)
        if label in cells.MISSING_LABELS:
            labels[text] = None
        elif _CODE.fullmatch(label) and not _THOUSANDS.fullmatch(label):
            value = Decimal(label.replace(",", "."))
            labels[text] = firsts.setdefault(value, (text, _ZERO_DECIMALS.sub("", label)))[1]
        else:
            first_text, first = firsts.setdefault(cells.name_key(label), (text, label))
            if first is not label and cells.unspaced(first) != cells.unspaced(label):
                raise CellError(_case_clash(first, label), first_text, text)
            labels[text] = first
    return list(map(labels.__getitem__, column))


def _case_clash(first: str, second: str) -> str:
    return (
        f"{cells.quoted(first)} and {cells.quoted(second)} differ only in letter case; spell them "
        "alike if they are one group, or rename one if they are two"
    )
