"""Groups the prints of voices or of faces, however many people there are."""

from collections import Counter
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

MAX_LINKED = 4000
"""Linking is quadratic, so only so many prints, evenly spread, found the groups. The others join them."""


def cluster(vectors: Any, metric: str, reach: float, least: int = 1) -> list[int | None]:
    """A group for each vector, numbered in order of appearance, or None for one that is out of `reach` of all.

    A group needs `least` members, unless there is no such group.
    """
    founders = vectors[:: -(-len(vectors) // MAX_LINKED)]
    labels = fcluster(linkage(founders, "average", metric), reach, "distance") if len(founders) > 1 else np.ones(1)
    sizes = Counter(labels.tolist())
    kept = [label for label, size in sizes.items() if size >= min(least, max(sizes.values()))]
    distances = cdist(vectors, np.stack([founders[labels == label].mean(axis=0) for label in kept]), metric)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(int(row.argmin()), len(numbers)) if row.min() <= reach else None for row in distances]
