"""Fill in what a sum leaves unsaid, and take a bar to mean the average over what is summed."""

from collections import deque

from derive.checking.evaluating.scope import Scope, Shape
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    BLANK,
    DOT,
    INDEX_LETTERS,
    Expr,
    Name,
    Node,
    Number,
    constant,
    is_op,
    names_in,
    node,
    operands,
    rewritten,
    walk,
)

_ONE = constant(1)
_DATA = frozenset("xyXYeεw")


def completed(expr: Expr, scope: Scope, bound: dict[str, Expr] | None = None) -> Expr:
    """The formula with an index and two limits on each sum. The scope learns the data's shapes."""
    bound = bound or {}
    if isinstance(expr, Name):
        _note_shape(expr, scope, bound)
    if not isinstance(expr, Node):
        return expr
    if expr.op == "add" and any(is_op(term, "dots") for term in expr.args):
        expr = _with_dots_as_sum(expr)
    if expr.op != "sum":
        return Node(expr.op, tuple([completed(each, scope, bound) for each in expr.args]))
    index, first, last, body = expr.args
    assert isinstance(index, Name)
    if not index.base:
        unbound = _unbound_letters(body, bound)
        if len(unbound) > 1 and not is_op(body, "sum"):  # one sign for a double sum
            body = node("sum", BLANK, BLANK, BLANK, body)
        index = Name(unbound[0] if unbound else "i")
    if index.base not in _unbound_letters(body, {}, index.base) and not is_op(body, "sum"):
        body = rewritten(body, lambda each: _indexed(each, index.base))
    if last is BLANK:
        last = _usual_limit(index.base, body, scope, bound)
    scope.limits[index.base] = last
    scope.has_two_groups = {"n_2": True, "2": True, "n_3": False, "K": False}.get(
        show(last), scope.has_two_groups
    )
    scope.sizes.update(
        (name.base, len(name.sub)) for name in names_in(last) if name.base not in bound
    )
    body = completed(body, scope, {**bound, index.base: last})
    return node("sum", index, _ONE if first is BLANK else first, last, body)


def _unbound_letters(body: Expr, bound: dict[str, Expr], extra: str = "") -> list[str]:
    parts = [part for name in names_in(body) for part in name.sub or (name.base,)]
    inner = {show(operands(each)[0]) for each in walk(body) if is_op(each, "sum")} - {extra}
    is_index = (INDEX_LETTERS | {extra}) - inner
    return list(dict.fromkeys(part for part in parts if part in is_index and part not in bound))


def _indexed(expr: Expr, letter: str) -> Expr | None:
    """In Σxy, the x and the y carry the index unwritten."""
    if is_op(expr, "sum"):
        return expr
    if isinstance(expr, Name) and expr.base in _DATA and expr.accent != "bar":
        is_label = all(part.isalpha() and part not in INDEX_LETTERS for part in expr.sub)
        return expr._replace(sub=(*expr.sub, letter)) if is_label else expr
    return None


def _usual_limit(letter: str, body: Expr, scope: Scope, bound: dict[str, Expr]) -> Expr:
    subscripts = [name.sub for name in names_in(body) if letter in name.sub]
    others = [part for sub in subscripts for part in sub if part not in (letter, DOT)]
    others = [part for part in others if part in INDEX_LETTERS or part.isupper()]
    for name in names_in(body):  # the same data were summed before
        for shape in scope.shapes.get(name.base, ()) if letter in name.sub else ():
            if tuple(part for part, _ in shape) == name.sub and (limit := dict(shape)[letter]):
                return limit
    usual = scope.limits.get(letter)
    if usual is not None:
        needs = {part for name in names_in(usual) for part in name.sub}
        if needs <= {*others, *bound} and (needs or not others or not bound):
            return usual
    inner = [each for each in walk(body) if is_op(each, "sum")]
    is_outer = letter in "gh" or Name("n", sub=(letter,)) in names_in(body) or (inner and others)
    if is_outer:
        return Name("K")
    return Name("n", sub=tuple(others[:1]))


def _note_shape(name: Name, scope: Scope, bound: dict[str, Expr]) -> None:
    if name.accent == "bar" or not any(part in bound for part in name.sub):
        return
    shape = tuple((part, bound.get(part)) for part in name.sub)
    shapes = scope.shapes.setdefault(name.base, deque(maxlen=6))
    if not shapes or _spelled(shapes[0]) != _spelled(shape):
        shapes.appendleft(shape)


def _spelled(shape: Shape) -> list[tuple[str, str]]:
    return [(part, "" if limit is None else show(limit)) for part, limit in shape]


def _with_dots_as_sum(expr: Node) -> Node:
    """x_1 + x_2 + … + x_n is a sum, if its terms differ only in the subscript."""
    *leading, dots, last = expr.args if len(expr.args) > 2 else (expr, expr)
    ends = {part for name in names_in(last) for part in name.sub if part.isalpha()}
    for end in sorted(ends - INDEX_LETTERS | ends & {"k"}) if is_op(dots, "dots") else ():
        pattern = [show(_with_index(last, end, str(count))) for count in range(1, len(leading) + 1)]
        for start in range(len(leading)):
            if list(map(show, leading[start:])) == pattern[: len(leading) - start]:
                total = node("sum", Name("l"), _ONE, Name(end), _with_index(last, end, "l"))
                return node("add", *leading[:start], total)
    return expr


def _with_index(expr: Expr, old: str, new: str) -> Expr:
    def renamed(each: Expr) -> Expr | None:
        if isinstance(each, Name):
            return each._replace(sub=tuple(new if part == old else part for part in each.sub))
        return None

    return rewritten(expr, renamed)


def mean_behind(bar: Name, scope: Scope) -> tuple[Expr, dict[str, str]] | None:
    """The average that a barred name stands for, and the subscripts that it holds fixed."""
    for shape in scope.shapes.get(bar.base, ()):
        held = _held(bar.sub, shape)
        if held is None:
            continue
        running = [
            (part, limit)
            for part, limit in shape
            if part not in held and part in INDEX_LETTERS | _summed(shape)
        ]
        limits = [(part, limit or scope.limits.get(part)) for part, limit in running]
        total: Expr = Name(bar.base, sub=tuple(part for part, _ in shape))
        count: Expr = _ONE
        for part, limit in sorted(limits, key=lambda each: not _is_inner(each[1])):
            if limit is None:
                break
            total = node("sum", Name(part), _ONE, limit, total)
            count = limit if count is _ONE else node("sum", Name(part), _ONE, limit, count)
        else:
            if limits:
                return node("div", total, count), held
    return None


def total_size(name: Name, scope: Scope) -> tuple[Expr, dict[str | Name, str]] | None:
    """Where cells have sizes n_ij, an n with dots or with no subscript adds them up."""
    if name in scope.limits.values() or (name.sub and DOT not in name.sub):
        return None
    for cell in scope.limits.values():
        if isinstance(cell, Name) and cell.sub and all(part in scope.limits for part in cell.sub):
            parts = name.sub if len(name.sub) == len(cell.sub) else (DOT,) * len(cell.sub)
            pairs = list(zip(cell.sub, parts, strict=True))
            total: Expr = cell
            for letter in (letter for letter, part in pairs if part == DOT):
                total = node("sum", Name(letter), _ONE, scope.limits[letter], total)
            return total, {letter: part for letter, part in pairs if part != DOT}
    if name == Name("N") and (mean := mean_behind(Name("y", "bar"), scope)):
        return operands(mean[0])[1], {}
    return None


def _summed(shape: Shape) -> set[str]:
    return {part for part, limit in shape if limit is not None}


def _is_inner(limit: Expr | None) -> bool:
    return (
        limit is not None and not isinstance(limit, Number) and any(n.sub for n in names_in(limit))
    )


def _held(subscript: tuple[str, ...], shape: Shape) -> dict[str, str] | None:
    """Which of the shape's letters the bar's subscript pins down; None if it does not fit."""
    letters = [part for part, _ in shape]
    labels = [part for part in letters if part not in INDEX_LETTERS | _summed(shape)]
    given = [part for part in subscript if part not in labels]
    if len(subscript) - len(given) != len(labels):
        return None
    free = [part for part in letters if part not in labels]
    if len(given) == len(free):
        pairs = zip(free, given, strict=True)
        return {letter: part for letter, part in pairs if part != DOT} if DOT in given else None
    given = [part for part in given if part != DOT]
    if not given:
        return {}
    if len(given) != len(free) - 1:
        return None
    inner = [part for part, limit in shape if _is_inner(limit)]
    if not inner and set(given) <= set(free):
        return {part: part for part in given}
    outer = [letter for letter in free if letter not in inner]
    return dict(zip(outer, given, strict=False))
