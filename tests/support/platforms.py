"""Small readers that import and score our exports as Moodle and Canvas do, sharing no code."""

import base64
import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from fractions import Fraction
from urllib.parse import unquote

import lxml.html
from lxml import etree

_GAP_START = re.compile(r"\{(\d*):([A-Z_]+):")
_ALTERNATIVE = re.compile(r"(=|%\d+%)?(.+?)(?:(?<!\\)#(.*))?", re.S)
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def words(markup):
    """The text that a browser shows."""
    return " ".join(lxml.html.fragment_fromstring(markup, "div").text_content().split())


def maths(markup):
    """What MathJax would set: delimiters count only within one text node."""
    texts = lxml.html.fragment_fromstring(markup, "div").itertext()
    return [found for text in texts for found in re.findall(r"\\\((.*?)(?:\\\)|$)", text, re.S)]


def png_width(data):
    assert data.startswith(b"\x89PNG")
    return int.from_bytes(data[16:20])


@dataclass
class Alternative:
    credit: Fraction
    text: str
    feedback: str


@dataclass
class Gap:
    weight: int
    type: str
    alternatives: list

    def match(self, response):
        """The first alternative that a typed number, or the position of an option, fits."""
        if self.type != "NUMERICAL":
            return self.alternatives[response]
        for alternative in self.alternatives:
            centre, tolerance = map(Fraction, alternative.text.split(":"))
            if abs(Fraction(response) - centre) <= tolerance:
                return alternative
        return Alternative(Fraction(0), "", "")


@dataclass
class MoodleQuestion:
    type: str
    category: list
    name: str
    text: str
    node: object
    gaps: list

    def field(self, tag):
        return self.node.findtext(f"{tag}/text")

    def files(self, tag):
        found = self.node.iterfind(f"{tag}/file[@path='/'][@encoding='base64']")
        return {file.get("name"): base64.b64decode(file.text) for file in found}


def _unquoted(text):
    return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")


def _alternative(text):
    mark, answer, feedback = _ALTERNATIVE.fullmatch(text).groups("")
    credit = Fraction(1) if mark == "=" else Fraction(int(mark.strip("%") or 0), 100)
    return Alternative(credit, _unquoted(answer), _unquoted(feedback))


def _take_gaps(text):
    gaps = []
    while start := _GAP_START.search(text):
        end = re.compile(r"(?<!\\)\}").search(text, start.end())
        body = re.split(r"(?<!\\)~", text[start.end() : end.start()])
        gap = Gap(int(start[1] or 1), start[2], [_alternative(each) for each in body])
        assert any(each.credit == 1 for each in gap.alternatives)
        if gap.type == "NUMERICAL":
            numbers = [number for each in gap.alternatives for number in each.text.split(":")]
            assert all(map(_NUMBER.fullmatch, numbers))
        gaps.append(gap)
        text = f"{text[: start.start()]}{{#{len(gaps)}}}{text[end.end() :]}"
    assert len(re.findall(r"\{#\d+\}", text)) == len(gaps)
    return text, gaps


def _plain_name(text):
    return html.unescape(re.sub(r"<[^>]*>", "", text)).strip()


def read_moodle(data):
    root, category, questions = etree.fromstring(data), [], []
    assert root.tag == "quiz"
    for node in root:
        if node.get("type") == "category":
            path = re.split(r"(?<!/)/(?!/)", node.findtext("category/text"))
            category = [_plain_name(name.replace("//", "/")) for name in path]
            continue
        text, gaps = node.findtext("questiontext/text"), []
        if node.get("type") == "cloze":
            text, gaps = _take_gaps(text)
            assert gaps
        name = _plain_name(node.findtext("name/text"))
        questions.append(MoodleQuestion(node.get("type"), category, name, text, node, gaps))
    return questions


@dataclass
class CanvasItem:
    title: str
    type: str
    text: str
    comments: dict
    options: dict
    ranges: list = field(default_factory=list)
    right: list = field(default_factory=list)
    shown_for: dict = field(default_factory=dict)

    def is_right(self, response):
        """A number is rounded to four places, and any numeric condition earns full marks."""
        if self.options:
            return list(self.options)[response] in self.right
        return any(low <= round(Fraction(response), 4) <= high for low, high in self.ranges)


@dataclass
class CanvasGroup:
    title: str
    pick: int
    points: Fraction
    items: list


@dataclass
class CanvasQuiz:
    title: str
    settings: dict
    groups: list
    files: dict

    @property
    def items(self):
        return [item for group in self.groups for item in group.items]

    def images(self, markup):
        sources = lxml.html.fragment_fromstring(markup, "div").xpath(".//img/@src")
        return [self.files[unquote(it).removeprefix("$IMS-CC-FILEBASE$/")] for it in sources]


def _parsed(data):
    root = etree.fromstring(data)
    for element in root.iter():
        element.tag = etree.QName(element).localname
    return root


def _item(node):
    facts = {it[0].text: it[1].text for it in node.iter("qtimetadatafield")}
    comments = {it.get("ident"): it.findtext(".//mattext") for it in node.iter("itemfeedback")}
    labels = node.iterfind(".//render_choice/response_label")
    options = {it.get("ident"): it.findtext(".//mattext") for it in labels}
    text = node.findtext("presentation/material/mattext")
    assert len(text) <= 16 * 1024
    item = CanvasItem(node.get("title"), facts["question_type"], text, comments, options)
    for condition in node.iter("respcondition"):
        chosen = condition.findtext(".//varequal")
        bounds = [condition.findtext(f".//{tag}") for tag in ("vargte", "varlte")]
        if any(bounds):
            assert all(map(_NUMBER.fullmatch, bounds))
            item.ranges.append(tuple(map(Fraction, bounds)))
        if chosen and condition.findtext("setvar") == "100":
            item.right.append(chosen)
        for shown in condition.iter("displayfeedback"):
            item.shown_for[chosen] = comments[shown.get("linkrefid")]
    assert all(not end or abs(end) >= Fraction("0.0001") for it in item.ranges for end in it)
    return item


def read_canvas(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert sum(map(len, files.values())) < 100 * len(data)
    manifest = _parsed(files.pop("imsmanifest.xml"))
    assert sorted(manifest.xpath("//file/@href")) == sorted(files)
    (resource,) = manifest.xpath("//resource[@type='imsqti_xmlv1p2']")
    needs = resource.find("dependency").get("identifierref")
    (settings,) = manifest.xpath(f"//resource[@identifier='{needs}']/@href")
    assessment = _parsed(files[resource.find("file").get("href")]).find("assessment")
    idents = assessment.xpath(".//item/@ident | .//section/@ident")
    assert len(set(idents)) == len(idents)
    groups = [
        CanvasGroup(
            section.get("title"),
            int(section.findtext(".//selection_number")),
            Fraction(section.findtext(".//points_per_item")),
            [_item(node) for node in section.iter("item")],
        )
        for section in assessment.iterfind("section/section")
    ]
    values = {node.tag: node.text for node in _parsed(files[settings])}
    return CanvasQuiz(assessment.get("title"), values, groups, files)
