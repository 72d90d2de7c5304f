"""dlib: where the faces are, how far each mouth is open, and a print of each face."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dlib
import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from sidecue_analysis.media import Pixels, Samples

Box = tuple[int, int, int, int]

WIDTH = 800
"""The detector finds faces from about 80 pixels across, and so from a tenth of the picture's longer side."""
_SURE = 0.2
_LIPS = ((61, 67), (62, 66), (63, 65))
_EYES = (36, 45)


@cache
def _models() -> tuple[Any, Any, Any]:
    # Importing that package needs pkg_resources, which setuptools no longer has.
    spec = find_spec("face_recognition_models")
    folder = Path(str(spec and spec.origin)).with_name("models")
    return (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(str(folder / "shape_predictor_68_face_landmarks.dat")),
        dlib.face_recognition_model_v1(str(folder / "dlib_face_recognition_resnet_model_v1.dat")),
    )


def fitted(picture: Pixels) -> Pixels:
    height, width = picture.shape[:2]
    scale = WIDTH / max(height, width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return picture if scale == 1 else np.array(Image.fromarray(picture).resize(size, Image.Resampling.BILINEAR))


def find_faces(picture: Pixels) -> list[Box]:
    boxes, _, _ = _models()[0].run(np.ascontiguousarray(picture[:, :, 1]), 0, _SURE)
    return [(box.left(), box.top(), box.right(), box.bottom()) for box in boxes]


def mouth(picture: Pixels, box: Box) -> float:
    """The gap between the lips, as a share of the distance between the eyes' outer corners."""
    points = np.array([(point.x, point.y) for point in _models()[1](picture, dlib.rectangle(*box)).parts()])
    gap = np.mean([np.linalg.norm(points[upper] - points[lower]) for upper, lower in _LIPS])
    return float(gap / (np.linalg.norm(points[_EYES[0]] - points[_EYES[1]]) or 1))


def faceprint(picture: Pixels, box: Box) -> Samples:
    _, landmarks, network = _models()
    return np.array(network.compute_face_descriptor(picture, landmarks(picture, dlib.rectangle(*box))), np.float32)
