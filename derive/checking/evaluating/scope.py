"""What the page has established so far."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from derive.checking.evaluating.values import Exhausted, Value
from derive.checking.reading.display import show
from derive.checking.reading.syntax import (
    DOT,
    INDEX_LETTERS,
    MOMENTS,
    Expr,
    Name,
    Node,
    Number,
    is_op,
    names_in,
    operands,
    unsigned,
    walk,
)

if TYPE_CHECKING:
    from derive.checking.problems.glossary import Glossary

# The operations that one side may cost: about half a second.
MOST_EFFORT = 60_000
_EQUATIONS_KEPT = 8
X = Name("x")

# A name's subscripts as they were summed: each index letter with its upper limit, if it has one.
Shape: TypeAlias = tuple[tuple[str, Expr | None], ...]


@dataclass(slots=True, eq=False)
class Formula:
    """A name's definition: `own` as the writer left it, and `true` without their errors."""

    head: Name
    parameters: tuple[Name, ...]
    true: Expr | None
    own: Expr
    age: int = 0


@dataclass(slots=True)
class Known:
    """A value that the writer has stated. `own` is as typed; `astray` if that is not `true`."""

    true: Value
    own: Value
    astray: bool
    written: Expr
    age: int = 0


class Source(NamedTuple):
    """What a typed number stood for: a value before its rounding, or the value it should be."""

    value: Fraction
    corrects: bool


class Equation(NamedTuple):
    left: Expr
    right: Expr
    astray: bool = False


def family(name: Name) -> Name:
    """The name with one letter for every index, so that x_i and x_j are one."""
    if not name.sub:
        return name
    return name._replace(sub=tuple("i" if each in INDEX_LETTERS else each for each in name.sub))


@dataclass
class Scope:
    """`age` counts statements. What is older than `topic_start` may confirm, but not convict."""

    problem: "Glossary | None" = None
    age: int = 0
    topic_start: int = 0
    values_start: int = 0
    values: dict[Name | str, Known] = field(default_factory=dict)
    formulas: dict[tuple[str, str, str], deque[Formula]] = field(default_factory=dict)
    equations: deque[Equation] = field(default_factory=lambda: deque(maxlen=_EQUATIONS_KEPT))
    sources: dict[Fraction, list[Source]] = field(default_factory=dict)
    exact: set[Fraction] = field(default_factory=set)
    shapes: dict[str, deque[Shape]] = field(default_factory=dict)
    limits: dict[str, Expr] = field(default_factory=dict)
    sizes: set[tuple[str, int]] = field(default_factory=lambda: {("n", 0)})
    transposed: set[Name] = field(default_factory=set)
    outcomes: dict[object, Any] = field(default_factory=dict)
    random: set[Name] = field(default_factory=set)
    fixed: set[Name] = field(default_factory=set)
    assumes_independence: bool | None = None
    independence_age: int = 0
    has_errors: bool = False
    last_equation: int = 0
    assumes_balance: bool = False
    uses_matrices: bool = False
    runs_indices: bool = True
    results: deque[Equation] = field(default_factory=lambda: deque(maxlen=_EQUATIONS_KEPT))
    derivatives: deque[Equation] = field(default_factory=lambda: deque(maxlen=4))
    has_special_matrices: bool = False
    has_indicators: bool = False
    doubtful: set[Name] = field(default_factory=set)
    has_two_groups: bool = False
    approximate: set[Fraction] = field(default_factory=set)
    has_blocks: bool = False
    has_totals: bool = False
    effort: int = MOST_EFFORT
    _letters: dict[Expr, frozenset[str | Name]] = field(default_factory=dict)

    def start_side(self) -> None:
        self.effort = MOST_EFFORT
        self.outcomes.clear()

    def spend(self, effort: int) -> None:
        self.effort -= effort
        if self.effort < 0:
            raise Exhausted("it takes too long to check")

    def letters_in(self, total: Node) -> frozenset[str | Name]:
        """What a sum's value may depend on, among the indices and parameters round it."""
        if total not in self._letters:
            names = names_in(total)
            letters = {part for name in names for part in (name.base, *name.sub)}
            self._letters[total] = frozenset(letters - {show(total.args[0])}) | frozenset(names)
        return self._letters[total]

    def is_size(self, name: Name) -> bool:
        """Whether the name limits a sum, and so must be a small whole number."""
        return (name.base, len(name.sub)) in self.sizes and not name.accent and DOT not in name.sub

    def start_topic(self) -> None:
        if self.problem:
            return
        self.topic_start = self.values_start = self.age
        self.equations.clear()
        self.results.clear()
        self.sources.clear()
        self.exact.clear()
        self.random.clear()
        self.uses_matrices = self.assumes_balance = False

    def is_stale(self, key: Name | str, known: Known) -> bool:
        """x is set again and again, often in words alone, so its value soon goes out of date."""
        return known.age < (self.age - 1 if key == X else self.values_start)

    def has_lapsed(self, formula: Formula) -> bool:
        """A general definition outlives its section. One with an example's numbers does not."""
        return formula.age < self.topic_start and any(
            isinstance(each, Number) and each.value not in (0, 1, 2) for each in walk(formula.own)
        )

    def define(self, formula: Formula) -> None:
        formula.age = self.age
        head = formula.head
        listed = self.formulas.setdefault((head.base, head.accent, head.mark), deque(maxlen=12))
        for older in [each for each in listed if each.head == head]:
            listed.remove(older)
        listed.appendleft(formula)
        self.values.pop(head, None)
        for name in names_in(formula.own):  # a = b + c, then b = a - c: the first steps aside
            other, _ = self.formula_for(name) or (None, None)
            if other and other.head == name != head and head in names_in(other.own):
                self.formulas[name.base, name.accent, name.mark].remove(other)
                self.equations.append(Equation(name, other.own))

    def note_equation(self, equation: Equation) -> None:
        if names_in(equation.left) or names_in(equation.right):
            self.equations.append(equation)
            self.last_equation = self.age

    def is_defined(self, name: Name) -> bool:
        return name in self.values or self.formula_for(name) is not None

    def formula_for(self, name: Name) -> tuple[Formula, dict[str, str]] | None:
        """The newest definition that covers the name, with what its index letters stand for."""
        listed = self.formulas.get((name.base, name.accent, name.mark), ())
        if own := next((formula for formula in listed if formula.head == name), None):
            return own, {part: part for part in name.sub if part in INDEX_LETTERS}
        if name.base in ("β", "γ") and name.sub in [("0",), ("1",)] and not self.runs_indices:
            return None  # β_k stands for neither the intercept nor the slope
        for formula in listed:
            if len(formula.head.sub) == len(name.sub):
                pairs = list(zip(formula.head.sub, name.sub, strict=True))
                bound = {own: part for own, part in pairs if own in INDEX_LETTERS}
                if all(bound.get(own, own) == part for own, part in pairs):
                    return formula, bound
        return None

    def note_roles(self, sides: Iterable[Expr]) -> None:
        """What stands alone in Var, Cov or E is random; what stands outside them all is fixed."""
        self.fixed = set()
        for side in sides:
            for name, is_inside, is_alone in _roles(side, False):
                if is_alone and (name.accent or name.base not in "abcμ" or is_inside != "E"):
                    self.random.add(family(name))
                elif not is_inside:
                    self.fixed.add(family(name))

    def is_random(self, name: Name) -> bool:
        key = family(name)
        if key in self.random or Name(name.base, name.accent) in self.random:
            return True
        if key in self.fixed:
            return False
        if name.base in "XAC" and self.uses_matrices:
            return False
        is_capital = name.base.isupper() and len(name.base) == 1 and name.base not in "SKNIΣ"
        return (
            name.accent in ("hat", "tilde")
            or name.base in "yεe"
            or (is_capital and not self.uses_matrices)
        )


def _roles(expr: Expr, inside: str | bool) -> Iterator[tuple[Name, str | bool, bool]]:
    if isinstance(expr, Name):
        yield expr, inside, False
    elif isinstance(expr, Node):
        for operand in expr.args:
            if expr.op not in MOMENTS:
                yield from _roles(operand, inside)
                continue
            core = unsigned(operand)[1]
            core = operands(core)[0] if is_op(core, "call", "given") else core
            if isinstance(core, Name):
                yield core, expr.op, True
            else:
                yield from _roles(operand, expr.op)
