"""The structure of a LaTeX formula, as MathML elements that the other conversions walk.

latex2mathml does the reading. It lets broken LaTeX through and writes some things that browsers
no longer set, so its input is checked and its output mended here.
"""

import html
import re
import unicodedata
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from derive.errors import InputError

HAT, BAR, TILDE = "ˆ", "‾", "˜"
LARGE_OPERATORS = "∑∏∫"

_FENCES = {"b": "[]", "p": "()", "v": "||", "V": (r"\|", r"\|"), "B": (r"\{", r"\}")}
_ENVIRONMENTS = {"matrix", "smallmatrix", "array", "cases", "aligned", "gathered", "split"}
_ENVIRONMENTS |= {f"{kind}matrix" for kind in _FENCES}
_NESTING = re.compile(r"\\(begin|end)\{([^{}]*)\}|\\.|([{}])")
_MATHS_IN_TEXT = re.compile(r"(\\text\{[^{}$]*)(?<!\\)\$([^$]+)\$")
_UPRIGHT = "\ue000"
_REWRITES = [
    (r"\\(?:mathrm|operatorname)\{([A-Za-z0-9]+)\}", rf"\\text{{{_UPRIGHT}\1}}"),
    (r"\\begin\{(?:aligned|split)\}", r"\\begin{array}{rlrl}"),
    (r"\\end\{(?:aligned|split)\}", r"\\end{array}"),
    (r"\{gathered\}", "{matrix}"),
    (r"\\sim(?![a-z])", "∼"),
    (r"\\square(?![a-z])", "□"),
    (r"\\not ?=", r"\\ne "),
    (r"\\!", ""),
    (r"\{,\}", r"\\text{,}"),
    (r"(\\binom(?:\{(?:[^{}]|\{[^{}]*\})*\}){2})", r"{\1}"),
]
_CHILDREN = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2)
_CHILDREN |= {"msubsup": 3, "munderover": 3}
_WITH_LIMITS = {"msub": "munder", "msubsup": "munderover"}
_ACCENTS = {"^": HAT, "¯": BAR, "―": BAR, "~": TILDE}
_OPERATORS = "±∓∼≈≠≤≥×⋅:;−∈→⇒"
_RESPELT = {"·": "⋅", "*": "∗"}


def parse(latex: str) -> Element:
    """One `mrow`. Raises InputError for LaTeX that is broken or unknown."""
    try:
        _check_nesting(latex)
        row = convert_to_element(_rewritten(latex) or "{}", display="block")[0]
        for element in row.iter():
            _mend(element)
        for element in (*row.iter("mrow"), *row.iter("mtd"), *row.iter("mstyle")):
            _mark_forms(element)
            _space_functions(element)
    except _Unreadable as error:
        raise InputError(f"cannot set the formula '{latex}': {error}") from None
    except Exception as error:  # latex2mathml's errors have no common base and no message
        cause = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error"))
        is_its_own = type(error).__module__.startswith("latex2mathml")
        cause = cause.lower() if is_its_own else "a command lacks its argument"
        raise InputError(f"cannot set the formula '{latex}': {cause}") from None
    return row


class _Unreadable(Exception):
    pass


def _check_nesting(latex: str) -> None:
    opened = []
    for side, name, brace in _NESTING.findall(latex):
        if side and name not in _ENVIRONMENTS:
            raise _Unreadable(f"unknown environment '{name}'")
        if side == "begin" or brace == "{":
            opened.append(name)
        elif (side or brace) and (not opened or opened.pop() != name):
            raise _Unreadable(rf"\end{{{name}}} closes nothing" if side else "} closes nothing")
    if opened:
        raise _Unreadable((rf"\begin{{{opened[-1]}}}" if opened[-1] else "{") + " is never closed")


def _rewritten(latex: str) -> str:
    while (unnested := _MATHS_IN_TEXT.sub(r"\1}{\2}\\text{", latex)) != latex:
        latex = unnested
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    # A matrix and its brackets become one element, so that a superscript has one base.
    latex = re.sub(
        r"\\begin\{([bpvVB])matrix\}",
        lambda found: rf"\left{_FENCES[found[1]][0]}\begin{{matrix}}",
        latex,
    )
    return re.sub(
        r"\\end\{([bpvVB])matrix\}",
        lambda found: rf"\end{{matrix}}\right{_FENCES[found[1]][1]}",
        latex,
    ).strip()


def _mend(element: Element) -> None:
    if len(element) != _CHILDREN.get(element.tag, len(element)):
        raise _Unreadable("a command lacks its argument")
    if element.tag == "mover" and (accent := _ACCENTS.get(html.unescape(element[1].text or ""))):
        element.set("accent", "true")
        is_wide = accent == BAR and len(unwrapped(element[0])) > 0
        element[1].text, element[1].attrib = accent, {"stretchy": str(is_wide).lower()}
    if element.tag in _WITH_LIMITS and html.unescape(element[0].text or "") in ("∑", "∏"):
        element.tag = _WITH_LIMITS[element.tag]
    if element.tag == "mtable" and element.find(".//mi") is None:
        element.set("class", "numbers")
    if element.get("linebreak"):
        raise _Unreadable(r"\\ belongs inside an environment such as aligned")
    if element.text:
        _mend_token(element, html.unescape(element.text))


def _mend_token(token: Element, text: str) -> None:
    variant = token.get("mathvariant", "normal")
    if text.startswith(_UPRIGHT):
        token.tag, token.attrib, text = "mi", {"mathvariant": "normal"}, text[1:]
    elif token.tag == "mtext":
        text = re.sub(r"\\([&%$#_{}])", r"\1", text)
    elif text.startswith("\\") and len(text) > 1:
        raise _Unreadable(f"unknown command {text}")
    elif text == "&":
        raise _Unreadable("& belongs inside an environment such as aligned")
    elif text in _OPERATORS:
        token.tag = "mo"
    elif token.tag == "mi" and len(text) == 1 and "Α" <= text <= "Ω" and variant == "normal":
        token.set("mathvariant", "normal")
    if variant != "normal":
        del token.attrib["mathvariant"]
        text = "".join(_styled(letter, variant) for letter in text)
    token.text = _RESPELT.get(text, text)


def _styled(letter: str, variant: str) -> str:
    """Unicode's own bold or italic letter, since browsers no longer read `mathvariant`."""
    name = re.sub("^(LATIN|GREEK) | ?LETTER", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {variant.upper().replace('-', ' ')} {name}")
    except KeyError:
        return letter


def _mark_forms(row: Element) -> None:
    """Tell a sign from a subtraction, and a bar that opens from one that closes."""
    follows_operand = in_bars = False
    for element in row:
        sign = (element.text or "") if element.tag == "mo" else ""
        if sign in ("|", "‖") and not element.get("fence"):
            in_bars = not in_bars
            element.attrib |= {
                "form": "prefix" if in_bars else "postfix",
                "lspace": "0",
                "rspace": "0",
            }
        elif sign in ("−", "+", "±") and not follows_operand:
            element.set("form", "prefix")
        if element.tag != "mspace":
            follows_operand = sign in ")]|‖!}…⋯′" and element.get("form") != "prefix"


def _space_functions(row: Element) -> None:
    """Part a name such as Cov or ln from a factor on either side of it."""
    for place in range(len(row) - 1, 0, -1):
        pair = row[place - 1 : place + 1]
        has_name = any(it.tag == "mi" and len(it.text or "") > 1 for it in pair)
        are_factors = all(it.tag not in ("mo", "mspace", "mtext") for it in pair)
        if has_name and are_factors and not fenced(pair[1]):
            row.insert(place, Element("mspace", width="0.17em"))


def _is_fence(element: Element, form: str) -> bool:
    return element.get("fence") == "true" and element.get("form") == form


def unwrapped(element: Element) -> Element:
    """The element inside any rows that hold nothing else."""
    while element.tag in ("mrow", "mstyle", "mtd") and len(element) == 1:
        element = element[0]
    return element


def fenced(element: Element) -> tuple[str, list[Element], str] | None:
    """The brackets of a `\\left ... \\right` row, with what is between them."""
    if element.tag != "mrow" or len(element) < 2 or not _is_fence(element[0], "prefix"):
        return None
    if not _is_fence(element[-1], "postfix"):
        return element[0].text or "", element[1:], ""
    return element[0].text or "", element[1:-1], element[-1].text or ""
