"""The problem behind the exercises on where two lines can be told apart."""

from derive.exercises import line_designs, restating
from derive.exercises.draw import Draw
from derive.exercises.own_problems import analysed
from derive.models.analysis import Analysis


def interaction_model(draw: Draw, needs_point: bool = False) -> Analysis:
    """Two groups' coefficients with their covariance, as a question prints them."""
    analysis = analysed(
        draw,
        lambda: line_designs.lines_with_error(draw),
        'two lines that are not parallel, with their covariance (not variance = "separate")'
        + (", and a value for at" if needs_point else ""),
        lambda own: (
            restating.has_two_slopes(own)
            and restating.has_one_df(restating.refitted(own, "interaction"))
            and (restating.has_point(own) or not needs_point)
        ),
    )
    if needs_point and draw.own_problem:
        analysis = restating.with_point(analysis)
    return restating.as_interaction_model(analysis)
