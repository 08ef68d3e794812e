import openpyxl
import pytest

from derive.tables.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Reads a table from text or bytes, saved as data.csv."""

    def read(content, expect=("group", "x", "y"), **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, expect=expect, **options)

    return read


@pytest.fixture
def read_book(tmp_path):
    """Reads a table from worksheets given as lists of rows, after `edit` has had the workbook."""

    def read_book(sheets, expect=("group", "x", "y"), edit=None, **options):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book)
        book.save(tmp_path / "data.xlsx")
        return read_table(tmp_path / "data.xlsx", expect=expect, **options)

    return read_book
