"""Subtitles, in the forms people bring and wherever a video keeps them, to timed captions."""

from sidecue_analysis.subtitles.block import Block, Line
from sidecue_analysis.subtitles.embedded import (
    TEXT_CODECS,
    SubtitleTrack,
    has_dialogue_track,
    read_embedded,
    subtitle_tracks,
    warn_of_unused_tracks,
)
from sidecue_analysis.subtitles.reader import MAX_SUBTITLE_BYTES, SUFFIXES, parse_subtitles, read_subtitles
from sidecue_analysis.subtitles.sidecars import is_cue_track, subtitles_beside
from sidecue_analysis.subtitles.speakers import to_captions
from sidecue_analysis.subtitles.timestamps import read_timing
from sidecue_analysis.subtitles.writer import as_webvtt

__all__ = [
    "MAX_SUBTITLE_BYTES",
    "SUFFIXES",
    "TEXT_CODECS",
    "Block",
    "Line",
    "SubtitleTrack",
    "as_webvtt",
    "has_dialogue_track",
    "is_cue_track",
    "parse_subtitles",
    "read_embedded",
    "read_subtitles",
    "read_timing",
    "subtitle_tracks",
    "subtitles_beside",
    "to_captions",
    "warn_of_unused_tracks",
]
