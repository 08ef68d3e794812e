"""Where templates live, and the delimiters that keep Jinja clear of TeX."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import jinja2

Folders: TypeAlias = tuple[Path, ...]

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the folder inside the package; a checkout holds it beside the package.
BUILT_IN = (_PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent) / "templates"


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
