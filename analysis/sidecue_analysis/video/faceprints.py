"""dlib: where the faces are, how open each mouth looks, and a print of each face.

Faces are aligned by dlib's model of five landmarks, which is in the public domain. Its model of 68, which traces the
lips, may not be used commercially, and is never loaded.
"""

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
_CHIP, _PADDING = 64, 0.2
_MOUTH, _FACE = np.s_[42:56, 26:38], np.s_[24:58, 20:44]
"""Rows and columns of an aligned face."""


@cache
def _models() -> tuple[Any, Any, Any]:
    # Importing that package needs pkg_resources, which setuptools no longer has.
    spec = find_spec("face_recognition_models")
    folder = Path(str(spec and spec.origin)).with_name("models")
    return (
        dlib.get_frontal_face_detector(),
        dlib.shape_predictor(str(folder / "shape_predictor_5_face_landmarks.dat")),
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
    """The contrast down the middle of the mouth, as a share of the face's brightness. Parted lips raise it."""
    green = dlib.get_face_chip(picture, _landmarks(picture, box), _CHIP, _PADDING)[:, :, 1].astype(float)
    return float(np.abs(np.diff(green[_MOUTH].mean(axis=1), 2)).sum() / (green[_FACE].mean() or 1))


def faceprint(picture: Pixels, box: Box) -> Samples:
    return np.array(_models()[2].compute_face_descriptor(picture, _landmarks(picture, box)), np.float32)


def _landmarks(picture: Pixels, box: Box) -> Any:
    """The eyes' corners and the base of the nose. The face may have moved since `box`, so a first try centres it."""
    predict, half = _models()[1], (box[2] - box[0]) / 2
    points = np.array([(point.x, point.y) for point in predict(picture, dlib.rectangle(*box)).parts()])
    centre = (points[:4].mean(axis=0) + 2 * points[4]) / 3
    return predict(picture, dlib.rectangle(*map(int, (*(centre - half), *(centre + half)))))
