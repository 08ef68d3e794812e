"""What a finished chain leaves behind for the lines below it."""

from fractions import Fraction

from derive.algebra.numbers import decimals
from derive.checking.evaluating.numerals import numerals
from derive.checking.evaluating.profiles import Profiler
from derive.checking.evaluating.rounding import sources_of
from derive.checking.evaluating.scope import Equation, Formula, Known, Scope, Source, X
from derive.checking.evaluating.stances import Mode, Stance
from derive.checking.evaluating.values import Undecidable, close, entries
from derive.checking.evaluating.world import World
from derive.checking.judging.chains import Chain
from derive.checking.judging.findings import Verdict
from derive.checking.judging.subjects import Subject, subject_of
from derive.checking.reading.display import show
from derive.checking.reading.syntax import Expr, Name, Number, contains, is_op, is_zero, names_in

_SOURCES_KEPT = 3
_OWN = Stance(mode=Mode.OWN)


def remember(chain: Chain) -> None:
    if not chain.findings or any(contains(side, "dots") for side in chain.sides):
        return
    chain.scope.has_errors |= chain.astray
    for keep in (_keep_numbers, _pin if chain.meanings else _keep_head, _keep_premises):
        try:
            keep(chain)
        except Undecidable:
            continue


def _keep_head(chain: Chain) -> None:
    scope, head, last, first = chain.scope, chain.head, chain.sides[-1], chain.findings[0]
    subject = subject_of(head, World(scope))
    is_centred = isinstance(head, Name) and head.accent == "bar" and is_zero(last)
    if subject and not is_centred and not subject.recurs_in(head, chain.sides[1]):
        if not (chain.cues.is_hypothetical and is_zero(last)):
            _define(chain, subject)
    elif is_op(head, "derivative"):
        before_zero = chain.sides[-1 - (is_zero(last) and len(chain.sides) > 2)]
        scope.derivatives.append(Equation(head, before_zero, chain.astray))
        return
    elif first.assumed or first.is_step:
        scope.note_equation(Equation(head, last, chain.astray))
    if (
        is_op(head, "sum")
        and chain.fresh.is_closed(last)
        and not is_zero(last)
        and not scope.problem
    ):
        scope.has_totals = True
        _keep_value(chain, Subject(show(head)))
    if not isinstance(head, Name) and names_in(head) and not (subject and first.assumed):
        scope.results.append(Equation(head, last, chain.astray))


def _keep_premises(chain: Chain) -> None:
    """Names that are defined in passing, and formulas that are set to zero."""
    links = zip(chain.sides, chain.sides[1:], chain.findings, strict=False)
    for position, (left, right, finding) in enumerate(links):
        if not finding.assumed or not (position or chain.meanings):
            continue
        if is_zero(right) or chain.meanings:
            chain.scope.note_equation(Equation(left, right, chain.astray))
            continue
        for side, body in ((right, left), (left, right)):
            subject = subject_of(side, World(chain.scope))
            key = subject.key if subject else None
            if not (subject and isinstance(key, Name)) or chain.scope.is_defined(key):
                continue
            if names_in(body) and not subject.recurs_in(side, body):
                solved = subject.solved(body)
                chain.scope.define(Formula(key, subject.parameters, solved, solved))
                break


# Names


def _define(chain: Chain, subject: Subject) -> None:
    last, key = chain.sides[-1], subject.key
    bodies = [side for side in chain.sides[1:] if names_in(side) or subject.is_pattern]
    has_value = chain.fresh.is_closed(last) and X not in names_in(last) and not subject.is_pattern
    line = chain.scope.formula_for(key) if isinstance(key, Name) else None
    if line and X in names_in(line[0].own) and not chain.findings[0].assumed:
        return  # one point of a line: x will change
    known = _known(chain, subject) if has_value else None
    if known and _disputes_a_variance(chain, key):
        known.age = chain.scope.values[key].age  # either may be meant, so this one only confirms
    elif isinstance(key, Name) and bodies and _is_news(chain, key):
        own = subject.solved(bodies[-1])
        true: Expr | None = own
        if chain.astray:
            has_origin = chain.origin is not None and chain.origin is not chain.head
            true = subject.solved(chain.origin) if has_origin and chain.origin else None
        chain.scope.define(Formula(key, subject.parameters, true, own))
    if known:
        _store(chain.scope, key, known)


def _disputes_a_variance(chain: Chain, key: Name | str) -> bool:
    """Whether a standard error is at odds with a value that this example has given."""
    older = chain.scope.values.get(key)
    is_current = older is not None and not chain.scope.is_stale(key, older)
    return is_op(chain.head, "SE") and chain.findings[0].assumed and is_current


def _is_news(chain: Chain, key: Name) -> bool:
    """A definition stands when a later line only restates it."""
    first = chain.findings[0]
    is_restated = first.verdict is Verdict.OK and not first.assumed and not chain.astray
    return not (is_restated and chain.scope.formula_for(key))


def _known(chain: Chain, subject: Subject) -> Known:
    fresh, last = chain.fresh, subject.solved(chain.sides[-1])
    candidates = [side for side in (chain.origin, *chain.sides[1:]) if side]
    true = fresh.at(subject.solved(next(filter(fresh.is_closed, candidates)))).value
    own, honest = (fresh.but(mode=mode).at(last).value for mode in (Mode.OWN, Mode.ROUNDED))
    return Known(true, own, chain.astray or entries(own) != entries(honest), last, chain.scope.age)


def _keep_value(chain: Chain, subject: Subject) -> None:
    _store(chain.scope, subject.key, _known(chain, subject))


def _store(scope: Scope, key: Name | str, known: Known) -> None:
    """A name that takes a new value starts a new example: what is as old may be out of date."""
    older = scope.values.get(key)
    may_be_new = key != X and not scope.problem and not known.astray
    if older and may_be_new and not older.astray and entries(older.true) != entries(known.true):
        scope.values_start = max(scope.values_start, older.age + 1)
    scope.values[key] = known


def _pin(chain: Chain) -> None:
    """Let the problem's quantities take the writer's values."""
    problem, last = chain.scope.problem, chain.sides[-1]
    assert problem is not None
    profiler = Profiler(chain.fresh, [last])
    if chain.findings[0].assumed or set(profiler.symbols) - problem.variables:
        return
    if profiler.is_polynomial:
        terms = chain.meanings[0].terms
        is_one_group_of_all = len(terms) > 2 and len(profiler.symbols) < 2
        for term, value in zip(profiler.terms, profiler.profile(last, _OWN, {}), strict=True):
            if term in terms and not is_one_group_of_all:
                problem.pin(terms[term], value, chain.astray)
    elif profiler.is_closed and (chain.astray or not names_in(last)):
        if chain.astray and not chain.fresh.is_closed(chain.head):
            return
        typed = profiler.profile(last, _OWN, {})
        values = [meaning.quantities[0].value for meaning in chain.meanings]
        meant = min(values, key=lambda value: abs(value - typed[0]))
        for meaning, value in zip(chain.meanings, values, strict=True):
            for pair in zip(meaning.quantities, typed, strict=False) if value == meant else ():
                problem.pin(*pair, chain.astray)


# Numbers


def _keep_numbers(chain: Chain) -> None:
    """Note what each typed result stands for, since later lines copy it as a bare number."""
    for before, side in zip(chain.sides, chain.sides[1:], strict=False):
        is_result = side is chain.sides[-1] or is_op(side, "pm")
        if is_result and any(numerals(side)) and not contains(side, "sum", "derivative"):
            _keep_numbers_of(chain, before, side)


def _keep_numbers_of(chain: Chain, before: Expr, side: Expr) -> None:
    def is_comparable(earlier: Expr | None) -> bool:
        if earlier is None or not chain.fresh.can_value(earlier):
            return False
        return chain.fresh.symbols(earlier) <= chain.fresh.symbols(side)

    origin = next(filter(is_comparable, [chain.origin, *chain.sides]), None) or side
    before = before if is_comparable(before) else origin
    profiler = Profiler(chain.fresh, [origin, before, side], by_margin=is_op(side, "pm"))
    if not (profiler.is_closed or profiler.is_polynomial):
        return
    typed, worked = (profiler.profile(each, _OWN, {}) for each in (side, before))
    stances = [stance for stance in profiler.stances(origin) if stance.mode is Mode.TRUE]
    meanings = [profiler.profile(origin, stance, {}) for stance in stances]
    true = min(meanings, key=lambda profile: abs(profile[0] - typed[0]))
    if len(typed) == len(true) == len(worked):
        for numbers in zip(typed, true, worked, strict=True):
            _keep_number(chain.scope, *numbers, chain.astray)
    if not chain.meanings and profiler.is_closed and not isinstance(origin, Name):
        _keep_unrounded(chain.scope, origin, profiler, typed)


def _keep_unrounded(scope: Scope, working: Expr, profiler: Profiler, typed: list[Fraction]) -> None:
    """Working that starts from rounded numbers only comes near the value that it stands for."""
    found = [(each, value) for each, value in numerals(working) if isinstance(each, Number)]
    is_rounded = any(each.places and value not in scope.exact for each, value in found)
    has_own_names = any(name in scope.values for name in names_in(working))
    if profiler.trial.at(working).world.is_tabled or (
        scope.problem and (is_rounded or has_own_names)
    ):
        scope.approximate.update(map(abs, typed))
    edits: dict[Expr, Fraction] = {}
    for each, value in found:
        meant = [one.value for one in sources_of(each, value, scope)]
        # A number with more digits lists the shorter one that it was first typed as.
        if meant := [one for one in meant if one not in scope.sources] or meant:
            edits[each] = meant[0]
    unrounded = profiler.profile(working, Stance(), edits) if edits else typed
    for own, true in zip(typed, unrounded, strict=False):
        if own * true > 0 and not close(own, true) and abs(own - true) * 20 < abs(true):
            scope.sources.setdefault(abs(own), []).append(Source(abs(true), False))


def _keep_number(
    scope: Scope, typed: Fraction, true: Fraction, worked: Fraction, astray: bool
) -> None:
    size, sign = abs(typed), -1 if typed < 0 else 1
    if close(typed, true):
        scope.exact.add(size)
        return
    sources = [Source(true * sign, astray)]
    places = decimals(size, 12)
    if places and worked not in (typed, true) and abs(worked - typed) * 2 * 10**places <= 1:
        sources.append(Source(worked * sign, False))
    older = [each for each in scope.sources.get(size, ()) if each not in sources]
    scope.sources[size] = [*sources, *older][:_SOURCES_KEPT]
