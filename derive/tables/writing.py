"""Writing a table that spreadsheets open safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

# Apostrophes already there count too, so that reading can always take exactly one away.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """CSV with the byte-order mark by which Excel knows UTF-8. None is an empty cell."""
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def as_text(value: object) -> str:
    """A fraction is written as a decimal, since a spreadsheet takes 9/4 for a date."""
    if isinstance(value, Fraction):
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return "" if value is None else str(value)


def _cell(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguarded(text: str) -> str:
    """The cell without the apostrophe that kept it from being a formula."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
