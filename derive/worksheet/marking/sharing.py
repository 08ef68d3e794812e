"""Sharing a class's marking among the cores."""

from collections.abc import Callable
from typing import TypeVar

from derive.worksheet import workers

Outcome = TypeVar("Outcome")

_WORTH_A_FORK = 40


def for_each_student(
    job: Callable[[int], Outcome], count: int, fewest: int = _WORTH_A_FORK
) -> list[Outcome]:
    """Jobs go by position, since a forked worker has the whole key already."""
    is_shared = count >= fewest and workers.can_fork()
    return list(workers.in_parallel(job, range(count), workers.cores() if is_shared else 1))
