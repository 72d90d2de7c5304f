"""RapidOCR: the lines of text in a picture."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from rapidocr import RapidOCR

from sidecue_analysis.video.lettering import WIDTH, Line

if TYPE_CHECKING:
    from sidecue_analysis.media import Pixels

_SURE = 0.8


@cache
def _engine() -> Any:
    settings = {
        "Global.log_level": "error",
        "Global.use_cls": False,
        "Global.text_score": _SURE,
        "Det.limit_type": "max",
        "Det.limit_side_len": WIDTH,
        "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    }
    return RapidOCR(params=settings)


def read_lines(picture: Pixels) -> list[Line]:
    found = _engine()(picture[:, :, ::-1].copy())
    height, width = picture.shape[:2]
    lines = []
    for corners, text, score in zip(found.boxes, found.txts, found.scores, strict=True) if found.txts else ():
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        if sum(map(str.isalnum, text)) > 1:
            box = float(left / width), float(top / height), float(right / width), float(bottom / height)
            lines.append(Line(" ".join(text.split()), float(score), *box))
    return lines
