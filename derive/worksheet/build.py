"""Building a class's sheets, solutions and keys into a folder."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from derive.documents import formats
from derive.documents.tree import Document
from derive.tables.writing import csv_bytes
from derive.worksheet import pages, workers
from derive.worksheet.exports.interface import EXPORTS, export_named
from derive.worksheet.folder import Digests, OutputFolder, stage_files
from derive.worksheet.key import FORMAT_VERSION, KEY_FILE, Key, StoredVariant, key_bytes
from derive.worksheet.key_tables import KEY_TABLE_HEADER, answer_key, blank_answers, key_table_rows
from derive.worksheet.replacing import check_part_of_class, keep_earlier_key
from derive.worksheet.seats import Seat
from derive.worksheet.spec import Spec
from derive.worksheet.storing import stored
from derive.worksheet.variants import make_variant

PAGE_FORMATS = ("pdf", "md", "tex", "html", "docx")
SHEET_FORMATS = (*PAGE_FORMATS, "json", *EXPORTS)
ANSWERS_FILE = "answers.csv"

# Roughly, milliseconds for one variant; workers pay off only past the time they take to start.
_COSTS = {"pdf": 60, "docx": 400}
_COST_OF_ANY_VARIANT, _WORTH_A_FORK, _WORTH_A_NEW_PROCESS = 10, 150, 2500


@dataclass(frozen=True)
class Built:
    """`files` are paths within `folder`. `notices` are for the user to read."""

    folder: Path
    key: Key
    files: list[str]
    notices: list[str]


@dataclass(slots=True)
class _Share:
    """What one variant adds to the build."""

    variant: StoredVariant
    digests: Digests
    table_rows: list[tuple[object, ...]]
    pieces: dict[str, Any]
    flaws: list[str]


@dataclass(frozen=True)
class _Job:
    spec: Spec
    to: Sequence[str]
    stage: Path
    fragment: bool

    def __call__(self, seat: Seat) -> _Share:
        variant = make_variant(self.spec, seat)
        digests: Digests = {}
        if any(name in PAGE_FORMATS for name in self.to):
            digests |= self.stage_document(pages.sheet(variant), _sheet_name(seat))
            digests |= self.stage_document(
                pages.solutions(variant), f"solutions/solution-{seat.stem}"
            )
        pieces = {name: export_named(name).piece(variant) for name in self.to if name in EXPORTS}
        flaws = [
            f"Exercise {number}, {flaw}, so marking cannot rely on it."
            for number, exercise in enumerate(variant.exercises, start=1)
            for flaw in exercise.flaws
        ]
        return _Share(stored(variant), digests, key_table_rows(variant), pieces, flaws)

    def stage_document(self, document: Document, name: str) -> Digests:
        folder, slash, stem = name.rpartition("/")
        options = formats.Options(
            self.spec.paper, self.fragment, self.spec.folders, f"figures/{stem}-"
        )
        files = {}
        for to in self.to:
            if to in PAGE_FORMATS:
                output = formats.write(document, to, options)
                files[f"{name}.{to}"] = output.content
                files |= {folder + slash + asset: data for asset, data in output.assets.items()}
        return stage_files(self.stage, files)


def _sheet_name(seat: Seat) -> str:
    return f"students/sheet-{seat.stem}"


def build(
    spec: Spec,
    seats: Sequence[Seat],
    to: Sequence[str],
    path: Path,
    *,
    only: bool = False,
    replace_key: bool = False,
    fragment: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Built:
    """With `only`, the seats are part of a class whose other files stay as they are."""
    folder = OutputFolder(path)
    with folder.staging() as stage:
        job = _Job(spec, to, stage, fragment)
        shares = []
        with closing(workers.in_parallel(job, seats, _workers(job, seats))) as outcomes:
            for share in outcomes:
                shares.append(share)
                if progress:
                    progress(len(shares), len(seats))
        key = Key(FORMAT_VERSION, spec.title, spec.course, spec.seed, [s.variant for s in shares])
        digests = {name: value for share in shares for name, value in share.digests.items()}
        notices = list(dict.fromkeys(flaw for share in shares for flaw in share.flaws))
        joins_a_class = only and (path / KEY_FILE).exists()
        if joins_a_class:
            check_part_of_class(key, path)
        else:
            files = _class_files(job, key, shares, seats, notices)
            notices += keep_earlier_key(key, path, replace_key)
            if folder.is_users(ANSWERS_FILE):
                del files[ANSWERS_FILE]
                notices.append(f"{ANSWERS_FILE} has been filled in, so it was left as it is.")
            digests |= stage_files(stage, files) | job.stage_document(answer_key(key), "key")
        edited = folder.commit(stage, digests, keep_others=joins_a_class)
    notices += [
        f"{name} is from an earlier build, but you have edited it, so it was kept."
        for name in edited
        if name != ANSWERS_FILE
    ]
    return Built(path, key, sorted(digests), notices)


def _workers(job: _Job, seats: Sequence[Seat]) -> int:
    cost = len(seats) * (_COST_OF_ANY_VARIANT + sum(_COSTS.get(name, 0) for name in job.to))
    count = min(workers.cores(), len(seats))
    if count == 1 or cost < (_WORTH_A_FORK if workers.can_fork() else _WORTH_A_NEW_PROCESS):
        return 1
    # One variant first: it finds a bad spec early, and forked workers inherit its derivations.
    make_variant(job.spec, seats[0])
    return count


def _class_files(
    job: _Job, key: Key, shares: Sequence[_Share], seats: Sequence[Seat], notices: list[str]
) -> dict[str, bytes]:
    rows = (row for share in shares for row in share.table_rows)
    files = {
        KEY_FILE: key_bytes(key),
        "key-table.csv": csv_bytes(KEY_TABLE_HEADER, rows),
        ANSWERS_FILE: blank_answers(key.variants),
    }
    if "pdf" in job.to and len(seats) > 1:
        sheets = [job.stage / f"{_sheet_name(seat)}.pdf" for seat in seats]
        files["class-print.pdf"] = formats.join_pdfs(sheets)
    for name in job.to:
        if name in EXPORTS:
            exported = export_named(name).assemble(job.spec, [s.pieces[name] for s in shares])
            files |= exported.files
            notices += exported.notices
    return files
