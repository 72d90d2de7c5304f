"""Draws a place among the coasts around it, on an equal-area projection centred there."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from sidecue_analysis.knowledge import Knowledge, Ring
from sidecue_core.cues import Locator
from sidecue_generator.coastline import Point, dissolve, land, signed_area

WIDTH, HEIGHT = 640, 400
MARGIN = 8
"""Land is cut this far outside the picture, where the cut's stroke cannot be seen."""
LEAST_HEIGHT = math.radians(19)
GREATEST_HEIGHT = math.radians(100)
ENOUGH_COAST = 140
"""A view is widened until it shows this many points of coast, by which a reader can tell where it is."""
SMALLEST_SHAPE = 30
"""A shape that is drawn smaller than this also gets a marker."""
COAST_SAMPLE = 10
_EVERYWHERE = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)]
_ENCLAVES = {"ZA": "LS"}

Vector = tuple[float, float, float]


class Atlas:
    def __init__(self, outlines: dict[str, list[Ring]]) -> None:
        self.outlines = outlines
        rings = land(ring for code, rings in outlines.items() if code not in _ENCLAVES.values() for ring in rings)
        self._land = [(list(map(_vector, ring)), signed_area(ring) > 0) for ring in rings]
        self._countries: dict[str, _Sheet] = {}

    def draw(self, country: str | None, place: tuple[float, float] | None, *, outline: bool) -> Locator | None:
        """A map of a country, of a place (latitude, longitude) or of both. Without `outline` no border is drawn."""
        marker = _vector((place[1], place[0])) if place else None
        if country and country in self.outlines and country not in self._countries:
            self._countries[country] = self._sheet(_mainland(dissolve(self.outlines[country])), country)
        sheet = self._countries.get(country or "")
        if marker and self._land and not (sheet and sheet.view.shows(marker)):
            sheet = self._sheet([marker], country)
        if sheet is None:
            return None
        view = sheet.view
        if not marker and not (outline and view.extent * view.scale >= SMALLEST_SHAPE):
            marker = view.centre
        point = next(
            ((round(x, 1), round(y, 1)) for x, y in view.pixels(view.project([marker] if marker else []))), None
        )
        return Locator(WIDTH, HEIGHT, land=sheet.land, shape=sheet.shape if outline else "", point=point)

    def _sheet(self, framed: list[Vector], country: str | None) -> _Sheet:
        view = _View(framed)
        view.widen_for([point for ring, _ in self._land for point in ring[::COAST_SAMPLE]])
        coasts = [flat for ring, is_land in self._land if view.may_show(ring) for flat in view.flatten(ring, is_land)]
        enclave = dissolve(self.outlines.get(_ENCLAVES.get(country or "", ""), ()))
        rings = [*dissolve(self.outlines.get(country or "", ())), *(ring[::-1] for ring in enclave)]
        shape = [view.project(ring) for ring in (list(map(_vector, ring)) for ring in rings) if view.may_show(ring)]
        return _Sheet(view, _path(map(view.pixels, coasts)), _path(map(view.pixels, shape)))


class _Sheet(NamedTuple):
    """One view, drawn. All the places within a country's view share it."""

    view: _View
    land: str
    shape: str


@lru_cache(maxsize=1)
def atlas(knowledge: Knowledge) -> Atlas:
    return Atlas(knowledge.outlines())


class _View:
    """Lambert's azimuthal projection of the unit sphere, with north up."""

    def __init__(self, framed: list[Vector]) -> None:
        self._look_at(_unit(*map(sum, zip(*framed, strict=True))))
        xs, ys = zip(*self.project(framed), strict=True)
        east, north = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        axes = zip(self.centre, self.east, self.north, strict=True)
        self._look_at(_unit(*(c + east * e + north * n for c, e, n in axes)))
        self.extent = 2 * max(max(abs(x) * HEIGHT / WIDTH, abs(y)) for x, y in self.project(framed))
        self.scale = HEIGHT / max(self.extent * 1.25, min(self.extent * 2.2, math.radians(50)), LEAST_HEIGHT)

    def _look_at(self, centre: Vector) -> None:
        x, y, z = self.centre = centre
        self.east = _unit(-y, x, 0) if x or y else (1.0, 0.0, 0.0)
        self.north = (-z * self.east[1], z * self.east[0], x * self.east[1] - y * self.east[0])

    def shows(self, point: Vector) -> bool:
        ((x, y),) = self.pixels(self.project([point]))
        return 2 * MARGIN < x < WIDTH - 2 * MARGIN and 2 * MARGIN < y < HEIGHT - 2 * MARGIN

    def may_show(self, ring: list[Vector]) -> bool:
        """An island must come near the frame. A continent may surround it."""
        reach = math.hypot(WIDTH, HEIGHT) / 2 / self.scale + 0.25
        least = -0.5 if len(ring) > 200 else 1 - reach * reach / 2
        return any(_dot(self.centre, point) > least for point in ring[:: 4 + len(ring) // 60])

    def project(self, ring: list[Vector]) -> list[Point]:
        (cx, cy, cz), (ex, ey, _), (nx, ny, nz) = self.centre, self.east, self.north
        points = []
        for x, y, z in ring:
            stretch = math.sqrt(2 / max(1 + x * cx + y * cy + z * cz, 1e-6))
            points.append((stretch * (x * ex + y * ey), stretch * (x * nx + y * ny + z * nz)))
        return points

    def flatten(self, ring: list[Vector], is_land: bool) -> list[list[Point]]:
        """The far side of the globe becomes the rim: an edge there must follow it, and a ring may turn inside out."""
        flat = []
        for (x0, y0), (x, y) in pairwise(self.project([ring[-1], *ring])):
            if x * x + y * y > 3 and math.dist((x0, y0), (x, y)) > 0.5:
                start = math.atan2(y0, x0)
                turn = math.remainder(math.atan2(y, x) - start, math.tau)
                flat += [(2 * math.cos(start + turn * n / 6), 2 * math.sin(start + turn * n / 6)) for n in range(1, 6)]
            flat.append((x, y))
        anticlockwise = sum(x0 * y - x * y0 for (x0, y0), (x, y) in pairwise([flat[-1], *flat])) > 0
        return [flat] if anticlockwise == is_land else [flat, _EVERYWHERE if is_land else _EVERYWHERE[::-1]]

    def widen_for(self, coast: list[Vector]) -> None:
        reaches = sorted(max(abs(x) * HEIGHT / WIDTH, abs(y)) for x, y in self.project(coast))
        needed = 2 * reaches[min(ENOUGH_COAST // COAST_SAMPLE, len(reaches) - 1)]
        self.scale = HEIGHT / max(HEIGHT / self.scale, min(needed, GREATEST_HEIGHT))

    def pixels(self, ring: list[Point]) -> list[Point]:
        return [(WIDTH / 2 + x * self.scale, HEIGHT / 2 - y * self.scale) for x, y in ring]


def _mainland(rings: list[Ring]) -> list[Vector]:
    """The points of a country's largest part and of the parts near it, which leaves out far territories."""
    largest = list(map(_vector, max(rings, key=signed_area)))
    parts = [list(map(_vector, ring)) for ring in rings]
    near = math.cos(math.radians(12))
    sample = largest[:: 1 + len(largest) // 40]
    return [point for part in parts if any(_dot(part[0], one) > near for one in sample) for point in part]


def _path(rings: Iterable[list[Point]]) -> str:
    drawn = []
    for ring in rings:
        xs, ys = zip(*ring, strict=True)
        if max(xs) < 0 or min(xs) > WIDTH or max(ys) < 0 or min(ys) > HEIGHT:
            continue
        points = [point for point, _ in groupby((round(x), round(y)) for x, y in _clipped(ring))]
        if len(points) > 2:
            steps = " ".join(f"{x - x0} {y - y0}" for (x0, y0), (x, y) in pairwise(points))
            drawn.append(f"M{points[0][0]} {points[0][1]}l{steps}z".replace(" -", "-"))
    return "".join(drawn)


def _clipped(ring: list[Point]) -> list[Point]:
    """Sutherland and Hodgman's clipping, one side of the picture at a time."""
    for axis, sign, limit in ((0, -1, MARGIN), (0, 1, WIDTH + MARGIN), (1, -1, MARGIN), (1, 1, HEIGHT + MARGIN)):
        if not ring or max(sign * point[axis] for point in ring) <= limit:
            continue
        kept = []
        for before, point in zip(ring[-1:] + ring, ring, strict=False):
            was, now = sign * before[axis] - limit, sign * point[axis] - limit
            if (was <= 0) != (now <= 0):
                share = was / (was - now)
                kept.append((before[0] + share * (point[0] - before[0]), before[1] + share * (point[1] - before[1])))
            if now <= 0:
                kept.append(point)
        ring = kept
    return ring


def _vector(point: Point) -> Vector:
    east, north = map(math.radians, point)
    return math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)


def _unit(x: float, y: float, z: float) -> Vector:
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def _dot(one: Vector, other: Vector) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]
