"""What the analysers of media need, from the installation and from a file. Planning asks, so all of it is quick."""

import re
from importlib.util import find_spec
from pathlib import Path

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.document import Document
from sidecue_analysis.media import probe
from sidecue_core.errors import SidecueError

_MODULES = {
    "speech": ("faster_whisper", "safetensors"),
    "vision": ("rapidocr", "onnxruntime"),
    "people": ("dlib", "face_recognition_models", "faster_whisper", "kaldi_native_fbank", "onnx", "scipy"),
}


def media_path(document: Document) -> Path:
    return Path(document.metadata[MEDIA])


def stated_language(document: Document) -> str | None:
    return re.split("[-_]", str(document.metadata.get("inLanguage") or ""))[0].lower() or None


def without_extra(extra: str) -> str | None:
    """How to install an extra, unless it is there."""
    if all(map(find_spec, _MODULES[extra])):
        return None
    return f'install the {extra} extra (in the Sidecue folder, run: pip install ".[{extra}]")'


def without_stream(document: Document, kind: str) -> str | None:
    """Advice for a file that has no `sound` or no `picture`."""
    if not document.metadata.get(MEDIA):
        return None
    try:
        media = probe(media_path(document))
    except SidecueError as error:
        return f"repair the file, which {error.cause}"
    codec, track = (media.audio, "audio") if kind == "sound" else (media.video, "video")
    return None if codec else f"use a file with {kind}: this one has no {track} track"
