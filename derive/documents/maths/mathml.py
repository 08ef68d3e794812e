"""Formulas as MathML Core, the part of MathML that every browser sets."""

from xml.etree.ElementTree import Element, tostring

from derive.documents.maths.skeleton import by_skeleton
from derive.documents.maths.structure import fenced, parse


@by_skeleton
def mathml(latex: str) -> str:
    """What goes inside a `math` element."""
    row = parse(latex)
    for element in list(row.iter()):
        _restyle(element)
    return "".join(tostring(child, "unicode", short_empty_elements=False) for child in row)


def _restyle(element: Element) -> None:
    """Ask in CSS for what Core dropped, and for what needs a maths font that phones lack."""
    brackets = fenced(element)
    if brackets and brackets[::2] == ("[", "]") and [it.tag for it in brackets[1]] == ["mtable"]:
        element[:] = brackets[1]
        element.set("class", "matrix")
    elif element.tag == "menclose":
        element.tag, element.attrib = "mrow", {"style": "border:1px solid;padding:.2em"}
    elif element.tag == "munder" and element[1].text == "―":
        element.tag, element.attrib = "mrow", {"style": "border-bottom:1px solid"}
        del element[1]
    elif element.tag in ("msub", "msup", "msubsup", "munder", "munderover"):
        for sign in (sign for script in element[1:] for sign in script.iter("mo")):
            sign.attrib |= {"lspace": "0", "rspace": "0"}
    elif element.tag == "mtd" and (side := element.attrib.pop("columnalign", None)):
        element.set("style", f"text-align:{side};text-align:-webkit-{side}")
