"""An exercise's words as HTML for a learning platform, each piece written once."""

from dataclasses import dataclass, field
from hashlib import sha256

from derive.calculation.compounds import Result
from derive.documents.html import Html
from derive.documents.tree import Emphasis, Figure, Inline, Paragraph, Question, Strong
from derive.exercises.exercise import Formula, Text
from derive.exercises.posing import Posed, PosedPart
from derive.worksheet.pages import places_text, worked
from derive.worksheet.variants import lettered

TYPING = "Type a decimal with a point, such as -1.5, and not a fraction."
_LEAD_IN = "<p><em>The earlier parts are shown for context. Do not answer them here.</em></p>"


def rounding(part: PosedPart) -> list[Inline]:
    is_numeric = isinstance(part.scheme.part.answer, Result)
    return [f" Round to {places_text(part.scheme.places)}."] if is_numeric else []


@dataclass(slots=True)
class Images:
    """Figures as PNG files, named by their content. A page finds them at `prefix` + name."""

    prefix: str
    files: dict[str, bytes] = field(default_factory=dict)

    def address(self, figure: Figure) -> str:
        data = figure.draw("png")
        name = f"{sha256(data).hexdigest()[:16]}.png"
        self.files[name] = data
        return self.prefix + name

    def used_in(self, html: str) -> dict[str, bytes]:
        return {name: data for name, data in self.files.items() if name in html}


@dataclass(slots=True)
class WordedPart:
    """`question` stops short of the choices, which are the platform's to lay out."""

    letter: str
    posed: PosedPart
    question: str
    choices: list[str]
    solution: str

    @property
    def is_essay(self) -> bool:
        """No platform can judge a formula or a sentence."""
        return isinstance(self.posed.scheme.part.answer, Formula | Text)


class Worded:
    def __init__(self, exercise: Posed, image_prefix: str) -> None:
        self.images = Images(image_prefix)
        self.html = Html(tex=True, address=self.images.address)
        self.stem = self.html.blocks([Paragraph([Strong([exercise.title])]), *exercise.stem])
        self.parts = [self._part(*each, exercise.request.hints) for each in lettered(exercise)]

    def _part(self, letter: str, part: PosedPart, with_hints: bool) -> WordedPart:
        html, label = self.html, Strong([f"({letter})"])
        prompt, advice = html.inlines([label, " ", *part.prompt]), rounding(part)
        for hint in part.hints if with_hints else ():
            advice += [" ", Emphasis(["Hint:"]), " ", *hint]
        return WordedPart(
            letter,
            part,
            f"<p>{prompt}{html.inlines(advice)}</p>{html.blocks(part.material)}",
            [html.inlines(choice) for choice in part.choices],
            f"<p>{prompt}</p>\n{html.blocks(worked(part))}",
        )

    def unmarked(self, part: WordedPart) -> str:
        """A part that is only there to be read."""
        if not part.choices:
            return part.question
        return part.question + self.html.block(Question("", [], choices=part.posed.choices))

    def question_alone(self, index: int) -> str:
        """A part with all that it may refer to, for a student who sees none of the others."""
        earlier = "\n".join(map(self.unmarked, self.parts[:index]))
        lead_in = earlier and f"{_LEAD_IN}\n<blockquote>{earlier}</blockquote>\n"
        return f"{self.stem}\n{lead_in}{self.parts[index].question}"

    def solution_up_to(self, index: int) -> str:
        return "\n".join(part.solution for part in self.parts[: index + 1])
