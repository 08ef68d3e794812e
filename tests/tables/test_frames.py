from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from derive.errors import InputError
from derive.tables.frames import as_table

VALUES = [0.1, None, 1.234]
FLOATS = [0.1, np.nan, 1.234]
COLUMNS = {
    "list": {"y": VALUES},
    "exact": {"y": (Fraction(1, 10), pd.NA, Decimal("1.234"))},
    "text": {"y": ["0.1", "NA", "1.234"]},
    "array": {"y": np.array(FLOATS)},
    "float32": {"y": np.array(FLOATS, np.float32)},
    "float32 scalars": {"y": list(np.array(FLOATS, np.float32))},
    "masked": {"y": np.ma.array([0.1, 9, 1.234], np.float32, mask=[0, 1, 0])},
    "structured": np.array([(value,) for value in FLOATS], [("y", "f4")]),
    "polars": pl.DataFrame({"y": VALUES}),
    "polars float32": pl.DataFrame({"y": VALUES}, schema={"y": pl.Float32}),
    "pandas float32 categories": pd.DataFrame({"y": FLOATS}, dtype="float32").astype("category"),
    **{
        f"pandas {dtype}": pd.DataFrame({"y": VALUES}, dtype=dtype, index=[7, 5, 6])
        for dtype in ("float64", "float32", "Float32", "Float64", "object")
    },
}


@pytest.mark.parametrize("name", COLUMNS)
def test_numbers_are_as_typed(name):
    assert as_table(COLUMNS[name]).numbers("Y") == [Decimal("0.1"), None, Decimal("1.234")]


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"g": pd.Categorical(["4", None, "6"])}),
        pd.DataFrame({"g": [4, None, 6]}),
        pd.DataFrame({"g": [4, None, 6]}, dtype="Int64"),
        pd.DataFrame({"g": ["4", None, "6"], "y": 1}).set_index("g"),
        pl.DataFrame({"g": ["4", None, "6"]}, schema={"g": pl.Categorical}),
        {"g": np.array([b"4", b"", b"6"])},
    ],
)
def test_labels(data):
    assert as_table(data).labels("g") == ["4", None, "6"]


def test_large_whole_numbers_keep_every_digit():
    assert as_table({"y": np.array([2**62 + 1])}).numbers("y") == [2**62 + 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": [1, 2], "y": [1]}, "'x' has 2, 'y' has 1"),
        ({"y": 3}, "must be a sequence"),
        ({"y": "123"}, "must be a sequence"),
        ({"y": {1, 2}}, "must be a sequence"),
        ({"y": np.ones((2, 2))}, "must be a sequence"),
        (np.ones((2, 2)), "no named columns"),
        ({"y": [1, np.inf]}, "row 2, column 'y': 'inf' is infinite"),
        ({"y": [True]}, "'True' is not a number"),
        ({"y": np.array(["2027-01-02"], "datetime64[ns]")}, "is not a number"),
        (pd.DataFrame([[1, 2]], columns=["y", "y"]), "2 columns are named"),
    ],
)
def test_unusable_data_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        as_table(data).numbers("y")
