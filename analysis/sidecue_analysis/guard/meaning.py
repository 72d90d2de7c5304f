"""What the meaning of a sentence says about harm, whichever words it uses."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from sidecue_analysis.models import Embedder

_RIDGE = 1.0


def grimness(embedder: Embedder, sentences: Sequence[str]) -> list[float]:
    """Return about 1 for a sentence like the grim examples, and about -1 for one like the harmless examples.

    The scale is a ridge regression on the examples' embeddings.
    """
    import numpy as np

    examples = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
    grim, harmless = (examples[name].splitlines() for name in ("grim", "harmless"))
    known = embedder.embed([*grim, *harmless])
    labels = np.repeat([1.0, -1.0], [len(grim), len(harmless)])
    weights = np.linalg.solve(known.T @ known + _RIDGE * np.eye(known.shape[1]), known.T @ labels)
    return [float(score) for score in embedder.embed(sentences) @ weights]
