"""PDF, compiled by the typst wheel with no TeX and no network."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.documents.options import Options, Output
from derive.documents.tree import Document
from derive.documents.typesetter import typeset
from derive.documents.typst_source import source


def write(documents: Sequence[Document], options: Options) -> Output:
    if len(documents) == 1:
        return Output(typeset(source(documents[0], options)))
    from derive.documents.print_file import join_pdfs

    # Set as one document, a class would hold all its pages in memory at once.
    with TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.pdf") for number in range(len(documents))]
        for file, document in zip(files, documents, strict=True):
            file.write_bytes(typeset(source(document, options)))
        return Output(join_pdfs(files))
