"""Worked solutions, proofs and figures, as documents."""
