"""TTML, with its profiles EBU-TT, IMSC and DFXP.

ttconv's reader keeps neither speakers nor line numbers, and skips the older namespaces, so the tree is walked here.
"""

import re
from dataclasses import dataclass
from html.entities import name2codepoint

from lxml import etree

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.markup import LineBuilder
from sidecue_core.errors import SidecueError

_HTML_ENTITY = re.compile(r"&(\w{2,8});")
_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2}(?:[.,]\d{1,9})?)(?:[:;](\d{1,3})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)(h|ms|m|s|f|t|)")


@dataclass(frozen=True)
class _Clock:
    """A document's time parameters (TTML 2, 7.2 and I.3)."""

    frames: float
    multiplier: float
    ticks: float
    is_timecode: bool
    drops_frames: bool

    def seconds(self, expression: str) -> float:
        rate = self.frames * self.multiplier
        if offset := _OFFSET.fullmatch(expression.strip()):
            units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": 1 / rate, "t": 1 / self.ticks}
            return float(offset[1]) * units[offset[2]]
        clock = _CLOCK.fullmatch(expression.strip())
        if not clock:
            raise ValueError(expression)
        minutes = int(clock[1] or 0) * 60 + int(clock[2])
        whole, frames = minutes * 60 + float(clock[3].replace(",", ".")), int(clock[4] or 0)
        if not self.is_timecode:
            return whole + frames / rate
        dropped = 2 * (minutes - minutes // 10) if self.drops_frames else 0
        return (whole * self.frames + frames - dropped) / rate


@dataclass(frozen=True)
class _Interval:
    start: float
    end: float | None
    is_timed: bool


def read_ttml(text: str, report: Report) -> Track:
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(_HTML_ENTITY.sub(_as_number, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise SidecueError(f"not well-formed XML: {error.msg}", place=f"line {error.lineno}") from error
    if etree.QName(root).localname != "tt":
        raise SidecueError(f"expected TTML, whose root element is <tt>, got <{etree.QName(root).localname}>")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise SidecueError("declared XML entities are not read", place=f"line {entity.sourceline}")
    reader = _Reader(root, report)
    for body in root.iterchildren("{*}body"):
        reader.read(body, 0, _Interval(0, None, False), None)
    declared = root.findtext(".//{*}documentStartOfProgramme", "")
    start = reader.clock.seconds(declared) if _CLOCK.fullmatch(declared.strip()) else None
    return Track(reader.blocks, reader.clock.is_timecode, start, reader.clock.seconds("01:00:00:00"))


def _as_number(entity: re.Match[str]) -> str:
    """XML lacks HTML's names, such as `&nbsp;`, which editors write all the same."""
    return f"&#{name2codepoint[entity[1]]};" if entity[1] in name2codepoint else entity[0]


def _attributes(element: etree._Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}


def _clock(root: etree._Element) -> _Clock:
    given = _attributes(root)
    try:
        frames = float(given.get("frameRate", 30))
        numerator, denominator = map(int, given.get("frameRateMultiplier", "1 1").split())
        ticks = float(given.get("tickRate", frames if "frameRate" in given else 1))
        if not all(0.001 < number < 1e12 for number in (frames, numerator, denominator, ticks)):
            raise ValueError
    except ValueError as error:
        raise SidecueError("frame and tick rates must be positive numbers", place=f"line {root.sourceline}") from error
    is_timecode = given.get("timeBase") == "smpte"
    return _Clock(frames, numerator / denominator, ticks, is_timecode, given.get("dropMode") == "dropNTSC")


class _Reader:
    def __init__(self, root: etree._Element, report: Report) -> None:
        self.clock = _clock(root)
        self.blocks: list[Block] = []
        self._report = report
        self._names = {
            _attributes(agent).get("id"): " ".join(agent.findtext("{*}name", "").split())
            for agent in root.iter("{*}agent")
        }

    def read(self, element: etree._Element, base: float, parent: _Interval, voice: str | None) -> float:
        """Read a body, div or p whose times count from `base`, and return when it ends."""
        place = f"line {element.sourceline}"
        try:
            interval, voice = self._interval(element, base, parent), self._voice(element, voice)
            if etree.QName(element).localname == "p":
                builder = LineBuilder()
                if timed := self._write(element, interval, voice, builder):
                    ends = [part.end for part in timed if part.end is not None]
                    end = max(ends) if interval.end is None and len(ends) == len(timed) else interval.end
                    self.blocks.append(Block(min(part.start for part in timed), end, builder.lines, place))
                    return end or base
                if builder.lines:
                    self._report(place, "skipped a paragraph with no times")
                return base
        except ValueError as error:
            self._report(place, f"skipped a cue with a malformed timestamp: {str(error)[:80]!r}")
            return base
        end = interval.start
        for child in element.iterchildren("{*}div", "{*}p"):
            end = self.read(child, end if element.get("timeContainer") == "seq" else interval.start, interval, voice)
        return interval.end or end

    def _write(self, element: etree._Element, own: _Interval, voice: str | None, into: LineBuilder) -> list[_Interval]:
        """Write an element's text, and return the interval of each run of it that has times."""
        timed = []
        runs = [element.text, *(child.tail for child in element)]
        if own.is_timed and any(run and run.strip() for run in runs):
            timed.append(own)
        into.write(element.text or "", voice)
        for child in element:
            name, given = etree.QName(child).localname, _attributes(child)
            if name == "br":
                into.newline()
            elif name == "span" and given.get("ruby") not in ("text", "textContainer", "delimiter"):
                inner = self._interval(child, own.start, own)
                if "begin" in given:
                    into.mark(inner.start)
                timed += self._write(child, inner, self._voice(child, voice), into)
            into.write(child.tail or "", voice)
        return timed

    def _interval(self, element: etree._Element, base: float, parent: _Interval) -> _Interval:
        begin, end, length = (element.get(name) for name in ("begin", "end", "dur"))
        origin = 0 if self.clock.is_timecode else base  # Timecodes are labels, not offsets from the parent.
        start = origin + self.clock.seconds(begin) if begin else base
        ends = [
            parent.end,
            origin + self.clock.seconds(end) if end else None,
            start + self.clock.seconds(length) if length else None,
        ]
        stop = min((time for time in ends if time is not None), default=None)
        return _Interval(start, stop, parent.is_timed or bool(begin or end or length))

    def _voice(self, element: etree._Element, inherited: str | None) -> str | None:
        agents = _attributes(element).get("agent", "").split()
        return " and ".join(self._names.get(agent) or agent for agent in agents) or inherited
