"""Writing the gradebook, the feedback, the summary and the grader's list into a folder."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from derive.documents.formats import Options, write
from derive.documents.tree import Document
from derive.errors import InputError
from derive.worksheet.folder import OutputFolder, stage_files
from derive.worksheet.key import KEY_FILE
from derive.worksheet.marking.by_hand import LIST_STEM, list_to_mark
from derive.worksheet.marking.feedback import feedback
from derive.worksheet.marking.gradebook import Gradebook, gradebook_csv
from derive.worksheet.marking.register import seat_of
from derive.worksheet.marking.sharing import for_each_student
from derive.worksheet.marking.summary import summary

GRADEBOOK_FILE, CHECKS_FILE = "gradebook.csv", "checks.csv"
_SIGNS = {KEY_FILE: "sheets", GRADEBOOK_FILE: "grades", CHECKS_FILE: "checks of written work"}


def results_folder(path: Path, own_file: str) -> OutputFolder:
    """Files that a run does not write again are removed, so a folder serves one command."""
    for name, content in _SIGNS.items():
        if name != own_file and (path / name).exists():
            cause = f"holds {content}; choose another folder, such as a new one inside it"
            raise InputError(cause, str(path))
    return OutputFolder(path)


def page_files(document: Document, name: str, to: str, options: Options) -> dict[str, bytes]:
    """Only pages at the top of the folder have figures, which go beside them."""
    output = write(document, to, options)
    return {f"{name}.{'txt' if to == 'text' else to}": output.content, **output.assets}


def save_grades(
    book: Gradebook, path: Path, to: str, options: Options, withhold: bool = False
) -> list[str]:
    """Returns the paths written within the folder, and those of lists with answers to mark."""
    folder = results_folder(path, GRADEBOOK_FILE)
    lists, kept = _lists_to_mark(book, folder)
    scripts = book.handed_in

    def page(index: int) -> tuple[Document, str]:
        if not index:  # first, so that its chart is drawn while other cores write feedback
            return summary(book, options.folders), "summary"
        script = scripts[index - 1]
        stem = replace(seat_of(script.variant), student=script.student).stem
        return feedback(book.key, script, withhold, options.folders), f"feedback/feedback-{stem}"

    with folder.staging() as stage:
        digests = stage_files(stage, {GRADEBOOK_FILE: gradebook_csv(book), **lists})
        for staged in for_each_student(
            lambda index: stage_files(stage, page_files(*page(index), to, options)),
            1 + len(scripts),
        ):
            digests |= staged
        folder.commit(stage, digests)
    return sorted([*digests, *kept])


def _lists_to_mark(book: Gradebook, folder: OutputFolder) -> tuple[dict[str, bytes], set[str]]:
    """A list that the grader has begun is theirs, so answers that it lacks go in a new one."""
    names = {entry.file for entries in book.by_hand.entries.values() for entry in entries}
    begun = set(filter(folder.is_users, names))
    unlisted, kept = [], set()
    for script, mark in book.pending:
        if listing := book.by_hand.files_listing(script.variant, mark) & begun:
            kept |= listing
        else:
            unlisted.append((script, mark))
    if not unlisted:
        return {}, kept
    free = (f"{LIST_STEM}{f'-{number}' * (number > 1)}.csv" for number in count(1))
    return {next(name for name in free if not folder.is_users(name)): list_to_mark(unlisted)}, kept
