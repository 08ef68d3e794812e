"""Gather a page's tokens into statements: chains of sides joined by relations."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from derive.checking.reading.lexer import Lexer, Token
from derive.checking.reading.parser import parse
from derive.checking.reading.passages import Page, Passage, formula_page, read_page
from derive.checking.reading.scanner import expanded, scan, uncluttered, writes_decimal_commas
from derive.checking.reading.spelling import UNITS
from derive.checking.reading.syntax import Expr, Unreadable
from derive.checking.reading.words import (
    CLOSERS,
    ENDS_OPERAND,
    OPENERS,
    OPERATORS,
    STARTS_OPERAND,
    Words,
)


@dataclass(slots=True)
class Side:
    """`relation` joins it to the side before. It has `readings`, or else an `error`.

    A `partial` side touches words that may belong to it, as in "half of 6 + 2 = 5".
    """

    relation: str
    offset: int
    readings: tuple[Expr, ...] = ()
    error: Unreadable | None = None
    partial: bool = False


@dataclass(slots=True)
class Statement:
    """`before` is the text since the last statement, and `after` the rest of its last line."""

    sides: list[Side]
    before: str
    after: str
    topic: int


@dataclass(slots=True)
class _Run:
    """Maths with nothing else in it; `lead` and `tail` are the tokens on either side."""

    tokens: list[Token]
    starts_row: bool
    lead: list[Token] = field(default_factory=list)
    tail: Token | None = None
    column: int = 0
    is_cut: bool = False


_MOST_BEFORE, _MOST_AFTER = 3000, 200
_ROW_ENDS = frozenset({"NEWLINE", "ROW"})
_SEPARATORS = frozenset({"COMMA", "SEMICOLON"})
_BREAKS = frozenset({"PROSE", "COLON", "STOP", "IMPLIES", "EDGE", "GAP", "COLUMN"})
_JOINS = OPERATORS | {"RELATION"}
_ASIDE = re.compile(r"\b(since|because|by|using|as|where|with|for|if|recall|from)\b|\(")
_OF_A_NAME = re.compile(
    r"\b(se|sd|error|variance|var|mean|sums?|squares?|root|average|total|deviation|interval|ci"
    r"|coefficient|derivative|half|twice|log|\d+%)( (of|for|in|the))*$|\b(times|plus|minus|over)$"
)
_OF_A_NUMBER = re.compile(
    r"\b((root|square|half|third|quarter|mean|average|log|\d+%) of|times|plus|minus|over|root"
    r"|twice|(divided|multiplied) by|squared|negative)$"
)
_SCALES = re.compile(r"[mb]illion|thousand|squared|cubed|percent|times|over|divided|plus|minus")


def read_statements(text: str, labels: Collection[str] = ()) -> list[Statement]:
    page = read_page(text)
    statements: list[Statement] = []
    chains: dict[int, Statement] = {}  # in each column, the one that a row may continue
    done = 0
    for run in _runs(_joined(Words().resolve(list(_tokens(page, labels))))):
        sides = _sides(run)
        if not sides:
            continue
        start, end = run.tokens[0].offset, run.tokens[-1].offset
        topic = bisect_right(page.headings, start)
        after = page.text[end : end + _MOST_AFTER].partition("\n")[0]
        chain = chains.get(run.column)
        if sides[0].relation and run.starts_row and chain and chain.topic == topic:
            chain.sides += sides
            chain.after, done = after, end + 1
        elif len(sides) > 1 or (not sides[0].relation and _may_head_rows(run)):
            sides[0].relation = ""
            before = page.text[max(done, start - _MOST_BEFORE) : start]
            statements.append(Statement(sides, before, after, topic))
            if chain is None or not _is_aside(before):
                chains[run.column] = statements[-1]
            done = end + 1 if len(sides) > 1 else done
    return [each for each in statements if len(each.sides) > 1]


def _may_head_rows(run: _Run) -> bool:
    """Whether a formula with no relation may be the first side of the rows below it."""
    return run.starts_row and (run.tail is None or run.tail.kind != "PROSE")


def _is_aside(before: str) -> bool:
    return "\n" not in before and "\\\\" not in before and bool(_ASIDE.search(before))


def read_formula(text: str) -> list[Token]:
    """The tokens of a typed answer, which is maths from end to end."""
    tokens = Words().resolve(list(_tokens(formula_page(text), ())))
    return [token for token in tokens if token.kind not in ("EDGE", "NEWLINE")]


def _tokens(page: Page, labels: Collection[str]) -> Iterator[Token]:
    decimal_comma = writes_decimal_commas(page.text)
    for passage in page.passages:
        is_latex = passage.kind != "plain"
        pieces = scan(page.text, passage.start, passage.end, decimal_comma)
        pieces = uncluttered(expanded(pieces, page.macros) if is_latex else pieces, is_latex)
        tokens = Lexer(pieces, is_latex, labels, decimal_comma).run()
        yield from _without_soft_newlines(tokens, passage) if is_latex else tokens
        yield Token("ROW" if passage.kind == "display" else "EDGE", "edge", passage.end)


def _without_soft_newlines(tokens: list[Token], passage: Passage) -> Iterator[Token]:
    """TeX ignores a line's end. We keep it only between two whole equations."""
    lines: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind == "NEWLINE":
            lines.append([token])
        else:
            lines[-1].append(token)
    if passage.kind == "display":
        yield Token("ROW", "edge", passage.start)
    last, related = "", False
    for line in lines:
        kinds = [token.kind for token in line if token.kind != "NEWLINE"]
        starts_anew = "RELATION" in kinds and kinds[0] in STARTS_OPERAND | {"WORD"}
        is_hard = related and last in ENDS_OPERAND and starts_anew
        yield from (token for token in line if is_hard or token.kind != "NEWLINE")
        if kinds:
            last, related = kinds[-1], related or "RELATION" in kinds


def _joined(tokens: list[Token]) -> Iterator[Token]:
    """The tokens without the row ends and spaces that fall inside one formula."""
    pending: list[Token] = []
    last, depth = Token("EDGE", "", 0), 0
    for position, token in enumerate(tokens):
        if token.kind in _ROW_ENDS or token.kind in ("EDGE", "GAP"):
            pending.append(token)
            continue
        if _is_inner_unit(tokens, position):
            continue
        if pending and _runs_on(last, pending, tokens[position : position + 200], depth):
            if last.kind == token.kind and last.kind in _JOINS:  # an operator repeated at a break
                pending, last = [], token
                continue
        elif pending:
            yield from pending
            depth = 0
        depth = max(0, depth + (token.kind in OPENERS) - (token.kind in CLOSERS))
        depth = 0 if token.kind == "PROSE" else depth
        pending, last = [], token
        yield token
    yield from pending


def _is_inner_unit(tokens: list[Token], position: int) -> bool:
    """The first cm of 12 cm + 3 cm."""
    token = tokens[position]
    if token.kind != "PROSE" or not 0 < position < len(tokens) - 1:
        return False
    after = tokens[position + 1].kind
    return token.value in UNITS and tokens[position - 1].kind == "NUMBER" and after in OPERATORS


def _runs_on(last: Token, pending: list[Token], coming: list[Token], depth: int) -> bool:
    token = coming[0]
    newlines = sum(each.kind == "NEWLINE" for each in pending)
    if last.kind in _BREAKS or token.kind in _BREAKS or newlines > 1:
        return False
    if "CARET" in (last.kind, token.kind):
        return False
    rows = [each for each in pending if each.kind in _ROW_ENDS]
    if not rows:
        if any(each.kind == "EDGE" for each in pending):
            return "RELATION" in (last.kind, token.kind)
        return depth > 0 or last.kind in _JOINS or token.kind in _JOINS
    row = _first_row(coming)
    if last.kind in _JOINS or (depth and (last.kind in _SEPARATORS or not newlines)):
        return True
    if depth and token.kind in CLOSERS:
        return True
    if token.kind not in OPERATORS or last.kind not in ENDS_OPERAND:
        return False
    if token.kind == "MINUS":
        is_indented = token.gap > 1 if newlines else all(each.value != "edge" for each in rows)
        return is_indented and ("RELATION" not in row or (bool(newlines) and coming[1].gap > 0))
    return True


def _first_row(tokens: list[Token]) -> list[str]:
    kinds = []
    for token in tokens:
        if token.kind in _ROW_ENDS:
            break
        kinds.append(token.kind)
    return kinds


def _runs(tokens: Iterator[Token]) -> Iterator[_Run]:
    run, lead = _Run([], starts_row=True), list[Token]()
    depth = column = 0
    for token in tokens:
        if depth and not token.upright and token.kind in ("IMPLIES", "COLON"):
            token = token._replace(kind="UNKNOWN")
        is_break = token.kind in _BREAKS or token.kind in _ROW_ENDS
        if not is_break and not (token.kind in _SEPARATORS and not depth):
            if run.tokens and not depth and _stands_apart(run.tokens, token):
                yield from _trimmed(run)
                run = _Run([], starts_row=False)
            if not run.tokens:
                run.lead, lead = lead, []
            depth = max(0, depth + (token.kind in OPENERS) - (token.kind in CLOSERS))
            run.tokens.append(token)
            continue
        is_quiet = token.kind in ("EDGE", "GAP", "IMPLIES") or str(token.value).lower() in _QUIET
        column = 0 if token.kind in _ROW_ENDS else column + (token.kind == "COLUMN")
        is_start = token.kind in _ROW_ENDS or token.kind == "COLUMN"
        starts_row = is_start or (run.starts_row and not run.tokens and is_quiet)
        run.tail = token
        yield from _trimmed(run)
        lead = [*lead[-3:], token] if token.kind in ("PROSE", "EDGE") else [token]
        run, depth = _Run([], starts_row, column=column), 0


_QUIET = frozenset({"so", "which", "and", "then", "this", "is"})


def _stands_apart(tokens: list[Token], token: Token) -> bool:
    """Whether a wide space, or a second number, starts something new in plain text."""
    last = tokens[-1]
    if last.kind not in ENDS_OPERAND or token.kind not in STARTS_OPERAND or not token.upright:
        return False
    if token.roman:
        return False
    return token.gap > 1 and any(each.kind == "RELATION" for each in tokens[-100:])


def _trimmed(run: _Run) -> Iterator[_Run]:
    """The run without the brackets and dashes of the prose around it."""
    tokens = run.tokens
    openers: list[int] = []
    for position, token in enumerate(tokens):
        if token.kind in OPENERS:
            openers.append(position)
        elif token.kind in CLOSERS and openers:
            start = openers.pop()
            if not openers and _is_remark(tokens, start, position):
                yield from _split(run, start, position)
                return
        elif token.kind in CLOSERS and run.lead and run.lead[-1].kind not in _ROW_ENDS:
            if position in (0, len(tokens) - 1) or tokens[position + 1].kind == "RELATION":
                yield _Run(tokens[:position], run.starts_row, run.lead)
                yield _Run(tokens[position + 1 :], False)
                return
    is_cut_by_prose = run.tail is not None and run.tail.kind not in _ROW_ENDS
    if (
        openers
        and is_cut_by_prose
        and (tokens[openers[0]].gap or openers[0] in (0, len(tokens) - 1))
    ):
        yield from _split(run, openers[0], len(tokens))
        return
    while tokens and tokens[-1].kind in ("MINUS", "DOTS", "BANG", "PRIME") and _is_punctuation(run):
        tokens.pop()
    if tokens:
        yield run


def _is_punctuation(run: _Run) -> bool:
    last = run.tokens[-1]
    if last.kind == "MINUS":
        return run.tail is not None and run.tail.kind == "PROSE"
    return last.upright and len(run.tokens) > 1 and run.tokens[-2].kind == "NUMBER"


def _is_remark(tokens: list[Token], start: int, end: int) -> bool:
    """Whether the brackets hold a statement of their own, such as (n = 12)."""
    is_apart = not start or (tokens[start - 1].kind in ENDS_OPERAND and tokens[start].gap > 0)
    is_whole = end == len(tokens) - 1 or not start
    return is_apart and is_whole and any(each.kind == "RELATION" for each in tokens[start:end])


def _split(run: _Run, start: int, end: int) -> Iterator[_Run]:
    inner = run.tokens[start + 1 : end]
    if start:
        is_cut = end == len(run.tokens) and bool(inner) and not run.tokens[start].upright
        yield _Run(run.tokens[:start], run.starts_row, run.lead, is_cut=is_cut)
    if sum(token.kind in OPENERS for token in inner) < 50:
        stop = Token("STOP", "", run.tokens[start].offset)
        yield from _runs(iter([stop, *inner, stop]))
    if run.tokens[end + 1 :]:
        yield _Run(run.tokens[end + 1 :], False)


def _sides(run: _Run) -> list[Side]:
    """The run cut at its relations. The first side has a relation if the run starts with one."""
    parts: list[tuple[Token | None, list[Token]]] = [(None, [])]
    depth = 0
    for token in run.tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if token.kind == "RELATION" and (depth <= 0 or not _closes(run.tokens)):
            parts.append((token, []))
        else:
            parts[-1][1].append(token)
    if len(parts) == 1 and not run.starts_row:
        return []
    if len(parts) > 2 and len(parts[1][1]) == 1 and re.search(r"\b(at|when)$", _lead_words(run)):
        parts = [(None, []), *parts[2:]]  # "the gap at x = 4 = 6.3 - 2.8"
    sides = [_side(relation, tokens) for relation, tokens in parts if _has_maths(tokens)]
    if len(parts) > 1 and parts[0][1]:
        if _is_label(run, parts[0][1]):
            sides = sides[1:]
            for side in sides[:1]:
                side.relation = ""
            run.starts_row = False
        else:
            sides[0].partial = _is_cut_short(run, parts[0][1])
    is_scaled = run.tail and run.tail.kind == "PROSE" and _SCALES.fullmatch(run.tail.value)
    if sides and (is_scaled or run.is_cut):
        sides[-1].partial = True
    return sides


def _has_maths(tokens: list[Token]) -> bool:
    return any(token.kind != "DOTS" for token in tokens)


def _closes(tokens: list[Token]) -> bool:
    return not sum((token.kind in OPENERS) - (token.kind in CLOSERS) for token in tokens)


def _side(relation: Token | None, tokens: list[Token]) -> Side:
    side = Side(relation.value if relation else "", tokens[0].offset)
    try:
        side.readings = parse(tokens)
    except Unreadable as error:
        side.error = error
    return side


def _lead_words(run: _Run) -> str:
    if not run.lead or run.lead[-1].kind != "PROSE":
        return ""
    return " ".join(token.value.lower() for token in run.lead if token.kind == "PROSE")


def _is_label(run: _Run, first: list[Token]) -> bool:
    """Whether the first side only ends a phrase, as in "the SE of b = 0.3" or "fit at 5 = 27"."""
    words = _lead_words(run)
    if len(first) > 1 or not words:
        return False
    if first[0].kind == "NUMBER":
        return bool(re.search(r"\b(at|of|for|in|fit|mean|slope|intercept)$", words))
    return (
        first[0].kind == "NAME" and len(first[0].value.base) == 1 and bool(_OF_A_NAME.search(words))
    )


def _is_cut_short(run: _Run, first: list[Token]) -> bool:
    words = _lead_words(run)
    if run.lead and run.lead[-1].kind == "COLON" and len(first) == 1 and not first[0].gap:
        return first[0].kind == "NUMBER"  # the 4 of the ratio 3:4
    if words and first[0].kind in OPERATORS and len(first) > 1 and first[1].gap:
        return True
    has_names = any(token.kind in ("NAME", "FUNCTION") for token in first)
    return bool(
        (_OF_A_NAME if has_names and first[0].kind != "FUNCTION" else _OF_A_NUMBER).search(words)
    )
