"""Exact numbers, formulas that keep their order, and their printing."""
