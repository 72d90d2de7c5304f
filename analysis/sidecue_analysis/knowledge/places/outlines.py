"""Countries' outlines."""

import math
from itertools import pairwise

from sidecue_analysis.knowledge.base import Ring
from sidecue_analysis.knowledge.places.sources import Sources

_KM2_PER_SQUARE_DEGREE = 111.2**2


def outlines(sources: Sources) -> dict[str, list[Ring]]:
    """Outer rings by ISO code. An outline far from the country's size is of something else, and is left out."""
    found = {}
    for code, country in sources.countries.items():
        rings: list[Ring] = []
        for feature in sources.info[code].get("geoJSON", {}).get("features", ()):
            shape = feature["geometry"]
            polygons = [shape["coordinates"]] if shape["type"] == "Polygon" else shape["coordinates"]
            rings += [[(x, y) for x, y in polygon[0]] for polygon in polygons]
        if rings and 0.5 < sum(map(_area, rings)) / max(country["areakm2"], 1) < 2:
            found[code] = rings
    return found


def _area(ring: Ring) -> float:
    flat = [(x * math.cos(math.radians(y)), y) for x, y in ring]
    return abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in pairwise(flat))) / 2 * _KM2_PER_SQUARE_DEGREE
