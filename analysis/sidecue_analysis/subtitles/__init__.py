"""Subtitle files, in the forms people bring, to timed captions."""

from sidecue_analysis.subtitles.reader import MAX_SUBTITLE_BYTES, parse_subtitles, read_subtitles

__all__ = ["MAX_SUBTITLE_BYTES", "parse_subtitles", "read_subtitles"]
