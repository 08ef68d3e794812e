"""Finding a kind by name: built in, or a Python file beside the spec."""

import pkgutil
import re
import runpy
import traceback
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from derive.errors import InputError, unknown
from derive.exercises import kinds
from derive.exercises.kind import Kind
from derive.fields import folded

_REMEDIES = {
    "not supported between .*'Quantity'|Quantity doesn't|operand type.*'Quantity'": (
        "A quantity's number is its .value."
    ),
    "codec can't decode": "Save the file as UTF-8.",
    "'Operation'": "Name the formula with step(symbol, formula); the result has a .value.",
    "Rational instance|[sS]ympify": "Put a SymPy expression in formula(expression, x=quantity).",
    "unexpected keyword argument|required positional argument": (
        "A kind's function takes draw, then one argument for each Option in its @kind(...)."
    ),
}


def built_in_names() -> list[str]:
    return sorted(folded(module.name) for module in pkgutil.iter_modules(kinds.__path__))


def find_kind(name: str, folder: Path | None = None, place: str = "") -> Kind:
    """A built-in kind, or else the one that `name`.py in `folder` defines. That runs its code."""
    if (built_in := folded(name).replace("-", "_")) and folded(name) in built_in_names():
        found: Kind = getattr(import_module(f"{kinds.__name__}.{built_in}"), built_in)
        return found
    own = {folded(path.stem): path for path in sorted(folder.glob("*.py"))} if folder else {}
    if path := own.get(folded(name.removesuffix(".py"))):
        return load_kind(path)
    raise unknown("kind", name, [*built_in_names(), *own], place)


def load_kind(path: Path) -> Kind:
    try:
        defined = runpy.run_path(str(path))
    except Exception as error:
        raise authors_error(error, path) from error
    own = [
        value
        for value in defined.values()
        if isinstance(value, Kind) and value.build.__code__.co_filename == str(path)
    ]
    if len(own) != 1:
        raise InputError(f"must define one function under @kind(TITLE), not {len(own)}", str(path))
    template = path.with_suffix(".md")
    if not template.is_file():
        raise InputError(f"its template {template.name} is missing", str(path))
    return replace(own[0], name=folded(path.stem), template=template.name, folder=path.parent)


def authors_error(error: Exception, path: Path) -> InputError:
    """A fault in a user's kind, placed at the line of their file."""
    lines = [
        frame.lineno
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == str(path)
    ] or [getattr(error, "lineno", None)]
    place = f"{path}:{lines[-1]}" if lines[-1] else str(path)
    remedy = next((text for sign, text in _REMEDIES.items() if re.search(sign, str(error))), "")
    return InputError(f"{type(error).__name__}: {error}\n{remedy}".strip(), place)
