import io

from PIL import Image

import derive
from derive.documents.tree import Figure


def _figure(name):
    """A PNG is as many pixels wide as its name has letters, so that a test can tell which it is."""
    png = io.BytesIO()
    Image.new("RGB", (len(name), 1)).save(png, "png")
    drawn = {"png": png.getvalue(), "svg": b'<svg xmlns="http://www.w3.org/2000/svg"/>'}
    return Figure(name, f"The {name}", drawn.get)


@derive.kind("Awkward", words=derive.Option("plain", "text to quote"))
def awkward(draw, words):
    """Every form of answer, with extreme numbers, figures and the user's own words."""
    slip = derive.Mistake("slip", rf"Not \frac{{S_{{xy}}}}{{S_{{xx}}}}: {words}")
    a, b = derive.given("a", 400), derive.given("b", 300)
    c = derive.given("c", draw.whole(1, 10**6) * 3 + 1)
    third = derive.step("t", c / 3)
    whole = derive.step("w", third * third / c)
    small = derive.step("r", 1 / a + 1)
    options = derive.Choice(["maths", "words", "plain"], "maths", {"words": slip})
    parts = {
        "large": derive.Part(derive.step("L", a * b, {slip: a + b}), [slip]),
        "tiny": derive.Part(derive.step("s", b / 10**7, {slip: a / 10**7}), [slip], places=6),
        "zero": derive.Part(derive.step("z", a - a), places=4),
        "matrix": derive.Part(derive.Matrix("M", [[a, b, third], [whole, c, small]]), points=0.5),
        "pick": derive.Part(options),
        "formula": derive.Part(derive.Formula(f"{c.value}x^2")),
        "explain": derive.Part(derive.Text(), points=1.5),
    }
    figures = {"plot": _figure("plot"), "sketch": _figure("sketch")}
    return derive.Exercise(parts, {"words": words, "c": c, **figures})
