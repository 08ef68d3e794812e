"""The value of a formula at one random point, under one set of assumptions."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from derive.checking.evaluating import conventions
from derive.checking.evaluating.functions import FUNCTIONS, critical_values
from derive.checking.evaluating.moments import Moments, is_conditional, variables_of
from derive.checking.evaluating.points import drawn_indicator, drawn_size, drawn_value, free_index
from derive.checking.evaluating.scope import Formula, Known, Scope
from derive.checking.evaluating.stances import Mode, Stance
from derive.checking.evaluating.sums import mean_behind, total_size
from derive.checking.evaluating.values import (
    ONE,
    ZERO,
    Matrix,
    OutOfDomain,
    Random,
    Undecidable,
    Value,
    bounded,
    from_blocks,
    scalar,
)
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    INDEX_LETTERS,
    MOMENTS,
    ONES,
    Expr,
    Name,
    Node,
    Number,
    contains,
    operands,
)

if TYPE_CHECKING:
    from derive.checking.problems.meanings import Meaning

# Index letters stand for subscripts, and a function's parameters for values.
Bound: TypeAlias = Mapping[Any, Value]

MOST_TERMS = 10_000
_STEP = Fraction(1, 10**25)
_NOTHING: Bound = {}
_PLAIN = Stance()
_INDICATORS = frozenset("dDzZGI")


class World:
    """`cells` fixes the values of some symbols; `edits` those of some numbers in the formula.

    Evaluating leaves a record: the free symbols `drawn` and their `sizes`, the definitions put in
    (`expansions`) and left out (`pending`), the values of the parts (`trace`), how many meanings
    (`variants`) the names have, and whether the writer's own values matter (`is_personal`).
    """

    def __init__(
        self,
        scope: Scope,
        stance: Stance = _PLAIN,
        seed: int = 0,
        cells: Mapping[Name, Fraction] | None = None,
        edits: Mapping[Expr, Fraction] | None = None,
    ) -> None:
        self.scope, self.stance, self.seed = scope, stance, seed
        self.cells = cells or {}
        self.edits = edits or {}
        self.drawn: dict[Name, Fraction] = {}
        self.sizes: dict[Name, Fraction] = {}
        self.pending: set[Formula] = set()
        self.expansions: list[Formula] = []
        self.trace: list[Value] = []
        self.named: tuple[Value, list[Meaning]] | None = None
        self.is_summing = False
        self.reads_data = False
        self.is_tabled = False
        self.variants = 1
        self.is_personal = False
        self.in_moment = False
        self._is_shifted = False
        self._memo: dict[object, Value] = {}
        self._open: list[Formula] = []
        self._moments = Moments(self._statistic, scope.spend)

    def evaluate(self, expr: Expr, bound: Bound = _NOTHING) -> Value:
        try:
            return self.value(expr, bound)
        except ZeroDivisionError:
            raise OutOfDomain("it divides by zero") from None
        except (ArithmeticError, ValueError):
            raise OutOfDomain("it has no real value") from None
        except TypeError:
            raise Undecidable("a function has the wrong number of arguments") from None
        except RecursionError:
            raise Undecidable("its definitions are nested too deeply") from None

    def value(self, expr: Expr, bound: Bound = _NOTHING) -> Value:
        if type(expr) is Number:
            return self.edits.get(expr, expr.value) if self.edits else expr.value
        if type(expr) is Name:
            result = self._name(expr, bound)
        elif self.edits and expr in self.edits:
            return self.edits[expr]
        else:
            assert type(expr) is Node
            self.scope.spend(1)
            result = self._operation(expr, bound)
        if not bound:
            self.trace.append(result)
        return result

    def choose(self, meanings: list[Value]) -> Value:
        self.variants = max(self.variants, len(meanings))
        return meanings[min(self.stance.variant, len(meanings) - 1)]

    def _operation(self, expr: Node, bound: Bound) -> Value:
        op, args = expr.op, expr.args
        if op in FUNCTIONS:
            return FUNCTIONS[op](*[self.value(each, bound) for each in args])
        if op == "matrix":
            return from_blocks([[self.value(e, bound) for e in operands(row)] for row in args])
        if op == "sum":
            return self._sum(expr, bound)
        if op == "derivative":
            return self._derivative(args[0], args[1], bound)
        if op == "call":
            return self._call(expr, bound)
        if op in MOMENTS and is_conditional(expr):
            return self._name(Name(show(expr)), _NOTHING)
        if op in MOMENTS or op in ("CI", "PI"):
            return self._moment(expr, bound)
        if op == "given" and not is_conditional(expr):
            return self.value(args[0], bound)
        raise Undecidable("the dots are not read" if op == "dots" else "a condition is not read")

    # Names

    def concrete(self, name: Name, bound: Bound) -> Name:
        if not name.sub:
            return name
        parts = [self._subscript(part, bound) for part in name.sub]
        for at in range(len(parts) - 2, 0, -1):  # x_{i+1}
            index, sign, shift = parts[at - 1 : at + 2] if at + 1 < len(parts) else ("", "", "")
            is_running = index.isdecimal() and name.sub[at - 1] != index and name.base != "Δ"
            if sign in ("+", "-") and is_running and shift.isdecimal():
                parts[at - 1 : at + 2] = [str(int(index) + int(sign + shift))]
        return Name(name.base, name.accent, tuple(parts), name.mark)

    def _subscript(self, part: str, bound: Bound) -> str:
        if part in bound:
            return str(bound[part])
        if part in ("n", "N", "K", "k") and self.scope.is_size(Name(part)):
            return str(self._name(Name(part), _NOTHING))
        is_drawn = part == "i" or (part in INDEX_LETTERS and self.scope.runs_indices)
        return free_index(part, self.seed, self.scope.has_two_groups) if is_drawn else part

    def _name(self, written: Name, bound: Bound) -> Value:
        if bound:
            if written in bound:
                return bound[written]
            if written.base in bound and written == Name(written.base):
                index = str(bound[written.base])
                return Fraction(index) if index.isdecimal() else self._name(Name(index), _NOTHING)
        name = self.concrete(written, bound)
        key = name, self.in_moment
        if key not in self._memo:
            self._memo[key] = self._look_up(name, written)
        return self._memo[key]

    def _look_up(self, name: Name, written: Name) -> Value:
        scope, stance = self.scope, self.stance
        if name in self.cells and not (self.in_moment and scope.is_random(written)):
            return self.cells[name]
        if scope.problem and stance.valued:
            value = scope.problem.value(name, written, None, self)
            if value is not None:
                return value
        is_random = self.in_moment and scope.is_random(written)
        if not is_random and (known := self._known(name)):
            return self._stated(known)
        value = self._defined(name, written)
        if value is not None and (not is_random or _is_random(value)):
            return value
        if name.base in "tzF" and name.sub and (meanings := critical_values(name.base, name.sub)):
            self.is_tabled = True
            return self.choose(meanings)
        if name.base == "I" and (stance.matrices or scope.has_blocks):
            return ONE
        if stance.matrices and (dimensions := conventions.dimensions(name, scope)):
            return self._matrix(name, dimensions, is_random)
        return self._free(name, is_random)

    def _known(self, key: Name | str) -> Known | None:
        known = self.scope.values.get(key) if self.stance.valued else None
        return (
            None if known and not self.stance.stale and self.scope.is_stale(key, known) else known
        )

    def _stated(self, known: Known) -> Value:
        self.is_personal = True
        mode = self.stance.mode
        return known.own if mode > (Mode.ROUNDED if known.astray else Mode.TRUE) else known.true

    def _defined(self, name: Name, written: Name) -> Value:
        """The value by the page's definition, by the meaning of a bar, or by convention."""
        scope = self.scope
        found = scope.formula_for(name)
        if found and (value := self._expand(*found, ())) is not None:
            return value
        if self.stance.usual and not (found and self._open[-1:] == [found[0]]):
            usual = conventions.usual(self.stance.matrices, self.in_moment)
            if (found := usual.formula_for(name)) and found[0] not in self._open:
                return self._within(found[0], found[0].own, found[1])
            scope = scope if name.base in scope.shapes else usual
        if name.accent == "bar" and (
            mean := mean_behind(written, scope) or mean_behind(name, scope)
        ):
            held = dict(zip(written.sub, name.sub, strict=False))
            return self.value(
                mean[0], {letter: held.get(part, part) for letter, part in mean[1].items()}
            )
        if name.base in "nN" and (total := total_size(name, self.scope)):
            return self.value(*total)
        return None

    def _expand(self, formula: Formula, indices: Bound, arguments: tuple[Value, ...]) -> Value:
        stance = self.stance
        if formula in self._open or (not stance.stale and self.scope.has_lapsed(formula)):
            return None
        if not arguments and stance.expanded is not None and formula not in stance.expanded:
            self.pending.add(formula)
            return None
        self.is_personal |= formula.true is not formula.own
        body = formula.own if stance.mode is Mode.OWN else formula.true
        if body is None:
            return None
        self.expansions.append(formula)
        return self._within(
            formula, body, {**indices, **dict(zip(formula.parameters, arguments, strict=False))}
        )

    def _within(self, formula: Formula, body: Expr, bound: Bound) -> Value:
        self._open.append(formula)
        try:
            return self.value(body, bound)
        finally:
            self._open.pop()

    def _free(self, name: Name, is_random: bool) -> Value:
        if is_random:
            return Random({(name,): ONE})
        if name in self.cells:
            return self.cells[name]
        if self.scope.is_size(name):
            self.sizes[name] = drawn_size(name, self.seed, self.stance.balanced)
            return self.sizes[name]
        is_indicator = self.stance.binary and name.base in _INDICATORS
        self.drawn[name] = (drawn_indicator if is_indicator else drawn_value)(name, self.seed)
        return self.drawn[name]

    def _matrix(self, name: Name, dimensions: str, is_random: bool) -> Matrix:
        def entry(row: int, column: int) -> Value:
            place = sorted((row, column)) if name.base in conventions.SYMMETRIC else (row, column)
            cell = name._replace(
                sub=(*map(str, place[: 1 if dimensions[1] == "1" else 2]), *name.sub)
            )
            return ONE if name == ONES else self._free(cell, is_random)

        sizes = {"1": 1, "p": 2, "n": min(6, int(scalar(self._name(Name("n"), _NOTHING))))}
        rows, columns = (range(1, sizes[each] + 1) for each in dimensions)
        return Matrix([[entry(row, column) for column in columns] for row in rows])

    def _call(self, expr: Node, bound: Bound) -> Value:
        written = expr.args[0]
        assert isinstance(written, Name)
        name = self.concrete(written, bound)
        was_in_moment, self.in_moment = self.in_moment, False
        arguments = tuple(self.value(each, bound) for each in expr.args[1:])
        self.in_moment = was_in_moment
        if self.scope.problem and self.stance.valued:
            value = self.scope.problem.value(name, written, arguments, self)
            if value is not None:
                return value
        is_random = self.in_moment and self.scope.is_random(written)
        if not is_random and not bound and (known := self._known(show(expr))):
            return self._stated(known)
        if found := self.scope.formula_for(name):
            if len(found[0].parameters) == len(arguments):
                value = self._expand(*found, arguments)
            else:  # Q was defined with no arguments, and is now written Q(a, b)
                value = (
                    self._expand(*found, ()) if all(type(e) is Name for e in expr.args) else None
                )
            if value is not None and (not is_random or _is_random(value)):
                return value
        if len(arguments) == 1 and name.base.islower() and not name.accent and self._known(name):
            return self._name(written, bound) * arguments[0]
        if self._is_shifted:
            raise Undecidable(f"{show(written)} is not defined")
        return self._free(applied(name, arguments), is_random)

    # Sums, derivatives and moments

    def _sum(self, expr: Node, bound: Bound) -> Value:
        index, first, last, body = expr.args
        assert isinstance(index, Name)
        if self.scope.has_totals and not self.in_moment and (known := self._known(show(expr))):
            return self._stated(known)
        uses = self.scope.letters_in(expr)
        key = expr, self.in_moment, *[item for item in bound.items() if item[0] in uses]
        if key not in self._memo:
            low, high = (scalar(self.value(limit, bound)) for limit in (first, last))
            if low.denominator != 1 or high.denominator != 1 or high < low - 1:
                raise Undecidable("the limits of the sum are not whole numbers in order")
            if high - low >= MOST_TERMS:
                raise Undecidable(f"the sum has more than {MOST_TERMS:,} terms")
            total: Value = ZERO
            was_summing, self.is_summing = self.is_summing, True
            for count in range(int(low), int(high) + 1):
                self.scope.spend(1)
                total = bounded(total + self.value(body, {**bound, index.base: count}))
            self._memo[key], self.is_summing = total, was_summing
        return self._memo[key]

    def _derivative(self, variable: Expr, body: Expr, bound: Bound) -> Value:
        """A central difference in exact fractions, with a step far below what is compared."""
        assert isinstance(variable, Name)
        name, centre = self.concrete(variable, bound), self._name(variable, bound)
        if isinstance(centre, Matrix):
            cells = [name._replace(sub=(str(row + 1),)) for row in range(len(centre.rows))]
            if centre.shape[1] > 1 or not all(c in self.drawn or c in self.cells for c in cells):
                raise Undecidable("cannot differentiate by this matrix")
            pairs = zip(cells, centre.rows, strict=True)
            return Matrix([[scalar(self._slope(cell, row[0], body, bound))] for cell, row in pairs])
        return self._slope(name, scalar(centre), body, bound)

    def _slope(self, name: Name, centre: Fraction, body: Expr, bound: Bound) -> Value:
        heights = []
        for shifted in (centre + _STEP, centre - _STEP):
            world = World(
                self.scope, self.stance, self.seed, {**self.cells, name: shifted}, self.edits
            )
            world.drawn, world.sizes, world.pending = self.drawn, self.sizes, self.pending
            world._open, world._is_shifted = self._open, True
            heights.append(world.value(body, {**bound, name: shifted} if name in bound else bound))
            self.is_personal |= world.is_personal
        if heights[0] == heights[1] and self._is_opaque(body):
            raise Undecidable(f"{show(body)} is not defined in terms of {show(name)}")
        return (heights[0] + heights[1] * -1) * (1 / (2 * _STEP))

    def _is_opaque(self, body: Expr) -> bool:
        return isinstance(body, Name) or contains(body, "call")

    def _moment(self, expr: Node, bound: Bound) -> Value:
        was_in_moment, self.in_moment = self.in_moment, True
        try:
            values = [self.value(each, bound) for each in expr.args]
        finally:
            self.in_moment = was_in_moment
        if self.scope.problem and self.stance.valued:
            value = self.scope.problem.uncertainty(expr.op, values, self)
            if value is not None:
                return value
        if expr.op not in MOMENTS:
            known = self._known(show(expr))
            ends = (Name(f"{show(expr)} {end}") for end in ("from", "to"))
            return self._stated(known) if known else Matrix([[self._free(e, False) for e in ends]])
        return self._moments.of(expr.op, values)

    def _statistic(self, symbol: Name) -> Value:
        """A variable's mean or variance, or the covariance of two."""
        if symbol not in self._memo:
            was_in_moment, self.in_moment = self.in_moment, False
            try:
                self._memo[symbol] = self._stated_statistic(symbol)
            finally:
                self.in_moment = was_in_moment
        return self._memo[symbol]

    def _stated_statistic(self, symbol: Name) -> Value:
        if known := self._known(symbol):
            return self._stated(known)
        found = self.scope.formula_for(symbol)
        if found and (value := self._expand(*found, ())) is not None:
            return value
        first, *others = variables_of(symbol)
        if (
            others
            and self.stance.independent
            and (self.stance.apart or not conventions.share_a_fit(first, others[0]))
        ):
            return ZERO
        if (
            self.stance.usual
            and not others
            and (usual := conventions.usual_statistic(symbol, first))
        ):
            return self.value(usual)
        return self._free(symbol, False)


def applied(name: Name, arguments: tuple[Value, ...]) -> Name:
    """The symbol for an undefined function's value at these arguments."""
    return name._replace(sub=(*name.sub, *(f"({scalar(each)})" for each in arguments)))


def _is_random(value: Value) -> bool:
    return isinstance(value.rows[0][0] if isinstance(value, Matrix) else value, Random)
