import datetime
import io
import zipfile
from decimal import Decimal

import pytest

from derive.errors import InputError
from derive.tables import limits

DATA = [["group", "x", "y"], ["A", 1.234, 8], [4, 0.1 + 0.2, None], [4.0, 1e12 + 0.125, "#N/A"]]
NOTES = [["Collected in 1960"]]


def test_cells_are_read_as_the_spreadsheet_holds_them(read_book):
    table = read_book({"Data": DATA})
    assert table.labels("group") == ["A", "4", "4"]
    assert list(map(str, table.numbers("x"))) == ["1.234", "0.3", "1000000000000.125"]
    assert table.numbers("y") == [8, None, None]


def test_texts_of_other_kinds_of_cell(read_book):
    row = [20270001234, True, datetime.date(2027, 9, 4), 1e-7]
    table = read_book({"Data": [["id", "ok", "day", 1], row]}, expect=["id"])
    assert table.header == ["id", "ok", "day", "1"]
    assert table.rows() == [("20270001234", "TRUE", "2027-09-04", "1e-07")]


@pytest.mark.parametrize("decimal", [None, ","])
def test_real_numbers_keep_their_point_among_numbers_stored_as_text(read_book, decimal):
    table = read_book({"Data": [["y"], [1.234], ["2,5"], ["1,234"]]}, decimal=decimal)
    assert table.numbers("y") == [Decimal("1.234"), Decimal("2.5"), Decimal("1.234")]


def test_real_numbers_do_not_settle_the_mark_of_text(read_book):
    with pytest.raises(InputError, match=r"row 3.*--decimal"):
        read_book({"Data": [["y"], [987.5], ["1,234"]]}).numbers("y")


def test_an_offset_table_keeps_the_spreadsheets_row_numbers(read_book):
    rows = [[], [], [None, "Title"], [], [None, "x", "y"], [None, 1, 2], [None, 2, "#DIV/0!"]]
    table = read_book({"Notes": NOTES, "Data": [*rows, [None, "Total", 2]]})
    assert (table.header, len(table)) == (["x", "y"], 2)
    with pytest.raises(InputError, match="worksheet 'Data', row 7, column 'y': '#DIV/0!'"):
        table.numbers("y")


def test_a_merged_label_covers_its_rows(read_book):
    groups = ["A", None, "B", None, None]
    rows = [[], [None, "group", "y"], *([None, group, 1] for group in groups)]

    def merge(book):
        book["Data"].merge_cells("B3:B4")
        book["Data"].merge_cells("B5:B6")

    assert read_book({"Data": rows}, edit=merge).labels("group") == ["A", "A", "B", "B", None]


def test_the_only_worksheet_with_the_columns_is_used(read_book):
    sheets = {"Empty": [], "Notes": NOTES, "Data": DATA, "Codes": [["group", "meaning"]]}
    assert len(read_book(sheets)) == 3
    assert len(read_book({"Empty": [], "Data": DATA}, expect=())) == 3


def test_a_hidden_copy_is_passed_over(read_book):
    def hide(book):
        book["Old"].sheet_state = "hidden"

    assert len(read_book({"Data": DATA, "Old": DATA[:2]}, edit=hide)) == 3


def test_rival_worksheets_need_a_choice(read_book):
    sheets = {"2026": DATA[:2], "This year": DATA, "Notes": NOTES}
    with pytest.raises(InputError, match="'2026', 'This year'; choose one with --worksheet"):
        read_book(sheets)
    assert [len(read_book(sheets, worksheet=name)) for name in ("2026", "this year", "2")] == [
        1,
        3,
        3,
    ]
    with pytest.raises(InputError, match="Did you mean 'This year'"):
        read_book(sheets, worksheet="This yaer")


@pytest.mark.parametrize("cell", ["XFD1048576", "CA1000000"])
def test_one_far_cell_is_refused_before_the_sheet_is_loaded(read_book, cell):
    with pytest.raises(InputError, match="delete stray cells"):
        read_book({"Data": DATA}, edit=lambda book: book["Data"].__setitem__(cell, 1))


def test_a_far_format_is_harmless(read_book):
    def format_far(book):
        book["Data"]["XFD1048576"].number_format = "0.00"

    assert len(read_book({"Data": DATA}, edit=format_far)) == 3


def test_a_workbook_that_unpacks_too_large_is_refused(read_book, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_WORKBOOK_SIZE", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB unpacked"):
        read_book({"Data": [[f"{row} " * 8000] for row in range(150)]})


def test_damaged_and_empty_workbooks_are_refused(read, read_book, tmp_path):
    with pytest.raises(InputError, match="no table in any worksheet"):
        read_book({"Data": []})
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    whole = (tmp_path / "data.xlsx").read_bytes()
    for content in (whole[: len(whole) // 2], other.getvalue(), b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(InputError, match="cannot be opened as a workbook"):
            read(content)


def opendocument(gap):
    """A column y, with `gap` empty rows before its value and as many cells before a remark."""
    space = "urn:oasis:names:tc:opendocument:xmlns"
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    document = io.BytesIO()
    with zipfile.ZipFile(document, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"""<office:document-content xmlns:office="{space}:office:1.0"
            xmlns:table="{space}:table:1.0" xmlns:text="{space}:text:1.0">
            <table:table table:name="Data">
            <table:table-row>{text.format("y")}</table:table-row>
            <table:table-row table:number-rows-repeated="{gap}">
            <table:table-cell/></table:table-row>
            <table:table-row><table:table-cell office:value-type="float" office:value="2.5"/>
            <table:table-cell table:number-columns-repeated="{gap}"/>{text.format("late")}
            <table:table-cell table:number-columns-repeated="1000"/></table:table-row>
            <table:table-row table:number-rows-repeated="1000000">
            <table:table-cell/></table:table-row>
            </table:table></office:document-content>""".replace("\n            <", "<"),
        )
    return document.getvalue()


def test_an_opendocument_sheet(read):
    assert read(opendocument(gap=2), ["y"]).numbers("y") == [Decimal("2.5")]
    with pytest.raises(InputError, match="row 9,002 and column 9,002"):
        read(opendocument(gap=9000))
