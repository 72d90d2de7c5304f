"""Captions as WebVTT, for a player to show."""

from collections.abc import Iterable
from html import escape

from sidecue_analysis.transcript import Caption
from sidecue_core.track import format_time


def as_webvtt(captions: Iterable[Caption]) -> bytes:
    blocks = (f"{format_time(one.start)} --> {format_time(one.end)}\n{escape(one.text, False)}\n" for one in captions)
    return "\n".join(["WEBVTT\n", *blocks]).encode(errors="replace")
