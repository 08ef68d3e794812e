import random
from decimal import Decimal

import pytest

from derive.errors import InputError
from derive.tables.cells import number


def column(cells, delimiter=",", beside="1"):
    return f"x{delimiter}y\n" + "".join(f'"{beside}"{delimiter}"{cell}"\n' for cell in cells)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.70", "0.70"),
        (" +.5 ", "0.5"),
        ("−2,25", "-2.25"),
        ("0,125", "0.125"),
        ("1.234", "1.234"),
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1,234,567", "1234567"),
        ("12,34,567", "1234567"),
        ("1\u202f234,5", "1234.5"),
        ("1'234.5", "1234.5"),
        ("1,5E-3", "0.0015"),
        ("１．５", "1.5"),
        ("1000000000000.123456789012345678901", "1000000000000.123456789012345678901"),
    ],
)
def test_a_typed_number_is_exact(text, value):
    assert str(number(text)) == value


@pytest.mark.parametrize(
    "text", ["", ".", "-", "e5", "1_000", "1 2", "1,2,3", "1.2.3", "5%", "2²", "inf", "nan", "0x1"]
)
def test_other_text_is_no_number(text):
    with pytest.raises(InputError, match=r"--at: .* is not a number"):
        number(text, "--at")


@pytest.mark.parametrize(
    ("text", "message"),
    [("1,234", r"1\.234 or 1234"), ("1e101", "±100"), ("1e-101", "±100"), ("1" * 41, "40")],
)
def test_ambiguous_and_extreme_numbers_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        number(text)
    with pytest.raises(InputError, match=f"row 3, column 'y'.*{message}"):
        read(column(["1", text])).numbers("y")


def test_missing_numbers(read):
    cells = ["", " ", "NA", "na", "NaN", ".", "#N/A", "N/A", "NULL"]
    assert read(column([*cells, "0"])).numbers("y") == [None] * len(cells) + [0]


@pytest.mark.parametrize(
    ("cell", "message"),
    [("-Inf", "infinite"), ("#DIV/0!", "formula"), ("<5", "not a number"), ("-", "not a number")],
)
def test_a_bad_cell_is_named_with_its_fix(read, cell, message):
    with pytest.raises(InputError, match=f"csv, row 3, column 'y': '{cell}' is.* {message}.*; "):
        read(column(["1", cell, "2"])).numbers("y")


@pytest.mark.parametrize(
    ("cells", "delimiter", "beside", "decimal", "first"),
    [
        (["1.234"], ",", "1", None, "1.234"),
        (["1,234"], ";", "1", None, "1.234"),
        (["1,234", "2,5"], ",", "1", None, "1.234"),
        (["1,234", "987.5"], ",", "1", None, "1234"),
        (["1,234", "1,234,567"], "\t", "1", None, "1234"),
        (["1,234"], ",", "2.5", None, "1234"),
        (["1,234"], "\t", "2,5", None, "1.234"),
        (["1.234"], ";", "2,5", None, "1234"),
        (["1.234"], ";", "2.5", None, "1.234"),
        (["1.234", "0.5"], ";", "2,5", None, "1.234"),
        (["2,5", "3.5"], ",", "1", None, "2.5"),
        (["1,234"], ",", "1", ",", "1.234"),
        (["1,234"], ";", "1", ".", "1234"),
        (["1.234"], ",", "1", ",", "1234"),
    ],
)
def test_the_file_or_the_user_settles_the_mark(read, cells, delimiter, beside, decimal, first):
    table = read(column(cells, delimiter, beside), decimal=decimal)
    assert table.numbers("y")[0] == Decimal(first)


@pytest.mark.parametrize(
    ("cells", "delimiter", "beside"),
    [
        (["1,234", "987"], ",", "1"),
        (["1,234"], "\t", "1"),
        (["1.234"], ";", "1"),
        (["1,234", "2.5"], ",", "1"),
        (["1.234", "2,5"], ",", "1"),
        (["1.234"], ",", "2,5"),
        (["1,234", "200.5", "300,5"], ",", "1"),
    ],
)
def test_an_unsettled_mark_is_asked_for(read, cells, delimiter, beside):
    with pytest.raises(InputError, match=r"row 2, column 'y'.*1\.234 or 1234.*--decimal"):
        read(column(cells, delimiter, beside)).numbers("y")


def test_a_cell_against_the_stated_mark_is_refused(read):
    with pytest.raises(InputError, match="is not a number with --decimal ','"):
        read(column(["2.5"]), decimal=",").numbers("y")


@pytest.mark.parametrize(("delimiter", "marks"), [(",", ",."), (";", ".,"), ("\t", " ,")])
def test_random_numbers_survive_every_spelling(read, delimiter, marks):
    draw = random.Random(marks)
    values = [Decimal(draw.randint(-(10**9), 10**9)).scaleb(-draw.randrange(9)) for _ in range(900)]
    values *= 2
    local = str.maketrans(",.", marks)
    cells = [
        format(value, draw.choice(["f", ",f", "e", "+f"])).translate(local) for value in values
    ]
    assert read(column(cells, delimiter)).numbers("y") == values


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["4.0", "4", "04", "6,0", "0.5", "0,5", "10"], ["4", "4", "4", "6", "0.5", "0.5", "10"]),
        (["1", "1,000"], ["1", "1,000"]),
        (["New York ", "New\u00a0 York", "NewYork", "New York\u200b"], ["New York"] * 4),
        (["Cafe\u0301", "Café", "Ｃafé"], ["Café"] * 3),
        (["", "NA", "#N/A", "None", "Na"], [None, None, None, "None", "Na"]),
    ],
)
def test_spellings_of_one_group_are_one_label(read, cells, labels):
    assert read(column(cells)).labels("y") == labels


def test_labels_that_differ_in_case_are_refused_with_both_rows(read):
    with pytest.raises(InputError, match="row 2 and row 1003, column 'y': 'Ctrl' and 'ctrl'"):
        read(column(["Ctrl", *["B"] * 1000, " ctrl"])).labels("y")
