"""TTML, with its profiles EBU-TT, IMSC and DFXP.

ttconv resolves styles, regions and timing. Its snapshots of the screen take time that grows with the square of the
file's length, so each run of text is asked here, once, when it can be seen.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from ttconv import model
from ttconv.imsc.reader import to_model
from ttconv.style_properties import DisplayType, StyleProperties, VisibilityType

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.broadcast import ttconv_messages
from sidecue_analysis.subtitles.markup import LineBuilder
from sidecue_analysis.subtitles.ttml_source import Origin, Source
from sidecue_core.errors import SidecueError

_Interval = tuple[float, float]
_HIDING = (StyleProperties.Display, StyleProperties.Visibility, StyleProperties.Opacity)


def read_ttml(text: str, report: Report) -> Track:
    source = Source(text, report)
    with ttconv_messages():  # They are about styles that are not defined, and the like.
        try:
            document = to_model(source.tree)
        except Exception as error:  # As for a sequence whose first member never ends.
            raise SidecueError(f"the TTML's timing or styles cannot be resolved: {error}") from error
    body, start = document.get_body(), None
    blocks = [] if body is None else list(_blocks(body, _Scope(), source.origins, report))
    with suppress(ValueError):
        start = source.clock.seconds(source.declared_start)
    return Track(blocks, source.clock.is_timecode, start, source.clock.seconds("01:00:00:00"), source.language)


@dataclass(frozen=True)
class _Styled:
    """An element with a style that may hide it, and the times at which `set` changes that."""

    element: Any
    changes: list[tuple[float, float, Any, Any]]

    def style(self, name: Any, time: float) -> Any:
        changed = (value for begin, end, one, value in reversed(self.changes) if one is name and begin <= time < end)
        return next(changed, self.element.get_style(name))


@dataclass(frozen=True)
class _Scope:
    """When an element is active, its region, and those of its ancestors that may hide it, from the outermost."""

    begin: float = 0
    end: float = math.inf
    region: "_Scope | None" = None
    styled: tuple[_Styled, ...] = ()

    def enter(self, element: Any) -> "_Scope":
        begin, end = self._absolute(element.get_begin(), element.get_end())
        region = None if isinstance(element, model.Region) else element.get_region()
        inner = _Scope(begin, end, self.region if region is None else _Scope().enter(region), self.styled)
        steps = element.iter_animation_steps()
        changes = [(*inner._absolute(step.begin, step.end), step.style_property, step.value) for step in steps]
        if changes or any(map(element.has_style, _HIDING)):
            return replace(inner, styled=(*self.styled, _Styled(element, changes)))
        return inner

    def seen(self) -> _Interval | None:
        """From when text in this scope is first seen until it is last seen."""
        region = self.region or _Scope()
        begin, end, styled = max(self.begin, region.begin), min(self.end, region.end), region.styled + self.styled
        changes = {time for one in styled for change in one.changes for time in change[:2] if begin < time < end}
        shown = [part for part in pairwise([begin, *sorted(changes), end]) if _is_shown(styled, part[0])]
        return (shown[0][0], shown[-1][1]) if shown and begin < end else None

    def _absolute(self, begin: Any, end: Any) -> _Interval:
        stop = math.inf if end is None else self.begin + float(end)
        return self.begin + float(begin or 0), min(stop, self.end)


def _is_shown(styled: tuple[_Styled, ...], time: float) -> bool:
    display, visibility, opacity = ([one.style(name, time) for one in reversed(styled)] for name in _HIDING)
    is_hidden = next((value for value in visibility if value is not None), None) is VisibilityType.hidden
    return DisplayType.none not in display and 0 not in opacity and not is_hidden


def _blocks(element: Any, outer: _Scope, origins: list[Origin], report: Report) -> Iterator[Block]:
    scope = outer.enter(element)
    if not isinstance(element, model.P):
        for child in element:
            yield from _blocks(child, scope, origins, report)
        return
    origin, builder, times = origins[int(element.get_lang())], LineBuilder(), list[_Interval]()
    is_timed = False
    for text, seen, run in _runs(element, scope, origins):
        if text is None:
            builder.newline()
        elif seen:
            if text.strip():
                if times and seen[0] != times[-1][0]:
                    builder.mark(seen[0])
                times.append(seen)
                is_timed = is_timed or run.is_timed or seen != (0, math.inf)
            builder.write(text, run.voice)
    timed = [seen for seen in times if seen != (0, math.inf)] or times
    if is_timed:
        start, end = min(begin for begin, _ in timed), max(end for _, end in timed)
        yield Block(start, None if end == math.inf else end, builder.lines, f"line {origin.line}", origin.language)
    elif times:
        report(f"line {origin.line}", "skipped a paragraph with no times")


def _runs(element: Any, scope: _Scope, origins: list[Origin]) -> Iterator[tuple[str | None, _Interval | None, Origin]]:
    """Each run of text and when it is seen. A line break has no text."""
    origin = origins[int(element.get_lang())]
    for child in element:
        if isinstance(child, model.Br):
            yield None, None, origin
        elif isinstance(child, model.Text):
            yield child.get_text(), scope.seen(), origin
        else:
            yield from _runs(child, scope.enter(child), origins)
