"""LaTeX maths measured, broken into lines, and converted for the formats that do not read it."""
