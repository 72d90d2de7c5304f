"""What the analysers of sound and pictures are built from. Its heavy modules are imported only when one runs."""

from typing import TYPE_CHECKING

from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.video import face_tracks, faceprints, speech_models, voice_models
    from sidecue_analysis.video.layer_cache import LayerCache
    from sidecue_analysis.video.lettering import EVERY, WIDTH, Watcher
    from sidecue_analysis.video.name_captions import read_caption, tells_of_stand_in
    from sidecue_analysis.video.naming import (
        LIKELY,
        MOUTH_STEP,
        SURE,
        Face,
        NameCaption,
        Naming,
        Person,
        Sentence,
        Turn,
    )
    from sidecue_analysis.video.ocr import read_lines
    from sidecue_analysis.video.playable import from_zero, playing_advice
    from sidecue_analysis.video.portraits import list_portraits
    from sidecue_analysis.video.progress import Meter
    from sidecue_analysis.video.requirements import media_path, stated_language, without_extra, without_stream
    from sidecue_analysis.video.respelling import Respeller
    from sidecue_analysis.video.vocabulary import expected_names
    from sidecue_analysis.video.voiceprints import Print, Printer, turns
    from sidecue_analysis.video.whisper import Recogniser, Stretch, voiced
    from sidecue_analysis.video.words import Word, as_captions
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "EVERY",
    "LIKELY",
    "MOUTH_STEP",
    "SURE",
    "WIDTH",
    "Face",
    "LayerCache",
    "Meter",
    "NameCaption",
    "Naming",
    "Person",
    "Print",
    "Printer",
    "Recogniser",
    "Respeller",
    "Sentence",
    "Stretch",
    "Turn",
    "Watcher",
    "Word",
    "as_captions",
    "expected_names",
    "face_tracks",
    "faceprints",
    "from_zero",
    "list_portraits",
    "media_path",
    "playing_advice",
    "read_caption",
    "read_lines",
    "speech_models",
    "stated_language",
    "tells_of_stand_in",
    "turns",
    "voice_models",
    "voiced",
    "without_extra",
    "without_stream",
]
