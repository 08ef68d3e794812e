# A kind of exercise. It takes its name from this file, and its prose from the .md file beside it.

from derive import Choice, Exercise, Mistake, Option, Part, given, kind, sqrt, step

# A mistake has an id for the class summary, and feedback that gives no answer away.
NO_ROOT = Mistake("no-root", "A mean's standard error shrinks with the root of n, not with n.")
SD_FOR_SE = Mistake("sd-for-se", "This measures a mean against the spread of single values.")


@kind("A standardised mean", largest=Option(100, "the largest sample size", within=(20, 1000)))
def standardised_mean(draw, largest):
    """The standard error of a mean, and how far the mean lies from a stated value."""
    # Take every random choice from `draw`, so that a seed always gives the same variant.
    n = given("n", draw.whole(10, largest))
    sigma = given(r"\sigma", draw.decimal(4, 12, step=draw.by_difficulty(1, 0.5, 0.1)))
    mu = given(r"\mu", draw.whole(40, 60))
    mean = given(r"\bar x", mu.value + draw.sign() * draw.decimal(1, 5))

    # A step has a symbol, a formula, and the formulas that its mistakes would use instead.
    se = step(r"\mathrm{SE}", sigma / sqrt(n), {NO_ROOT: sigma / n})
    z = step("z", (mean - mu) / se, {SD_FOR_SE: (mean - mu) / sigma})

    # Numbers that make a poor exercise are drawn again.
    draw.require(abs(abs(z.value) - 2) > 0.2, "z is too close to 2")

    verdict = Choice(draw.shuffled(["far", "near"]), "far" if abs(z.value) > 2 else "near")
    parts = {
        "se": Part(se, targets=[NO_ROOT]),
        "z": Part(z, targets=[SD_FOR_SE], points=2),
        "verdict": Part(verdict),
    }
    return Exercise(parts, {"n": n, "sigma": sigma, "mu": mu, "mean": mean, "se": se, "z": z})
