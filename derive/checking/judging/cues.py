"""What the words round a statement say about how to take it."""

import re
from functools import cached_property

from derive.checking.reading.statements import Statement


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


_HYPOTHESIS = _words(
    r"H_?\{?[01aA₀₁]\b|null|hypothes|whether|if\b|versus|vs\b"
    r"|(?:test(?:s|ing)?(?: that| of)?|against)\W*$"
)
_SUPPOSITION = _words(r"suppos|imagine|pretend|would|if\W*$|H_?\{?[01aA₀₁]\W*$")
_DENIAL = _words(
    r"(?:not true|false|wrong|incorrect|tempting|mistake|fallacy) (?:that|to |is to )"
    r"|(?:do not|don't|never|cannot|can't|must not) (?:write|say|conclude|assume|claim|have)"
    r"|common (?:mistake|error|slip)|does not (?:follow|mean|imply)"
)
_SETS_UP = _words(
    r"solve\b|set\b|setting|equat(?:e|ing)|meet|cross(?:es|ing)?\b(?!.(?:term|prod))"
    r"|intersect|when\b|if\b|suppos|requir|constrain|subject to|condition|such that|assum"
    r"|impos|satisf|find\b"
)
_DEFINES = _words(
    r"let\b|defin|denot|call\b|write\b|writing|put\b|suppos|model|now\b|instead|new\b|another"
    r"|alternativ|consider|tak(?:e|ing)|if\b|when\b|for\b|under|whereas|case|second|other"
)
_STARTS_ANEW = _words(
    r"at\b|for\b|when\b|if\b|let\b|suppos|next|another|second|other|also|and\b|similarly|now\b"
    r"|solve\b|equations|system|set\b|setting|with\b|where\b|try|tak(?:e|ing)|say\b"
)
_FOLLOWS = re.compile(
    r"\b(?:so|hence|thus|therefore|then|giv(?:es|ing)|yield\w*|becomes|get|obtain"
    r"|solving|solve th\w+|solve it|divid\w+"
    r"|rearrang\w+|simplif\w+|multiply\w*|collect\w*|mov\w+|subtract\w*|isolat\w+|expand\w*|or)\b"
    r"|[⇒⟹→⇔∴]|=>|->|\\(?:Right|Longright|Leftright|implies|iff|therefore)",
    re.IGNORECASE,
)
_GIVES_REASON = _words(r"since|because|as\b|using|where\b|given|by\b|recall")
_SPECIAL_CASE = _words(
    r"orthogonal|idempotent|symmetric|centred|centered|standardi[sz]ed|approximat|under the null"
    r"|special case|vanish|in this case|assum|if\b|when\b|suppos|large|limit|binary|indicator|dummy"
)
_INDEPENDENCE = _words(
    r"independen|uncorrelated|i\.?i\.?d\b|random sample|disjoint"
    r"|separate(?:ly)? (?:fit|samp|group|data)|share no|no overlap|not overlap"
)
_NO_INDEPENDENCE = _words(
    r"(?:not|nothing|no|without|never|\w+n't)\b[^.;,]{0,30}\b(?:independen|uncorrelated)"
)
_DEPENDENCE = _words(r"correlated|dependent(?! var)")
_SPECIAL_MATRIX = _words(r"symmetric|idempotent|orthog|orthon|diagonal|projection|definite")
_INDICATOR = _words(r"indicator|dumm|binary|0 or 1|zero or one")
_BALANCE = _words(r"balanced|(?:equal|same) (?:group |sample )?(?:size|number)")
_NEW_EXAMPLE = _words(
    r"(?:another|second|third|next|new|different|further) (?:example|data|sample|study|experiment)"
)
_SENTENCE_END = re.compile(r"(?<=[a-z$)]{2})[.!?]\s+(?=[^$\\\s])")
_REACH = 400


class Cues:
    def __init__(self, statement: Statement) -> None:
        self._before, self._after = statement.before, statement.after

    @cached_property
    def _sentence(self) -> str:
        return _SENTENCE_END.split(self._before[-_REACH:])[-1]

    @property
    def supposes(self) -> bool:
        return bool(_SUPPOSITION.search(self._sentence))

    @property
    def is_hypothetical(self) -> bool:
        return self.supposes or bool(_HYPOTHESIS.search(self._sentence))

    @property
    def denies(self) -> bool:
        is_refuted = re.search(r"\b(?:is|be|are) (?:false|wrong|not true|incorrect)", self._after)
        return bool(_DENIAL.search(self._sentence) or is_refuted)

    @property
    def sets_up(self) -> bool:
        return bool(_SETS_UP.search(self._sentence))

    @property
    def defines(self) -> bool:
        return bool(_DEFINES.search(self._sentence))

    @property
    def may_follow(self) -> bool:
        """Whether the statement reads as a step from the one before."""
        last_words = " ".join(self._sentence.split()[-2:])
        if re.search(r"\b(?:at|when|if|for|with)\W*$", last_words, re.IGNORECASE):
            return False
        return bool(_FOLLOWS.search(self._sentence)) or not _STARTS_ANEW.search(
            self._before[-_REACH:]
        )

    @property
    def gives_reason(self) -> bool:
        return len(self._before) < 80 and bool(_GIVES_REASON.search(self._before))

    @property
    def is_special_case(self) -> bool:
        return bool(_SPECIAL_CASE.search(self._sentence + self._after))

    @property
    def starts_example(self) -> bool:
        return bool(_NEW_EXAMPLE.search(self._before))

    @property
    def special_matrices(self) -> bool:
        return bool(_SPECIAL_MATRIX.search(self._before + self._after))

    @property
    def indicators(self) -> bool:
        return bool(_INDICATOR.search(self._before + self._after))

    @property
    def balance(self) -> bool:
        return bool(_BALANCE.search(self._before + self._after))

    @property
    def independence(self) -> bool | None:
        """Whether the words assume independence, deny it, or do neither."""
        words = self._before + self._after
        if _INDEPENDENCE.search(words):
            return not _NO_INDEPENDENCE.search(words)
        return False if _DEPENDENCE.search(words) else None
