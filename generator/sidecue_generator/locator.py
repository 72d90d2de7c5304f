"""Draws a place among the coasts around it, on an equal-area projection centred there."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise

from sidecue_analysis.knowledge import Knowledge
from sidecue_analysis.knowledge.base import Ring
from sidecue_core.cues import Locator
from sidecue_generator.coastline import Point, dissolve, land, signed_area

WIDTH, HEIGHT = 640, 400
MARGIN = 8
"""Land is cut this far outside the picture, where the cut's stroke cannot be seen."""
LEAST_HEIGHT = math.radians(19)
GREATEST_HEIGHT = math.radians(100)
ENOUGH_COAST = 120
"""A view is widened until it shows this many points of coast, by which a reader can tell where it is."""
SMALLEST_SHAPE = 30
"""A shape that is drawn smaller than this also gets a marker."""
FAR_FROM_MAINLAND = math.radians(25)
_EVERYWHERE = [(-2.0, -2.0), (2.0, -2.0), (2.0, 2.0), (-2.0, 2.0)]
_ENCLAVES = {"ZA": "LS"}

Vector = tuple[float, float, float]


class Atlas:
    def __init__(self, outlines: dict[str, list[Ring]]) -> None:
        self.outlines = outlines
        rings = land(ring for rings in outlines.values() for ring in rings)
        self.land = [(list(map(_vector, ring)), signed_area(ring) > 0) for ring in rings]

    def draw(self, country: str | None, place: tuple[float, float] | None, *, outline: bool) -> Locator | None:
        """A map of a country, of a place (latitude, longitude) or of both. Without `outline` no border is drawn."""
        rings = dissolve(self.outlines.get(country or "", ()))
        marker = _vector((place[1], place[0])) if place else None
        framed = _mainland(rings)
        if marker and not any(_dot(marker, point) > math.cos(FAR_FROM_MAINLAND) for point in framed):
            framed = []
        framed = [*framed, marker] if marker else framed
        if not framed or not self.land:
            return None
        view = _View(framed)
        coasts = [flat for ring, is_land in self.land if view.may_show(ring) for flat in view.flatten(ring, is_land)]
        view.widen_for(coasts)
        if country in _ENCLAVES:
            rings += [ring[::-1] for ring in dissolve(self.outlines.get(_ENCLAVES[country], ()))]
        shape = [view.project(ring) for ring in (list(map(_vector, ring)) for ring in rings) if view.may_show(ring)]
        if not marker and not (outline and view.extent * view.scale >= SMALLEST_SHAPE):
            marker = view.centre
        point = view.pixels(view.project([marker]))[0] if marker else None
        return Locator(
            WIDTH,
            HEIGHT,
            land=_path(map(view.pixels, coasts)),
            shape=_path(map(view.pixels, shape)) if outline else "",
            point=(round(point[0], 1), round(point[1], 1)) if point else None,
        )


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

    def may_show(self, ring: list[Vector]) -> bool:
        nearness = [_dot(self.centre, point) for point in ring[:: 1 + len(ring) // 60]]
        return max(nearness) > 0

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

    def widen_for(self, coasts: list[list[Point]]) -> None:
        reaches = sorted(max(abs(x) * HEIGHT / WIDTH, abs(y)) for ring in coasts for x, y in ring)
        needed = 2 * reaches[min(ENOUGH_COAST, len(reaches) - 1)] if reaches else 0
        self.scale = HEIGHT / max(HEIGHT / self.scale, min(needed, GREATEST_HEIGHT))

    def pixels(self, ring: list[Point]) -> list[Point]:
        return [(WIDTH / 2 + x * self.scale, HEIGHT / 2 - y * self.scale) for x, y in ring]


def _mainland(rings: list[Ring]) -> list[Vector]:
    """The points of a country's largest part and of the parts near it, which leaves out far territories."""
    if not rings:
        return []
    largest = list(map(_vector, max(rings, key=signed_area)))
    parts = [list(map(_vector, ring)) for ring in rings]
    near = math.cos(math.radians(12))
    sample = largest[:: 1 + len(largest) // 40]
    return [point for part in parts if any(_dot(part[0], one) > near for one in sample) for point in part]


def _path(rings: Iterable[list[Point]]) -> str:
    drawn = []
    for ring in rings:
        points = [point for point, _ in groupby((round(x), round(y)) for x, y in _clipped(ring))]
        if len(points) > 2:
            steps = " ".join(f"{x - x0} {y - y0}" for (x0, y0), (x, y) in pairwise(points))
            drawn.append(f"M{points[0][0]} {points[0][1]}l{steps}z".replace(" -", "-"))
    return "".join(drawn)


def _clipped(ring: list[Point]) -> list[Point]:
    """Sutherland and Hodgman's clipping, one side of the picture at a time."""
    for axis, sign, limit in ((0, -1, MARGIN), (0, 1, WIDTH + MARGIN), (1, -1, MARGIN), (1, 1, HEIGHT + MARGIN)):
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
