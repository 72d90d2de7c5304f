"""Follows each face through its shot, groups the tracks by person, and compares them with portraits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageOps

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.video import faceprints
from sidecue_analysis.video.clusters import cluster
from sidecue_analysis.video.faceprints import Box
from sidecue_analysis.video.lettering import Shots
from sidecue_analysis.video.naming import MOUTH_STEP
from sidecue_analysis.video.portraits import name_of
from sidecue_core.errors import Warn, locate

if TYPE_CHECKING:
    from sidecue_analysis.media import Pixels, Samples

MAX_FACES = 6
"""Of a crowd, only the largest faces are followed."""
_SEARCH_SECONDS, _PRINT_SECONDS = 1.0, 8.0
_SAME_FACE, _OTHER_FACE = 0.5, 0.6
"""Distances between prints. Between the two, nothing is concluded."""


@dataclass(eq=False)
class Track:
    start: float
    end: float
    box: Box
    printed: float
    prints: list[Samples]
    mouth: list[int] = field(default_factory=list)


def follow(pictures: Iterable[tuple[float, Pixels]]) -> list[Track]:
    tracks: list[Track] = []
    current: list[Track] = []
    shots, searched = Shots(), 0.0
    for time, small in pictures:
        if is_cut := shots.see(time, small):
            current = []
        searching = is_cut or time - searched >= _SEARCH_SECONDS - 0.05
        if not (searching or current):
            continue
        picture = faceprints.fitted(small)
        if searching:
            boxes = sorted(faceprints.find_faces(picture), key=lambda box: box[0] - box[2])[:MAX_FACES]
            earlier, current, searched = current, [], time
            for box in boxes:
                track = next((one for one in earlier if one not in current and _overlaps(one.box, box)), None)
                if track is None or time - track.printed >= _PRINT_SECONDS:
                    vector = faceprints.faceprint(picture, box)
                    if track is None or np.linalg.norm(vector - track.prints[-1]) > _OTHER_FACE:
                        tracks.append(track := Track(time, time, box, time, []))
                    track.printed = time
                    track.prints.append(vector)
                track.box = box
                current.append(track)
        for track in current:
            track.end = round(time + MOUTH_STEP, 3)
            steps = max(round((track.end - track.start) / MOUTH_STEP) - len(track.mouth), 1)
            track.mouth += [round(10 * faceprints.mouth(picture, track.box))] * steps
    return tracks


def _overlaps(one: Box, other: Box) -> bool:
    across, down = (min(one[axis + 2], other[axis + 2]) - max(one[axis], other[axis]) for axis in (0, 1))
    return min(across, down) > max(one[2] - one[0], other[2] - other[0]) / 2


def portrait_prints(paths: Sequence[Path], warn: Warn) -> list[tuple[str, Samples]]:
    found = []
    for path in paths:
        try:
            with Image.open(path) as image:
                image.thumbnail((faceprints.WIDTH, faceprints.WIDTH))
                picture = faceprints.fitted(np.array(ImageOps.exif_transpose(image).convert("RGB")))
        except (OSError, ValueError, Image.DecompressionBombError):
            warn(locate("cannot be read as a picture, so it is not used", file=path))
            continue
        if len(boxes := faceprints.find_faces(picture)) == 1:
            found.append((name_of(path), faceprints.faceprint(picture, boxes[0])))
        else:
            warn(locate(f"expected one face, found {len(boxes)}, so it is not used", file=path))
    return found


def describe(tracks: Sequence[Track], portraits: Sequence[tuple[str, Samples]]) -> list[dict[str, Any]]:
    """Each track with the number of its `face`, and the name on the `portrait` that alone is like that face."""
    if not tracks:
        return []
    vectors = np.stack([np.mean(track.prints, axis=0) for track in tracks])
    faces = cluster(vectors, "euclidean", _SAME_FACE)
    near: dict[int | None, list[tuple[float, str]]] = defaultdict(list)
    for vector, face in zip(vectors, faces, strict=True):
        distances = ((float(np.linalg.norm(vector - other)), name) for name, other in portraits)
        near[face] += [pair for pair in distances if face is not None and pair[0] < _OTHER_FACE]
    names = {
        face: min(pairs)[1]
        for face, pairs in near.items()
        if len({name_key(name) for _, name in pairs}) == 1 and min(pairs)[0] < _SAME_FACE
    }
    return [
        {"start": track.start, "end": track.end, "face": face, "portrait": names.get(face), "mouth": track.mouth}
        for track, face in zip(tracks, faces, strict=True)
    ]
