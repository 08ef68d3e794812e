import csv
import io
import random
from decimal import Decimal
from fractions import Fraction

from derive.tables.writing import csv_bytes


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_excel_can_tell_the_encoding():
    assert csv_bytes(["name"], [["Zoë"]]) == b"\xef\xbb\xbfname\r\nZo\xc3\xab\r\n"


def test_formulas_stay_text():
    formulas = ["=1+1", "+A1", "-4+1.5x", "@SUM(A1)", "\t=1", " =1"]
    assert cells(csv_bytes(formulas, [formulas])) == [[f"'{text}" for text in formulas]] * 2


def test_numbers_stay_numbers():
    row = [-4, -0.5, Decimal("-0.70"), Fraction(-9, 4), "-2.5", -3e-05, None]
    assert cells(csv_bytes(["a"], [row]))[1] == [
        "-4",
        "-0.5",
        "-0.70",
        "-2.25",
        "-2.5",
        "-3e-05",
        "",
    ]


def test_any_text_reads_back(read):
    draw = random.Random(1)
    for _ in range(100):
        rows = [
            (str(n), *("".join(draw.choices("=+-@'\",;|\t\r\n 1aé", k=5)).strip() for _ in "ab"))
            for n in range(5)
        ]
        table = read(csv_bytes(["variant", "=a", "b"], rows), ["variant"])
        assert (table.header, table.rows()) == (["variant", "=a", "b"], rows)
