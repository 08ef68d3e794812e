"""Derive, solve, set and check regression exercises that compare groups."""

import lazy_loader

# The public names are in __init__.pyi. Each loads on first use, so that `--help` loads little.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
