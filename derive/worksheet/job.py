"""The share of a build that one variant takes, which a worker can do alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from derive.documents import formats
from derive.documents.tree import Document
from derive.worksheet import pages
from derive.worksheet.exports.interface import EXPORTS, export_named
from derive.worksheet.folder import Digests, stage_page
from derive.worksheet.key import StoredVariant
from derive.worksheet.key_tables import key_table_rows
from derive.worksheet.seats import Seat
from derive.worksheet.spec import Spec
from derive.worksheet.storing import stored
from derive.worksheet.variants import make_variant

PAGE_FORMATS = ("pdf", "md", "tex", "html", "docx")


@dataclass(slots=True)
class Share:
    """What one variant adds to the build."""

    variant: StoredVariant
    digests: Digests
    table_rows: bytes
    pieces: dict[str, Any]
    flaws: list[str]


@dataclass(frozen=True)
class Job:
    """Called with a seat, it writes that variant's files under `stage`."""

    spec: Spec
    to: Sequence[str]
    stage: Path
    fragment: bool

    def __call__(self, seat: Seat) -> Share:
        variant = make_variant(self.spec, seat)
        digests: Digests = {}
        if any(name in PAGE_FORMATS for name in self.to):
            digests |= self.stage_document(pages.sheet(variant), sheet_name(seat))
            digests |= self.stage_document(
                pages.solutions(variant), f"solutions/solution-{seat.stem}"
            )
        pieces = {name: export_named(name).piece(variant) for name in self.to if name in EXPORTS}
        flaws = [
            f"Exercise {number}, {flaw}, so marking cannot rely on it."
            for number, exercise in enumerate(variant.exercises, start=1)
            for flaw in exercise.flaws
        ]
        return Share(stored(variant), digests, key_table_rows(variant), pieces, flaws)

    def stage_document(self, document: Document, name: str) -> Digests:
        options = formats.Options(self.spec.paper, self.fragment, self.spec.folders)
        digests: Digests = {}
        for to in self.to:
            if to in PAGE_FORMATS:
                digests |= stage_page(self.stage, document, name, to, options)
        return digests


def sheet_name(seat: Seat) -> str:
    return f"students/sheet-{seat.stem}"
