"""The four things that a problem can give, read and checked."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from derive.algebra.matrices import Rows, is_covariance
from derive.errors import InputError
from derive.fields import Fields, as_number, choose, is_list
from derive.models import codings
from derive.models.estimates import Combination, Estimates
from derive.models.moments import Moments
from derive.models.notation import Notation
from derive.models.problem import (
    MODELS,
    FittedModel,
    Observations,
    Problem,
    Sample,
    SeparateLines,
    Summaries,
    Summary,
    Words,
    coefficient_count,
)

if TYPE_CHECKING:
    from derive.tables.table import Table

MOST_GROUPS = 100
_COLUMNS = ("y", "x", "group")


def read(kind: str, fields: Fields, model: str | None, folder: Path) -> Problem:
    allowed = {"coefficients": ("groups", "covariance", "df"), "lines": ("covariance", "df")}
    for key in ("groups", "covariance", "df"):
        if key in fields and key not in allowed.get(kind, ()):
            raise fields.error(key, f"does not go with {kind}")
    if kind == "data":
        return _data(
            fields.table("data", (*_COLUMNS, "file", "worksheet", "decimal")), model, folder
        )
    readers = {"summaries": _summaries, "coefficients": _fitted_model, "lines": _lines}
    return readers[kind](fields, model)


def _model_for(model: str | None, has_x: bool, groups: int, place: str) -> str:
    """`groups` is 0 where the problem names none."""
    model = model or ("means" if not has_x else "parallel" if groups else "line")
    if model != "means" and not has_x:
        raise InputError(f'the model "{model}" needs x', place)
    if model != "line" and groups < 2:
        found = "there is only one" if groups else "none are given"
        advice = '; for a single line, use model "line"' if has_x else ""
        raise InputError(
            f'the model "{model}" needs two or more groups, and {found}{advice}', place
        )
    return model


def _checked_labels(labels: Sequence[str], place: str) -> tuple[str, ...]:
    if len(labels) > MOST_GROUPS:
        raise InputError(f"has {len(labels)} groups; the limit is {MOST_GROUPS}", place)
    seen: set[str] = set()
    for label in labels:
        if not label or label.casefold() in seen:
            raise InputError(
                f"the group '{label}' is {'listed twice' if label else 'empty'}", place
            )
        seen.add(label.casefold())
    return tuple(labels)


# Observations


def _data(fields: Fields, model: str | None, folder: Path) -> Problem:
    from derive.tables.frames import as_table
    from derive.tables.reading import read_table

    used = [key for key in _COLUMNS if key in fields or key == "y"]
    if "file" not in fields:
        for key in used:
            if not is_list(fields[key]):
                raise fields.error(key, 'must be a list of values, or a column of file = "..."')
        lengths = {key: len(fields[key]) for key in used}
        if len(set(lengths.values())) > 1:
            counts = ", ".join(f"{key} has {length}" for key, length in lengths.items())
            raise InputError(f"the lists differ in length: {counts}", fields.place)
        table = replace(as_table({key: fields[key] for key in used}), source=fields.place)
        return replace(_observations(table, {key: key for key in used}, model), words=Words())
    columns = {key: fields.text(key) for key in used}
    if isinstance(file := fields["file"], str | Path):
        options = {key: fields.text(key) for key in ("worksheet", "decimal") if key in fields}
        table = read_table(folder / file, expect=list(columns.values()), **options)
    else:
        table = as_table(file)
    return _observations(table, columns, model)


def _observations(table: "Table", columns: Mapping[str, str], model: str | None) -> Problem:
    unused = {"line": "group", "means": "x"}.get(model or "")
    columns = {key: name for key, name in columns.items() if key != unused}
    ys = table.numbers(columns["y"])
    xs = table.numbers(columns["x"]) if "x" in columns else ys
    labels = table.labels(columns["group"]) if "group" in columns else [""] * len(ys)
    names = {key: table.find(name) or name for key, name in columns.items()}
    if len(set(names.values())) < len(names):
        raise InputError("y, x and group must be different columns", table.source)

    rows: defaultdict[str, tuple[list[Decimal], list[Decimal]]] = defaultdict(lambda: ([], []))
    for label, x, y in zip(labels, xs, ys, strict=True):
        if label is not None and x is not None and y is not None:
            own = rows[label]
            own[0].append(x)
            own[1].append(y)
    if not rows:
        raise InputError(
            f"no row has a value for each of {', '.join(names.values())}", table.source
        )
    order = _sorted_labels(list(rows))
    groups = _checked_labels(order, table.source) if "group" in columns else ()
    samples = [Sample(rows[label][0] if "x" in columns else (), rows[label][1]) for label in order]
    return Problem(
        Observations(samples, dropped=len(ys) - sum(len(sample.y) for sample in samples)),
        groups,
        _model_for(model, "x" in columns, len(groups), table.source),
        words=Words(**names),
    )


def _sorted_labels(labels: list[str]) -> list[str]:
    def place(label: str) -> tuple[bool, Decimal | str]:
        try:
            number = Decimal(label)
        except InvalidOperation:
            return True, label.casefold()
        return (False, number) if number.is_finite() else (True, label.casefold())

    return sorted(labels, key=place)


# Summaries


def _summaries(fields: Fields, model: str | None) -> Problem:
    tables = fields.tables("summaries", ("group", "n", "xbar", "ybar", "Sxx", "Sxy", "Syy"))
    has_x = model != "means" and any(key in t for t in tables for key in ("xbar", "Sxx", "Sxy"))
    labels = _group_labels(tables, fields.place)
    model = _model_for(model, has_x, len(labels), fields.place)
    summaries = Summaries([_summary(table, has_x) for table in tables])
    lacking = [table for table in tables if "Syy" not in table]
    if lacking and len(lacking) < len(tables):
        raise InputError("Syy is missing; give it for every group or for none", lacking[0].place)
    if model == "line" and labels:
        return Problem(Summaries([Moments(summaries, Notation((), model)).combined()]), (), model)
    return Problem(summaries, labels, model)


def _group_labels(tables: Sequence[Fields], place: str) -> tuple[str, ...]:
    return (
        _checked_labels([table.text("group") for table in tables], place) if len(tables) > 1 else ()
    )


def _summary(fields: Fields, has_x: bool) -> Summary:
    keys = [
        "ybar",
        *(("xbar", "Sxx", "Sxy") if has_x else ()),
        *(["Syy"] if "Syy" in fields else []),
    ]
    summary = Summary(fields.whole("n", 1, 10**9), **{k: Fraction(fields.number(k)) for k in keys})
    for key in ("Sxx", "Syy"):
        value = getattr(summary, key) or 0
        if value < 0:
            raise fields.error(key, "is a sum of squares, so it cannot be negative")
        if value and summary.n == 1:
            raise fields.error(key, "must be 0 in a group of one")
    if summary.Sxy and not summary.Sxx:
        raise fields.error("Sxy", "must be 0 where Sxx is 0")
    if summary.Syy is not None and summary.Sxy**2 > summary.Sxx * summary.Syy:
        raise fields.error("Sxy", "no data have these sums: Sxy² cannot exceed Sxx·Syy")
    return summary


# Fitted models and separate lines


def _covariance(fields: Fields, size: int) -> Rows | None:
    if "covariance" not in fields:
        return None
    place, listed = fields.at("covariance"), fields.listed("covariance")
    if len(listed) != size or not all(is_list(row) and len(row) == size for row in listed):
        raise InputError(f"must be {size} rows of {size} numbers", place)
    rows = [[Fraction(as_number(entry, place)) for entry in row] for row in listed]
    for i, row in enumerate(rows):
        for j in range(i):
            # Software prints the two halves with differences in the last digit of a double.
            if abs(row[j] - rows[j][i]) ** 2 > abs(row[i] * rows[j][j]) / 10**24:
                where = f"row {i + 1}, column {j + 1} differs from row {j + 1}, column {i + 1}"
                raise InputError(f"is not symmetric: {where}", place)
            row[j] = rows[j][i]
    if not is_covariance(rows):
        raise InputError(
            "is not a covariance matrix: some combination of the estimates would have a negative "
            "variance. If it was rounded, give more digits",
            place,
        )
    return rows


def _df(fields: Fields) -> Fraction | None:
    if "df" not in fields:
        return None
    if (df := fields.number("df")) < 1:
        raise fields.error("df", "must be at least 1; leave it out for the normal distribution")
    return Fraction(df)


def _fitted_model(fields: Fields, model: str | None) -> Problem:
    labels = (
        _checked_labels(fields.texts("groups"), fields.at("groups")) if "groups" in fields else ()
    )
    stated = fields.choice("model", MODELS) if "model" in fields else model
    if model != stated:
        raise fields.error("model", f'the coefficients are those of the model "{stated}"')
    model = _model_for(model, True, len(labels), fields.place)
    labels = () if model == "line" else labels
    values = [Fraction(value) for value in fields.numbers("coefficients")]
    if len(values) != (count := coefficient_count(model, len(labels))):
        fitting = [
            each for each in MODELS[1:] if coefficient_count(each, len(labels)) == len(values)
        ]
        advice = f' If they are of that model, add model = "{fitting[0]}".' if fitting else ""
        cause = (
            f'the model "{model}" has {count} for {len(labels) or 1} group(s), not {len(values)}.'
        )
        raise fields.error("coefficients", cause + advice)
    if "reference" in fields:  # the file's coefficients are offsets from the file's reference
        order = codings.with_first(_reference(labels, fields), len(labels))
        labels = tuple(labels[group] for group in order)
    return Problem(FittedModel(values, _covariance(fields, count), _df(fields)), labels, model)


def _lines(fields: Fields, model: str | None) -> Problem:
    tables = fields.tables("lines", ("group", "intercept", "slope", "covariance"))
    labels = _group_labels(tables, fields.place)
    natural = "interaction" if labels else "line"
    if model not in (None, natural):
        raise fields.error("model", f'these [[lines]] are fitted separately, so it is "{natural}"')
    values = [Fraction(table.number(key)) for table in tables for key in ("intercept", "slope")]
    joint, blocks = _covariance(fields, len(values)), [_covariance(table, 2) for table in tables]
    if joint and any(blocks):
        raise fields.error("covariance", "give one full matrix or one for each line, not both")
    if any(blocks) and not all(blocks):
        cause = "covariance is missing; give it for every line or for none"
        raise InputError(cause, tables[blocks.index(None)].place)
    covariance = joint or block_diagonal([block for block in blocks if block]) or None
    return Problem(SeparateLines(values, covariance, _df(fields)), labels, natural)


def block_diagonal(blocks: Sequence[Rows]) -> Rows:
    zeros = [Fraction(0)] * 2
    return [
        [*zeros * position, *row, *zeros * (len(blocks) - position - 1)]
        for position, block in enumerate(blocks)
        for row in block
    ]


# The reference group


def _reference(labels: Sequence[str], fields: Fields) -> int:
    if not labels:
        raise fields.error("reference", "a single line has no groups")
    return group_named(fields.text("reference"), labels, fields.at("reference"))


def group_named(name: str, labels: Sequence[str], place: str) -> int:
    whole = name.removesuffix(".0")  # a numeric code
    return labels.index(choose(whole if name not in labels else name, labels, "group", place))


def with_reference(problem: Problem, fields: Fields) -> Problem:
    return reordered(problem, codings.with_first(_reference(problem.groups, fields), problem.size))


def reordered(problem: Problem, order: Sequence[int]) -> Problem:
    """The same fit, with the groups in another order."""
    source: Any = problem.source
    match problem.source:
        case Observations(samples):
            source = replace(source, samples=[samples[group] for group in order])
        case Summaries(groups):
            source = Summaries([groups[group] for group in order])
        case FittedModel(values, covariance, df):
            lines = codings.lines_of_coefficients(problem.model, problem.size).reordered(order)
            new = Estimates(values, covariance).transformed(codings.reference_coding(lines))
            source = FittedModel(new.values, new.covariance, df)
        case SeparateLines(values, covariance, df):
            rows = [Combination.of(2 * group + part) for group in order for part in (0, 1)]
            new = Estimates(values, covariance).transformed(rows)
            source = SeparateLines(new.values, new.covariance, df)
    return replace(problem, source=source, groups=tuple(problem.groups[group] for group in order))
