"""Rewrites TTML as it is found, in any of its namespaces, into the strict form that ttconv reads."""

import math
import re
from dataclasses import dataclass
from html.entities import name2codepoint
from xml.etree.ElementTree import Element, ElementTree, SubElement

from lxml import etree

from sidecue_analysis.subtitles.block import Report
from sidecue_analysis.subtitles.ttml_times import TIMING, clock_of
from sidecue_core.errors import SidecueError

MAX_ELEMENTS = 1_000_000
MAX_CHANGES = 100

_TT, _TTS, _XML = (
    "{http://www.w3.org/ns/ttml}",
    "{http://www.w3.org/ns/ttml#styling}",
    "{http://www.w3.org/XML/1998/namespace}",
)
_HTML_ENTITY = re.compile(r"&(\w{2,8});")
_HIDING = ("display", "visibility", "opacity")
_KEPT = {name: _TTS + name for name in _HIDING} | {name: name for name in ("style", "region", "timeContainer")}
_KEPT["id"] = _XML + "id"
_INLINE = ("span", "p", "div", "i", "b", "u", "em", "strong", "font", "a")


@dataclass(frozen=True)
class Origin:
    """What ttconv does not keep of an element."""

    line: int
    voice: str | None = None
    language: str = ""
    is_timed: bool = False


class Source:
    """`tree` is for ttconv. It passes `xml:lang` on to its model, so there that holds an index into `origins`."""

    def __init__(self, text: str, report: Report) -> None:
        root = _parse(text)
        self.clock = clock_of(root)
        self.language = _attributes(root).get("lang", "")
        self.origins = [Origin(1, language=self.language)]
        self.declared_start = root.findtext(".//{*}documentStartOfProgramme", "")
        self._report = report
        self._names = {
            _attributes(agent).get("id"): " ".join(agent.findtext("{*}name", "").split())
            for agent in root.iter("{*}agent")
        }
        copy = Element(_TT + "tt", {_XML + "lang": "0"})
        head = SubElement(copy, _TT + "head")
        for group, names in (("styling", ("initial", "style")), ("layout", ("region",))):
            into = SubElement(head, _TT + group)
            for name in names:
                for element in root.iterfind(f"{{*}}head/{{*}}{group}/{{*}}{name}"):
                    self._copy(element, name, into, self.origins[0], 0)
        outer = SubElement(copy, _TT + "body")
        for body in root.iterchildren("{*}body"):  # As a div, which may hold paragraphs directly.
            self._copy(body, "div", outer, self.origins[0], 0)
        self.tree = ElementTree(copy)

    def _copy(self, element: etree._Element, tag: str, into: Element, outer: Origin, base: float) -> None:
        given, line = _attributes(element), element.sourceline or 0
        try:
            times = {name: self.clock.seconds(given[name]) for name in TIMING if given.get(name)}
        except ValueError as error:
            self._report(f"line {line}", f"skipped a cue with a malformed timestamp: {str(error)[:80]!r}")
            return
        start = times.get("begin", base)
        if tag == "p" and times.get("end", math.inf) < times.get("begin", 0):
            self._report(f"line {line}", "skipped a cue that ends before it starts")
            return
        if self.clock.is_timecode:  # Timecodes are labels, not offsets from the parent.
            times |= {name: max(times[name] - base, 0) for name in ("begin", "end") if name in times}
        origin = self._origin(given, tag, line, outer, is_timed=bool(times))
        into, timing = _timed(into, tag, times)
        kept = {_KEPT[name]: value for name, value in given.items() if name in _KEPT}
        copy = SubElement(into, _TT + tag, kept | timing | {_XML + "lang": str(len(self.origins))})
        self.origins.append(origin)
        self._copy_content(element, tag, copy, origin, start)

    def _origin(self, given: dict[str, str], tag: str, line: int, outer: Origin, *, is_timed: bool) -> Origin:
        agents = (self._names.get(agent) or agent for agent in given.get("agent", "").split())
        language = given.get("lang", outer.language) if tag == "div" else outer.language
        return Origin(line, " and ".join(agents) or outer.voice, language, outer.is_timed or is_timed)

    def _copy_content(self, element: etree._Element, tag: str, copy: Element, origin: Origin, start: float) -> None:
        copy.text = element.text
        for child in element:
            if name := _role(child, tag):
                self._copy(child, name, copy, origin, start)
            if len(copy):
                copy[-1].tail = (copy[-1].tail or "") + (child.tail or "") or None
            else:
                copy.text = (copy.text or "") + (child.tail or "") or None
        if sum(child.tag == _TT + "set" for child in copy) > MAX_CHANGES:
            cause = f"an element is shown and hidden more than the limit of {MAX_CHANGES} times"
            raise SidecueError(cause, place=f"line {element.sourceline or 0}")


def _timed(into: Element, tag: str, times: dict[str, float]) -> tuple[Element, dict[str, str]]:
    """The parent that a copy goes into, and the attributes that time it."""
    timing = {name: f"{seconds:.6f}s" for name, seconds in times.items()}
    is_delayed = "begin" in times or into.get("timeContainer") == "seq"
    if is_delayed and times.keys() <= {"begin"} and tag in ("div", "p", "span"):
        # ttconv forgets a delay when it works out an end from the children's, except in a sequence.
        return SubElement(into, _TT + ("span" if tag == "span" else "div"), timing | {"timeContainer": "seq"}), {}
    return into, timing


def _role(element: etree._Element, parent: str) -> str | None:
    """What an element is copied as, if it bears on which words are seen and when."""
    name, given = str(element.tag).rpartition("}")[2], _attributes(element)
    if name == "set":
        return name if parent != "br" and given.keys() & _HIDING else None
    if parent == "div":
        return {"div": "div", "p": "p", "span": "p"}.get(name)
    if parent in ("p", "span") and given.get("ruby") not in ("text", "textContainer", "delimiter"):
        return "br" if name == "br" else "span" if name in _INLINE else None
    return name if (parent, name) == ("region", "style") else None


def _parse(text: str) -> etree._Element:
    if text.count("<") > 2 * MAX_ELEMENTS:
        raise SidecueError(f"more than the limit of {MAX_ELEMENTS:,} XML elements")
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(_HTML_ENTITY.sub(_as_number, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise SidecueError(f"not well-formed XML: {error.msg}", place=f"line {error.lineno}") from error
    if etree.QName(root).localname != "tt":
        raise SidecueError(f"expected TTML, whose root element is <tt>, got <{etree.QName(root).localname}>")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise SidecueError("declared XML entities are not read", place=f"line {entity.sourceline}")
    return root


def _as_number(entity: re.Match[str]) -> str:
    """XML lacks HTML's names, such as `&nbsp;`, which editors write all the same."""
    return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]


def _attributes(element: etree._Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}
