"""The values of formulas at random points, under what a page has established."""
