"""Where the built-in templates are. Finding them does not load Jinja."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the folder inside the package; a checkout holds it beside the package.
BUILT_IN = (_PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent) / "templates"
