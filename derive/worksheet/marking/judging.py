"""Marking one stored exercise against typed answers."""

import re
from collections.abc import Mapping
from fractions import Fraction

from derive.checking.answers import Unreadable, equivalent, read_line, read_number, read_numbers
from derive.documents.maths.unicode import one_line
from derive.documents.parts import choice_letter
from derive.tables.cells import name_key, tidy
from derive.worksheet.key import StoredExercise, StoredPart
from derive.worksheet.marking.following import Follower
from derive.worksheet.marking.marks import Finding, Mark, Verdict

_MONTH = "(?:jan|feb|mar|mär|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?"
_DATE = re.compile(
    r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?)([ T]\d\d?:.*)?"
    rf"|\d\d?\.?[-/ ]?{_MONTH}([-/ ]\d+)?|{_MONTH}[-/ ]\d+|\d\d?:\d\d(:\d\d)?",
    re.I,
)
_SPREADSHEET_ERROR = re.compile(r"#[\w/]+[?!]?|#+|Err:\d+")
_NO_ANSWER = re.compile(r"[-–—]*")
_LETTER = re.compile(r"(?:(?:option|choice|answer):? )?[(\[]?([a-z])(?:[.)\]:]+ ?(.*))?", re.I)
_MATHS = re.compile(r"\$([^$]+)\$")


def mark_exercise(exercise: StoredExercise, typed: Mapping[str, str]) -> list[Mark]:
    """A mark for each part. `typed` has the answers by part id; one that is absent is blank."""
    follower = Follower(exercise)
    marks = []
    for part in exercise.parts:
        text = typed.get(part.id, "").strip()
        try:
            finding = _judge(exercise, part, tidy(text), follower)
        except Unreadable as error:
            finding = Finding(Verdict.PENDING, note=f"It could not be read: {error}.")
        marks.append(Mark(part, text, finding))
    return marks


def _judge(exercise: StoredExercise, part: StoredPart, text: str, follower: Follower) -> Finding:
    if _NO_ANSWER.fullmatch(text):
        return Finding(Verdict.BLANK)
    if _SPREADSHEET_ERROR.fullmatch(text):
        raise Unreadable("the spreadsheet took it for a formula; retype it after an apostrophe")
    if part.form == "choice":
        return _judge_choice(exercise, part, text)
    if part.form == "text":
        is_model = _says(text, str(part.answer))
        return Finding(Verdict.RIGHT) if is_model else Finding(Verdict.PENDING, note="Free text.")
    if _DATE.fullmatch(text):
        raise Unreadable("the spreadsheet made it a date or a time; retype it after an apostrophe")
    if part.form == "formula":
        is_right = text == part.answer or equivalent(text, str(part.answer))
        return Finding(Verdict.RIGHT if is_right else Verdict.WRONG)
    return follower.judge(part, _numbers(part, text))


def _numbers(part: StoredPart, text: str) -> list[Fraction]:
    if part.form == "number":
        return [read_number(text)]
    values = list(read_line(text)) if part.form == "line" else read_numbers(text)
    if len(values) != len(part.accepted):
        raise Unreadable(f"expected {len(part.accepted)} numbers, but found {len(values)}")
    return sorted(values) if part.form == "interval" else values


def _judge_choice(exercise: StoredExercise, part: StoredPart, text: str) -> Finding:
    letter = _chosen(part, text)
    if letter == part.answer:
        return Finding(Verdict.RIGHT)
    named = [exercise.mistakes[wrong.mistake] for wrong in part.wrong if wrong.answer == letter]
    return Finding(Verdict.WRONG, named)


def _chosen(part: StoredPart, text: str) -> str:
    options = {choice_letter(index): option for index, option in enumerate(part.options)}
    if (match := _LETTER.fullmatch(text)) and (letter := match[1].upper()) in options:
        if not match[2] or _says(match[2], options[letter]):
            return letter
    letters = [letter for letter, option in options.items() if _says(text, option)]
    if len(letters) != 1:
        raise Unreadable(f"it is not one of the options {', '.join(options)}")
    return letters[0]


def _says(text: str, stored: str) -> bool:
    """Whether the text is the key's, with its maths in LaTeX or as it is printed."""
    return _gist(text) in (_gist(stored), _gist(as_printed(stored)))


def _gist(text: str) -> str:
    return name_key(text).translate(str.maketrans("−’", "-'", "$")).rstrip(".")


def as_printed(stored: str) -> str:
    """A key's text with its maths in Unicode."""
    return _MATHS.sub(lambda maths: one_line(maths[1]), stored)
