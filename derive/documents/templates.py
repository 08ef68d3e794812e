"""The template environment, with delimiters that keep Jinja clear of TeX."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import jinja2

from derive.documents.locations import BUILT_IN

Folders: TypeAlias = tuple[Path, ...]


@cache
def environment(
    folders: Folders = (), finalize: Callable[..., Any] | None = None
) -> jinja2.Environment:
    """Templates in `folders` take the place of the built-in ones of the same name."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, BUILT_IN], encoding="utf-8-sig"),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=finalize,
    )
