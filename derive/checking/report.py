"""A report for the terminal, or as a document."""

import re
import textwrap

from derive.checking.judging.findings import Verdict
from derive.checking.verdicts import Line, Report
from derive.documents.templates import Folders
from derive.documents.tree import Code, Document, Inline, Inlines, Strong, Table

_COLOURS = {Verdict.OK: 32, Verdict.UNCHECKED: 36, Verdict.CARRIED: 33, Verdict.WRONG: 31}
_LONGEST_READING = 400
_WIDTH = 100


def summary(report: Report) -> str:
    if not report.lines:
        return "No mathematical claim was found."
    counts = ", ".join(f"{report.count(each)} {each}" for each in Verdict if report.count(each))
    if report.first_wrong:
        return f"The first wrong line is line {report.first_wrong}. Lines: {counts}."
    return f"No error was found. Lines: {counts}."


def _reading(line: Line) -> str:
    text = line.read_as
    return text if len(text) <= _LONGEST_READING else text[:_LONGEST_READING] + " …"


def _label(line: Line) -> str:
    return f"{line.verdict} [{line.mistake}]" if line.mistake else line.verdict


def report_text(report: Report, colour: bool = False, withhold: bool = False) -> str:
    """One `file:line: verdict: reading` for each line, with any explanation below it."""
    rows = []
    for line in report.lines:
        place = ":".join(
            str(each) for each in (report.source or "line", line.line, line.column) if each
        )
        label = f"\x1b[1;{_COLOURS[line.verdict]}m{_label(line)}\x1b[0m" if colour else _label(line)
        rows.append(f"{place}: {label}: {_printable(_reading(line))}")
        if line.verdict is not Verdict.CARRIED:
            message = _printable(line.message(withhold))
            rows += textwrap.wrap(message, _WIDTH, initial_indent="    ", subsequent_indent="    ")
    return "\n".join([*rows, *([""] if rows else []), summary(report)]) + "\n"


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def report_document(report: Report, withhold: bool = False, folders: Folders = ()) -> Document:
    from derive.documents.prose import render

    def verdict(line: Line) -> Inline:
        return Strong([line.verdict.value]) if line.verdict is Verdict.WRONG else line.verdict.value

    rows: list[list[Inlines]] = [
        [[str(each.line)], [verdict(each)], [_printable(_reading(each))]] for each in report.lines
    ]
    remarks = [
        {
            "line": each,
            "written": Code(_printable(each.text.strip()[:_LONGEST_READING])),
            "message": _printable(each.message(withhold)),
        }
        for each in report.lines
    ]
    context = {
        "summary": summary(report),
        "wrong": [
            each
            for each, line in zip(remarks, report.lines, strict=True)
            if line.verdict is Verdict.WRONG
        ],
        "unchecked": [
            each
            for each, line in zip(remarks, report.lines, strict=True)
            if line.verdict is Verdict.UNCHECKED
        ],
        "table": Table([["Line"], ["Verdict"], ["Read as"]], rows, "rll") if rows else None,
        "has_carried": bool(report.count(Verdict.CARRIED)),
    }
    return Document(
        "Check of written work",
        render("check/report.md", context, folders=folders),
        subtitle=report.source,
    )
