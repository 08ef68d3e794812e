"""What a grader reads beside the sheets: the answer key, the key table and the answers table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from derive.calculation.quantities import lineage
from derive.documents.maths.unicode import one_line
from derive.documents.tree import Block, Document, Heading, Inlines, Math, Table
from derive.tables.writing import csv_bytes, csv_rows
from derive.worksheet.key import Key, StoredExercise, StoredPart, StoredVariant, part_order
from derive.worksheet.storing import printed_answer
from derive.worksheet.variants import Variant, lettered

_KEY_TABLE_HEADER = ("variant", "student", "exercise", "part", "quantity", "value")


def answer_key(key: Key) -> Document:
    """A table for each exercise, with a row for each variant."""
    groups: defaultdict[tuple[int, str, int], list[tuple[StoredVariant, StoredExercise]]]
    groups = defaultdict(list)
    for variant in key.variants:
        for number, exercise in enumerate(variant.exercises, start=1):
            groups[number, exercise.title, len(exercise.parts)].append((variant, exercise))
    blocks: list[Block] = []
    for (number, title, count), members in sorted(groups.items(), key=lambda item: item[0]):
        header = [["Variant"], *([part.id] for part in members[0][1].parts)]
        rows = [[[_who(variant)], *map(_cell, exercise.parts)] for variant, exercise in members]
        blocks += [
            Heading(1, [f"Exercise {number}. {title}"]),
            Table(header, rows, "l" + "r" * count),
        ]
    return Document(key.title, blocks, "Answer key", key.course)


def _who(variant: StoredVariant) -> str:
    return f"{variant.id} {variant.student}".strip()


def _cell(part: StoredPart) -> Inlines:
    if part.form == "text":
        return ["see solutions"]
    return [Math(part.printed) if part.form == "formula" else part.printed.replace("-", "−")]


_name = lru_cache(maxsize=4096)(one_line)


def key_table(variants_rows: Iterable[bytes]) -> bytes:
    return b"".join([csv_bytes(_KEY_TABLE_HEADER, ()), *variants_rows])


def key_table_rows(variant: Variant) -> bytes:
    """Each answer, after the intermediate values that are new on the way to it."""
    seat = variant.seat
    rows: list[tuple[object, ...]] = []
    for number, exercise in enumerate(variant.exercises, start=1):
        listed = set()
        for letter, part in lettered(exercise):
            head = (seat.id, seat.student, number, f"{number}{letter}")
            for step in lineage(part.scheme.quantities):
                if step.formula and step.symbol and step not in listed:
                    listed.add(step)
                    rows.append((*head, _name(step.symbol), f"{float(step):.10g}"))
            rows.append((*head, "answer", printed_answer(part)))
    return csv_rows(rows)


def blank_answers(variants: Sequence[StoredVariant]) -> bytes:
    """The table that `derive grade` reads, once it is filled in."""
    ids = {part.id for variant in variants for each in variant.exercises for part in each.parts}
    columns = sorted(ids, key=part_order)
    named = any(variant.student for variant in variants)
    rows = [
        [each.id, *([each.student] if named else []), *[""] * len(columns)] for each in variants
    ]
    return csv_bytes(["variant", *(["student"] if named else []), *columns], rows)
