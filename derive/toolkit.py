"""All that the built-in kinds are made from, for users' kinds on regression."""

from derive.algebra import distributions, expression, latex, numbers
from derive.calculation.planting import planted
from derive.calculation.quantities import TABLE_PLACES, Evaluation
from derive.calculation.style import MOST_PLACES
from derive.exercises.ingredients import (
    blanks,
    common_parts,
    designs,
    line_designs,
    misconceptions,
    restating,
    summary_designs,
    two_groups,
)
from derive.exercises.ingredients.concepts import questions, topics
from derive.exercises.ingredients.figures import Figures
from derive.exercises.ingredients.independent_fits import independent_fits
from derive.exercises.ingredients.software_output import summary_listing
from derive.exercises.own_problems import analysed
from derive.models import crossings, judgement, mistakes, notation, problem, recoding
from derive.models.analysis import Analysis
from derive.models.anova import Anova
from derive.models.estimates import Combination
from derive.models.memo import once
from derive.models.problem_files import problem_from, read_problem
from derive.solutions.transforms import LARGEST_PRINTED

__all__ = [
    "LARGEST_PRINTED",
    "MOST_PLACES",
    "TABLE_PLACES",
    "Analysis",
    "Anova",
    "Combination",
    "Evaluation",
    "Figures",
    "analysed",
    "blanks",
    "common_parts",
    "crossings",
    "designs",
    "distributions",
    "expression",
    "independent_fits",
    "judgement",
    "latex",
    "line_designs",
    "misconceptions",
    "mistakes",
    "notation",
    "numbers",
    "once",
    "planted",
    "problem",
    "problem_from",
    "questions",
    "read_problem",
    "recoding",
    "restating",
    "summary_designs",
    "summary_listing",
    "topics",
    "two_groups",
]
