"""The practice page: one offline file that marks what a student types, on variants of its own."""

from collections.abc import Sequence
from hashlib import sha256

from derive.documents.html import Html
from derive.documents.options import Options
from derive.documents.parts import frame, one_line
from derive.exercises.own_problems import OwnProblem
from derive.exercises.posing import Posed
from derive.worksheet.exports.interface import Exported
from derive.worksheet.exports.markup import macros
from derive.worksheet.exports.practice_forms import TEMPLATE, exercise_html
from derive.worksheet.pages import answer_of
from derive.worksheet.seats import Seat, numbered_seats
from derive.worksheet.spec import Spec
from derive.worksheet.variants import Variant, make_variant

FILE = "practice.html"
FEWEST_VARIANTS, MOST_VARIANTS = 3, 20

_ENOUGH_CHARACTERS = 4_000_000
# A small build may be part of a larger class, and meets too few of the questions that recur.
_FEWEST_SHEETS_COMPARED = 20
_UNDRAWN = Html(tex=True, address=lambda figure: figure.name)


def piece(variant: Variant) -> set[bytes]:
    """The questions that the page must not give away."""
    return {mark for exercise in variant.exercises for mark in _fingerprints(exercise)}


def assemble(spec: Spec, pieces: Sequence[set[bytes]]) -> Exported:
    handed_out = set[bytes]().union(*pieces)
    if len(pieces) < _FEWEST_SHEETS_COMPARED:
        for seat in numbered_seats(_FEWEST_SHEETS_COMPARED):
            handed_out |= piece(make_variant(spec, seat))
    wanted = min(max(len(pieces), FEWEST_VARIANTS), MOST_VARIANTS)
    variants: list[str] = []
    withheld: list[str] = []
    while len(variants) < wanted and sum(map(len, variants)) < _ENOUGH_CHARACTERS:
        exercises = make_variant(spec, Seat(f"practice-{len(variants) + 1}")).exercises
        sections = []
        for number, exercise in enumerate(exercises, start=1):
            if _is_on_a_sheet(exercise, handed_out):
                withheld.append(one_line(exercise.title))
                sections.append(macros(TEMPLATE).withheld(number, withheld[-1]))
            else:
                sections.append(exercise_html(number, exercise))
        variants.append("".join(sections))
    style = frame("page.css", Options(spec.paper, folders=spec.folders))
    page = macros(TEMPLATE).page(one_line(spec.title), one_line(spec.course), style, variants)
    return Exported({FILE: page.encode()}, _notices(len(variants), withheld))


def _fingerprints(exercise: Posed) -> set[bytes]:
    stem = _UNDRAWN.blocks(exercise.stem)
    asked = (_UNDRAWN.inlines([*part.prompt, *answer_of(part)]) for part in exercise.parts)
    return {sha256((stem + each).encode()).digest()[:12] for each in asked}


def _is_on_a_sheet(exercise: Posed, handed_out: set[bytes]) -> bool:
    """Another seed does not help where the numbers are the user's own, or where there are none."""
    own = exercise.request.own_problem
    is_fixed = isinstance(own, OwnProblem) and own.rows is None
    return is_fixed or not handed_out.isdisjoint(_fingerprints(exercise))


def _notices(count: int, withheld: Sequence[str]) -> list[str]:
    return [
        f"Practice: {FILE} has {count} variants of its own (never more than {MOST_VARIANTS}), and "
        "none from the sheets. It holds their answers, and marks each part without follow-through.",
        *(
            f"Practice: '{title}' is left out wherever it asks the same as a sheet, because it "
            "would give away the key."
            for title in dict.fromkeys(withheld)
        ),
    ]
