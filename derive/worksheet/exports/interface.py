"""What the build asks of an export."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, cast

from derive.worksheet.spec import Spec
from derive.worksheet.variants import Variant

EXPORTS = ("moodle", "qti", "practice")


@dataclass(frozen=True)
class Exported:
    """Files by their path in the output folder, and what the user must be told about them."""

    files: dict[str, bytes]
    notices: list[str] = field(default_factory=list)


class Export(Protocol):
    """A module of this package, named as in `EXPORTS`."""

    def piece(self, variant: Variant) -> Any:
        """One variant's share, made in a worker process."""

    def assemble(self, spec: Spec, pieces: Sequence[Any]) -> Exported: ...


def export_named(name: str) -> Export:
    return cast(Export, import_module(f"{__package__}.{name}"))
