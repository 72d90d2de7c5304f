"""Countries' outlines."""

from sidecue_analysis.knowledge.base import Ring
from sidecue_analysis.knowledge.places.sources import Sources


def outlines(sources: Sources) -> dict[str, list[Ring]]:
    """Outer rings by ISO code. A few small countries have only a bounding box, which is left out."""
    found = {}
    for code in sources.countries:
        rings: list[Ring] = []
        for feature in sources.info[code].get("geoJSON", {}).get("features", ()):
            shape = feature["geometry"]
            polygons = [shape["coordinates"]] if shape["type"] == "Polygon" else shape["coordinates"]
            rings += [[(x, y) for x, y in polygon[0]] for polygon in polygons]
        if len({x for ring in rings for x, _ in ring}) > 2:
            found[code] = rings
    return found
