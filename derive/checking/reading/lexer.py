"""From pieces to tokens: one stream, whether the writer used LaTeX, ASCII or Unicode."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any, NamedTuple

from derive.checking.reading import spelling
from derive.checking.reading.passages import COMPUTED
from derive.checking.reading.scanner import Piece, group_end, inside, scan
from derive.checking.reading.syntax import DOT, INDEX_LETTERS, ONES, Name, Number

_MOST_DIGITS = 60
_DEEPEST = 30


class Token(NamedTuple):
    """A WORD is a run of letters that may yet be a name, a product or prose.

    `upright` is set on what was not typed as marked maths, and so may be prose. A `roman`
    word was set upright inside maths, and so is no product.
    """

    kind: str
    value: Any
    offset: int
    gap: int = 0
    upright: bool = False
    roman: bool = False


_LONG_GREEK = "alpha|beta|gamma|sigma|theta|epsilon|[Dd]elta"
_UNIT = re.compile(rf"({_LONG_GREEK}|mu(?=hat)|S{{1,2}}_?[xyXY]{{2}}|[A-Za-z])(hat|bar|tilde)?")
_ENGLISH = re.compile(r"[TtWwCc]hat|.*what|.*bar[a-z]")
_ACCENT_WORD = re.compile(r"(hat|bar|tilde)([A-Z]*)")
_CROSS_PRODUCT = re.compile(r"(S[SP]?|s)([xy]{2}|[XY]{2})")
_TRANSPOSES = {"T", r"\top", r"\intercal", r"\prime", "⊤", "'", "′"}
_STARS = {"*", "∗", r"\ast", r"\star", "⋆"}
_DOTS = {".", "·", "•", r"\cdot", r"\bullet"}
_CONTRACTIONS = {"s", "t", "ll", "ve", "re", "d", "m"}


def read_digits(text: str, decimal_comma: bool = False) -> Number | None:
    point = "." if decimal_comma or not re.search(r"\{,\}\d{3}(?!\d)|\d,", text) else ""
    plain = re.sub(r"\{,\}|,", point, re.sub(r"\\,|\s", "", text)).replace("−", "-")
    digits, _, exponent = plain.lower().partition("e")
    if len(plain) > _MOST_DIGITS or len(exponent.lstrip("+-")) > 2 or digits.count(".") > 1:
        return None
    places = len(digits.partition(".")[2]) - int(exponent or 0)
    return Number(Fraction(plain), plain, places if places > 0 else None)


def _is_letters(text: str) -> bool:
    return text.isalpha() and text not in spelling.ACCENTS


class Lexer:
    """`labels` are the problem's group labels, which may stand in subscripts."""

    def __init__(
        self, pieces: list[Piece], is_latex: bool, labels: Collection[str], decimal_comma: bool
    ) -> None:
        self.pieces = pieces
        self.is_latex = is_latex
        self.labels = labels
        self.decimal_comma = decimal_comma
        self.position = 0
        self.depth = 0
        self.in_matrix = 0
        self.tokens: list[Token] = []

    def run(self) -> list[Token]:
        while self.position < len(self.pieces):
            self.start = self.pieces[self.position]
            self.position += 1
            self._read(self.start.text)
        return self.tokens

    def _read(self, text: str) -> None:
        if text[0] in "0123456789" or (text[0] == "." and text[1:2].isdigit()):
            self._number(text)
        elif self._starts_sum(text):
            self._sum()
        elif text in spelling.LETTERS or _is_letters(text):
            self._letters(spelling.LETTERS.get(text, text), not self.is_latex)
        elif text in spelling.ACCENTS and text[0] == "\\":
            self._accented(spelling.ACCENTS[text], self._argument())
        elif text in spelling.TEXT:
            self._text()
        elif text in (r"\begin", r"\end"):
            self._environment(text == r"\begin")
        elif text in (r"\sqrt", "√"):
            self._root()
        elif text == "^":
            self._exponent()
        elif text == COMPUTED:
            self._emit("UNKNOWN", "a value that code fills in")
        elif text.startswith("<-"):  # R's assignment, or an arrow to a remark
            is_remark = not self.tokens or self.tokens[-1].kind not in ("NAME", "WORD")
            self._emit("STOP" if is_remark else "RELATION", "=")
        elif text in spelling.RELATIONS:
            self._emit("RELATION", spelling.RELATIONS[text])
        elif text[0] == "\\" and text[1:].lower() in spelling.FUNCTIONS and text != r"\Pi":
            self._name(Name(text[1:]), upright=False)
        elif text == "\n":
            if not self.in_matrix:
                self._emit("NEWLINE")
        else:
            self._symbol(spelling.SYMBOLS.get(text, "UNKNOWN"), text)

    def _symbol(self, kind: str, text: str) -> None:
        if self.in_matrix:
            kind = {"CELL": "COMMA", "ROW": "SEMICOLON"}.get(kind, kind)
        self._emit(kind, text)
        if kind == "FRAC":
            self._braced(self._argument())
            self._braced(self._argument())

    def _emit(self, kind: str, value: Any = "", upright: bool | None = None) -> None:
        upright = not self.is_latex if upright is None else upright
        self.tokens.append(Token(kind, value, self.start.offset, self.start.gap, upright))
        if self.start.gap:
            self.start = self.start._replace(gap=0)

    def _peek(self, ahead: int = 0, touching: bool = False) -> str:
        position = self.position + ahead
        if position >= len(self.pieces) or (touching and self.pieces[position].gap):
            return ""
        return self.pieces[position].text

    def _take(self, count: int = 1) -> list[Piece]:
        self.position += count
        return self.pieces[self.position - count : self.position]

    def _argument(self, whole: bool = False) -> list[Piece]:
        """A command's argument: a group, a command with its own, or (as in TeX) one character."""
        while self._peek() == "\n" and self.is_latex:
            self.position += 1
        text = self._peek()
        if text == "(" and not self.is_latex:
            end = group_end(self.pieces, self.position, "(", ")")
            return inside(self._take(end - self.position))
        if text in spelling.TEXT or (text in spelling.ACCENTS and text[0] == "\\"):
            return self._take(group_end(self.pieces, self.position + 1) - self.position)
        if len(text) > 1 and text[0].isalnum() and not whole:
            piece = self.pieces[self.position]
            self.pieces[self.position] = Piece(text[1:], piece.offset + 1)
            return [piece._replace(text=text[0])]
        return inside(self._take(group_end(self.pieces, self.position) - self.position))

    def _lexed(self, pieces: list[Piece], is_latex: bool | None = None) -> list[Token]:
        if self.depth > _DEEPEST:
            return [Token("UNKNOWN", "nesting this deep", self.start.offset)]
        is_latex = self.is_latex if is_latex is None else is_latex
        inner = Lexer(pieces, is_latex, self.labels, self.decimal_comma)
        inner.depth = self.depth + 1
        return [token for token in inner.run() if token.kind != "NEWLINE"]

    def _braced(self, pieces: list[Piece]) -> None:
        self._emit("BEGIN", "{")
        self.tokens += self._lexed(pieces)
        self._emit("END", "}")

    def _number(self, text: str) -> None:
        number = read_digits(text, self.decimal_comma)
        if number is None:
            self._emit("UNKNOWN", "a number this long")
            return
        if text in ("0", "1") and self._peek() == "_":  # a vector of ones, or of zeros
            self._take()
            self._subscript()
            self._emit(*(("NAME", ONES) if text == "1" else ("NUMBER", number)))
            return
        if number.places and spelling.SYMBOLS.get(self._peek(touching=True)) == "DOTS":
            self._take()
            number = Number(number.value, number.text + "…", number.places, truncated=True)
        if self._peek() in ("%", r"\%"):
            self._take()
            number = Number(number.value / 100, number.text + "%", (number.places or 0) + 2)
        self._emit("NUMBER", number)

    def _letters(self, run: str, upright: bool) -> None:
        if upright and self._peek(0, True) in ("'", "’") and self._peek(1, True) in _CONTRACTIONS:
            self._take(2)
            self._emit("PROSE", run)
        elif run in spelling.ACCENTS.values() and self._peek(touching=True) == "(":
            self._accented(run, self._argument())
        else:
            *earlier, last = self._spelled(run)
            for name in earlier:
                self._emit("NAME", name, upright)
            self._name(last, upright)

    def _spelled(self, run: str) -> list[Name]:
        """The names in a run of letters such as beta, SxxA or nxbar; else the run as one word."""
        if len(run) == 1:
            return [Name(run)]
        if run == "xi" or run in ("yi", "ei"):
            return [Name(run[0], sub=("i",))]
        if run in spelling.GREEK or run in ("eps", "Beta"):
            return [Name(spelling.GREEK.get(run, "ε" if run == "eps" else "β"))]
        if found := _CROSS_PRODUCT.match(run):
            rest = run[found.end() :]
            if not rest or rest.isupper() or rest in self.labels:
                return [Name(found[1][0], sub=(found[2].lower(), *self._atoms(rest)))]
        units = _UNIT.findall(run)
        singles = sum(len(stem + accent) == 1 for stem, accent in units)
        first, rest = self._unit(*units[0]), run[len("".join(units[0])) :]
        is_long = len(rest) < len(run) - 1
        if self._is_label(rest) and (is_long or (run[0] in "abn" and rest.isupper())):
            return [first._replace(sub=(*first.sub, rest))]
        if singles == len(units) or singles > 2 or _ENGLISH.fullmatch(run):
            return [Name(run)]
        if is_long and rest.isupper() and rest not in "XY":
            return [first._replace(sub=(*first.sub, rest))]
        return [self._unit(*unit) for unit in units]

    def _unit(self, stem: str, accent: str) -> Name:
        return self._spelled(stem)[0]._replace(accent=accent)

    def _is_label(self, text: str) -> bool:
        """Whether it is a group's label, or two of them side by side."""
        labels = self.labels
        return any(text == a or (text.startswith(a) and text[len(a) :] in labels) for a in labels)

    def _accented(self, accent: str, pieces: list[Piece]) -> None:
        inner = self._lexed(pieces)
        is_name = len(inner) == 1 and inner[0].kind in ("NAME", "WORD")
        if is_name and not (accent == "bar" and inner[0].value.base == "xy"):
            self._name(inner[0].value._replace(accent=accent), upright=False, whole=True)
        elif accent != "bar":
            self.tokens += inner
        else:
            average = scan(r"\frac{\sum (#)}{n}", 0, 99)
            average = [each._replace(offset=self.start.offset) for each in average]
            self._braced(
                [part for each in average for part in (pieces if each.text == "#" else [each])]
            )

    def _name(self, name: Name, upright: bool, whole: bool = False) -> None:
        """Emit a name, with the subscripts, accents and stars that follow it."""
        while (longer := self._suffixed(name)) is not None:
            name = longer
        if name.base in ("SS", "SP") and name.sub[:1] in (("xx",), ("xy",), ("yy",)):
            name = name._replace(base="S")
        is_function = name.base.lower() in spelling.FUNCTIONS
        is_name = len(name.base) == 1 or (whole and not is_function)
        self._emit("NAME" if is_name else "WORD", name, upright)

    def _suffixed(self, name: Name) -> Name | None:
        text, touching = self._peek(), self._peek(touching=True)
        if touching in spelling.ACCENTS and touching[0] != "\\":
            return name._replace(accent=spelling.ACCENTS[self._take()[0].text])
        joined = touching in ("_", "-")
        worded = _ACCENT_WORD.fullmatch(self._peek(joined, touching=True))
        if worded and not name.accent and (joined or name.sub):
            self._take(1 + joined)
            return name._replace(accent=worded[1], sub=(*name.sub, *self._atoms(worded[2])))
        if text == "_" and self._peek(1) and (self.is_latex or (touching and self._peek(1, True))):
            self._take()
            return name._replace(sub=(*name.sub, *self._subscript()))
        if touching.isdecimal() and len(touching) < 3 and name.base not in spelling.PREFIXES:
            return name._replace(sub=(*name.sub, self._take()[0].text))
        if text == "(" and self._peek(1) in self.labels and self._peek(2) == ")":
            if name.base in ("S", "n") or name.accent == "bar":
                return name._replace(sub=(*name.sub, self._take(3)[1].text))
        elif text == "^":
            return self._superscripted(name)
        elif touching in _STARS and len(name.base) == 1 and self._star_is_mark(name):
            self._take()
            return name._replace(mark="*")
        return None

    def _star_is_mark(self, name: Name) -> bool:
        after = self._peek(1)
        if after in spelling.RELATIONS or after in ("", "\n", ")", ",", ".", "×", "·"):
            return True
        return name.base in "tz" and not self._peek(1, touching=True)

    def _superscripted(self, name: Name) -> Name | None:
        end = group_end(self.pieces, self.position + 1)
        script = self.pieces[self.position + 1 : end]
        words = [piece.text for piece in inside(script) if piece.text not in spelling.TEXT]
        text = "".join(words).replace("{", "").replace("}", "")
        is_label = re.fullmatch(r"\([A-Za-z0-9]+\)", text) or (
            text in self.labels and text.isalpha() and text != "T"
        )
        if text in _STARS or is_label:
            self.position = end
            if is_label:
                return name._replace(sub=(*name.sub, text.strip("()")))
            return name._replace(mark="*")
        if self._peek(end - self.position) == "_":  # s^2_A is s_A squared
            rest = group_end(
                self.pieces, end + 1 + (self._peek(end + 1 - self.position) in spelling.TEXT)
            )
            self.pieces[self.position : rest] = [
                self.pieces[end]._replace(gap=0),
                *self.pieces[end + 1 : rest],
                *self.pieces[self.position : end],
            ]
            return name
        return None

    def _subscript(self) -> list[str]:
        text, after = self._peek(), self._peek(1, touching=True)
        if text.isalnum() and text.isascii():
            if self.is_latex:
                whole = self._is_label(text) or len(text) > 2 or text in ("xx", "xy", "yy")
                whole = whole and after != "_"
            else:
                whole = not (len(text) == 2 and text[0] in "ij" and text[1] in "xy")
            text = self._argument(whole)[0].text
            if not self.is_latex and self._continues_subscript(text):
                text += self._take()[0].text
            return self._atoms(text) + self._listed_label()
        atoms: list[str] = []
        for piece in self._argument():
            if piece.text in _DOTS:
                atoms.append(DOT)
            elif piece.text not in (*spelling.TEXT, "{", "}", ",", ";", "_", "\n"):
                sign = {"−": "-", "–": "-"}.get(piece.text, piece.text)
                atoms += self._atoms(spelling.LETTERS.get(sign, sign))
        return atoms

    def _continues_subscript(self, text: str) -> bool:
        """x_1i and x_i1 have two subscripts, but b_0x has one."""
        after = self._peek(touching=True)
        return after in INDEX_LETTERS if text.isdigit() else after.isdecimal()

    def _listed_label(self) -> list[str]:
        """The A of S_xx,A."""
        if self.tokens and self.tokens[-1].kind == "OPEN":
            return []
        if (
            self._peek(0, True) == ","
            and self._peek(1, True) in self.labels
            and self._peek(2) != "_"
        ):
            return [self._take(2)[1].text]
        return []

    def _atoms(self, text: str) -> list[str]:
        """A subscript's parts: gi is two indices, but xx and diet are one label."""
        if text in self.labels:
            return [text]
        if re.fullmatch(r"[XY]{2}", text):
            return [text.lower()]
        indices = sum(letter in INDEX_LETTERS for letter in text)
        if indices and (indices == len(text) or (len(text) == 2 and text != "in")):
            return list(text)
        return [text] if text else []

    def _text(self) -> None:
        if self._peek() == "*":
            self._take()
        pieces = self._argument(whole=True)
        texts = [piece.text for piece in pieces]
        if len(pieces) == 1 and _is_letters(texts[0]):
            closing = self.pieces[self.position - 1]
            is_spaced = closing.text == "}" and bool(closing.gap or pieces[0].gap)
            if is_spaced and texts[0].lower() in spelling.CONNECTIVES:
                self._emit("PROSE", texts[0])
            else:
                self._letters(texts[0], upright=len(texts[0]) > 1 or is_spaced)
                self.tokens[-1] = self.tokens[-1]._replace(roman=True)
        elif re.fullmatch(r"s\.?e\.?", "".join(texts), re.IGNORECASE):
            self._name(Name("SE"), upright=False)
        else:
            if texts[:1] in (["("], ["["]):
                self._emit("GAP")
            spaced = [piece._replace(gap=1) for piece in pieces[:1]]
            self.tokens += self._lexed([*spaced, *pieces[1:]], is_latex=False)

    def _environment(self, begins: bool) -> None:
        name = "".join(piece.text for piece in self._argument(whole=True))
        if begins and name.startswith(("array", "alignat", "alignedat")):
            self._argument()
        if name.startswith(("cases", "dcases")):
            if begins and self.tokens and self.tokens[-1].kind != "NEWLINE":
                self._emit("UNKNOWN", "a definition by cases")
                while self._peek() not in ("", r"\end"):
                    self._take()
        elif "matrix" in name or (name == "array" and (self.in_matrix or self._in_formula())):
            self._matrix_edge(name, begins)

    def _in_formula(self) -> bool:
        return bool(self.tokens) and self.tokens[-1].kind == "OPEN"

    def _matrix_edge(self, name: str, begins: bool) -> None:
        self.in_matrix = max(0, self.in_matrix + (1 if begins else -1))
        if begins and name == "vmatrix":
            self._emit("PREFIX", "det")
        if not begins and self.tokens and self.tokens[-1].kind == "SEMICOLON":
            self.tokens.pop()
        self._emit("OPEN" if begins else "CLOSE", "[" if begins else "]")

    def _root(self) -> None:
        if self._peek() == "[" and self.start.text != "√":
            self._emit("UNKNOWN", "a root other than the square root")
        else:
            self._emit("PREFIX", "sqrt")

    def _exponent(self) -> None:
        text = self._peek()
        if text in ("-", "−", "(") or text in spelling.GREEK:
            self._emit("CARET")
            return
        pieces = self._argument(whole=not text.isalpha())
        words = [piece.text for piece in pieces if piece.text not in (*spelling.TEXT, "{", "}")]
        if len(words) == 1 and words[0] in _TRANSPOSES:
            self._emit("PRIME", "T")
        else:
            self._emit("CARET")
            self._braced(pieces)

    def _starts_sum(self, text: str) -> bool:
        if text in (r"\sum", "∑"):
            return True
        if text not in ("Σ", r"\Sigma", "sum", "Sum", "SUM"):
            return False
        after = self._peek()
        if text == r"\Sigma":
            return after == "_" and self._peek(1 + (self._peek(1) == "{")) in INDEX_LETTERS
        if text == "Σ":
            return after in ("_", "(", "[") or after.isalnum()
        if after == "_":
            return self._peek(1) in ("{", "(", *INDEX_LETTERS)
        return after == "(" or after in ("x", "y", "xy", "xi", "yi") or self._peek(1) == "_"

    def _sum(self) -> None:
        scripts: dict[str, list[Piece]] = {"_": [], "^": []}
        if self._peek() == "(" and self._peek(2) == "=":
            scripts["_"] = self._argument()
        while self._peek() in scripts and not scripts[self._peek()]:
            script = self._take()[0].text
            scripts[script] = self._argument(whole=self._peek().isdigit())
            if script == "^" and not self.is_latex and self._peek() == "_" and scripts["_"]:
                scripts["^"] += self._take(2)
        lower = " ".join(piece.text for piece in scripts["_"])
        ranged = re.fullmatch(
            r"([a-zA-Z]) = (.+?)(?: (?:\. \.|\. ?(?=\d)|to|:|\.\.\.) ?(.+))?", lower
        )
        if ranged:
            upper = scan(ranged[3], 0, len(ranged[3])) if ranged[3] else scripts["^"]
            limits = [(ranged[1], scan(ranged[2], 0, len(ranged[2])), upper)]
        elif (label := re.sub(r"^[a-z] (\\in|∈) ", "", lower)) in self.labels:
            limits = [(lower[0] if label != lower else "", [], scan(f"n_{{{label}}}", 0, 99))]
        elif re.fullmatch(r"([a-z]( , )?){0,3}", lower):
            letters = re.findall("[a-z]", lower) or [""]
            limits = [(letter, [], scripts["^"]) for letter in letters]
        else:
            self._emit("UNKNOWN", "a sum over a condition")
            return
        for index, first, last in limits:
            self._emit("SUM", index)
            for limit in (first, last):
                self._braced([Piece(piece.text, self.start.offset) for piece in limit])
