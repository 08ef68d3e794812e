"""PDF, compiled by the typst wheel with no TeX and no network."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from derive.documents.maths.typst import string
from derive.documents.options import Options, Output
from derive.documents.tree import Document
from derive.documents.typst_source import source
from derive.errors import InputError

# The built-in fonts have all of Latin-1.
_UNUSUAL = re.compile(r"[^\x00-\xff\u200b]")


def write(documents: Sequence[Document], options: Options) -> Output:
    if len(documents) == 1:
        return Output(_compile(source(documents[0], options)))
    from derive.documents.print_file import join_pdfs

    # Set as one document, a class would hold all its pages in memory at once.
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.pdf") for number in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            file.write_bytes(_compile(source(document, options)))
        return Output(join_pdfs(files))


@cache
def _compiler(system_fonts: bool) -> typst.Compiler:
    return typst.Compiler(font_paths=typst.Fonts(include_system_fonts=system_fonts))


def _compile(text: str) -> bytes:
    """The wheel's own fonts give the same bytes on every machine, so they are tried first."""
    lacking = [letter for letter in sorted(set(_UNUSUAL.findall(text))) if not _has(letter, False)]
    for letter in lacking:
        if not _has(letter, True):
            raise _no_glyph(letter)
    try:
        content, warnings = _compiler(bool(lacking)).compile_with_warnings(
            text.encode(), timestamp=0
        )
        if any("unknown font" in warning.message for warning in warnings):
            content = _compiler(True).compile(text.encode(), timestamp=0)
    except typst.TypstError as error:
        raise InputError(f"the PDF cannot be set: {error.message}", "frames/page.typ") from None
    assert isinstance(content, bytes)
    return content


@cache
def _has(letter: str, system_fonts: bool) -> bool:
    """Typst prints a box for a missing glyph, but refuses to under the archival standard."""
    try:
        probe = f"#{string('a' + letter)}".encode()
        _compiler(system_fonts).compile(probe, pdf_standards=["a-2b"], timestamp=0)
    except typst.TypstError:
        return False
    return True


def _no_glyph(letter: str) -> InputError:
    name = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
    return InputError(
        f"no font on this computer has '{letter}' ({name}), so a PDF would show an empty box. "
        "Install a font that has it, such as one of the Noto family, or write html or docx instead."
    )
