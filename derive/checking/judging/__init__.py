"""From statements to verdicts."""
