"""The map's land, which like the cards' maps has no borders."""

from statistics import fmean

from sidecue_analysis.knowledge import Knowledge, Ring
from sidecue_generator.coastline import land


def land_path(knowledge: Knowledge) -> str:
    """SVG path data in degrees, with x to the east and y to the south."""
    rings = land(ring for rings in knowledge.outlines().values() for ring in rings)
    return "".join("M" + " ".join(f"{x:.1f},{-y:.1f}" for x, y in _unbroken(ring)) + "Z" for ring in rings)


def _unbroken(ring: Ring) -> Ring:
    """Land that crosses the 180th meridian stays in one piece, on the side where most of it lies."""
    points = ring[:1]
    for x, y in ring[1:]:
        points.append((x - 360 * round((x - points[-1][0]) / 360), y))
    shift = 360 * round(fmean(x for x, _ in points) / 360)
    return [(x - shift, y) for x, y in points]
