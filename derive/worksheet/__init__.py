"""Specs, rosters, variants, keys, and the marks of a class."""
