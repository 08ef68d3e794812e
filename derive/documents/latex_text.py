"""Literal text in LaTeX, for pdflatex as well as the Unicode engines."""

import re
import unicodedata
from functools import lru_cache

from derive.documents.parts import one_line, word_parts

_ESCAPES = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "\u00a0": "~",
        "\u2009": r"\,",
        "\u202f": r"\,",
    }
)
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩϵϕ",
        r"""\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu
        \xi \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega \Gamma \Delta \Theta
        \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \epsilon \phi""".split(),
        strict=True,
    )
)
_SIGNS = dict(
    zip(
        "−≈≠≤≥∞√∑∂∈′⇒↔✓✗□⋅∓≡∼⊤",
        r"""- \approx \ne \le \ge \infty \surd \Sigma \partial \in ' \Rightarrow \leftrightarrow
        \checkmark \times \square \cdot \mp \equiv \sim \top""".split(),
        strict=True,
    )
)
_LIKE_LATIN = {
    g: rf"\mathrm{{{x}}}" for g, x in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)
} | {"ο": "o"}
_AS_MATHS = _GREEK | _SIGNS | _LIKE_LATIN
_ACCENTS = {
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0308": "ddot",
}
# What pdflatex sets unaided in the T1 and TS1 encodings.
_NATIVE = r"\x00-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e"
_NATIVE += r"\u0218-\u021b–—‘’‚“”„†‡•…‰‹›€™←→"
_FOREIGN = re.compile(rf"[\u0400-\u045f]+|.[\u0300-\u036f]+|[^{_NATIVE}]")
FOREIGN_MACRO = r"\derivescript"


@lru_cache(maxsize=4096)
def escape(text: str) -> str:
    text = "\0".join(word_parts(one_line(text)))
    text = _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES)).replace("\0", r"\allowbreak{}")
    return text if text.isascii() else _FOREIGN.sub(lambda found: _foreign(found[0]), text)


def _foreign(letters: str) -> str:
    """Greek and signs come from the maths fonts. The frame decides how other scripts are set."""
    maths = _as_maths(letters)
    return rf"\ensuremath{{{{{maths}}}}}" if maths else rf"{FOREIGN_MACRO}{{{letters}}}"


def _as_maths(letters: str) -> str:
    base, *accents = unicodedata.normalize("NFD", letters)
    if letters in _AS_MATHS:
        return _AS_MATHS[letters]
    kind, _, code = unicodedata.decomposition(letters[0]).partition(" ")
    if kind in ("<sub>", "<super>") and " " not in code:
        small = chr(int(code, 16))
        small = small if small.isascii() else _AS_MATHS.get(small, "")
        return small and ("{}_" if kind == "<sub>" else "{}^") + f"{{{small}}}"
    maths = base if base in "xyYbap" else _AS_MATHS.get(base, "")
    if not maths or not all(accent in _ACCENTS for accent in accents):
        return ""
    for accent in accents:
        maths = rf"\{_ACCENTS[accent]}{{{maths}}}"
    return maths
