"""A column's cells, packed so that millions of them fit in memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import TypeVar

BATCH = 8192
SEPARATOR = "\0"
_Value = TypeVar("_Value")


class Column:
    """Each batch of cells is kept as one string: a string for each cell costs eight times more."""

    def __init__(self) -> None:
        self._batches: list[str] = []

    def extend(self, cells: Sequence[str]) -> None:
        if cells:
            self._batches.append(SEPARATOR.join(cells))

    def drop_last(self, count: int) -> None:
        while count:
            cells = self._batches.pop().split(SEPARATOR)
            self.extend(cells[:-count])
            count = max(0, count - len(cells))

    def batches(self) -> Iterator[list[str]]:
        return (batch.split(SEPARATOR) for batch in self._batches)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.batches())

    def __reversed__(self) -> Iterator[str]:
        for batch in reversed(self._batches):
            yield from reversed(batch.split(SEPARATOR))

    def first(self, count: int) -> list[str]:
        return list(islice(self, count))

    def index(self, cell: str) -> int:
        return next(index for index, text in enumerate(self) if text == cell)

    def distinct(self) -> list[str]:
        return list(dict.fromkeys(self))

    def is_blank(self) -> bool:
        return not any(batch.replace(SEPARATOR, "").strip() for batch in self._batches)

    def converted(self, convert: Callable[[list[str]], Mapping[str, _Value]]) -> list[_Value]:
        """Every cell's value. `convert` gets a batch's distinct cells, so repeats share a value."""
        values: list[_Value] = []
        for cells in self.batches():
            values += map(convert(list(dict.fromkeys(cells))).__getitem__, cells)
        return values


class CellError(ValueError):
    """A fault in the cells with these texts. The table adds where they are."""

    def __init__(self, cause: str, *cells: str) -> None:
        super().__init__(cause)
        self.cells = cells
