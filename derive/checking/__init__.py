"""Verdicts on written work and typed answers."""
