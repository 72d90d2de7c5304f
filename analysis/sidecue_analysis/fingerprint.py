"""The fingerprint of a show's sound, by which a phone finds its place. docs/listening.md describes the format.

`listening/spectrum.js` hears a room in the same way, so the two change together, and with a new version.
FFmpeg's filters do the arithmetic, since NumPy is not in the base install.
"""

from __future__ import annotations

import math
import struct
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_analysis.media import MAX_HOURS, RATE, probe, read_sound_bytes
from sidecue_core.errors import SidecueError, Warn

if TYPE_CHECKING:
    from av.filter import Graph

MAGIC = b"SCFP"
VERSION = 1
HEADER = MAGIC + struct.pack("<I", VERSION)
FRAMES_A_SECOND = 25
MAX_FINGERPRINT_BYTES = len(HEADER) + 4 * FRAMES_A_SECOND * (MAX_HOURS * 3600 + 60)

_BANDS = 32
_LOWEST_HZ, _HIGHEST_HZ = 250, 3400
_FILTER_RATE = 8000
_EARLIER_FRAMES = 3
_NEIGHBOURS = 4
_FLOOR = 1e-12
_QUIET = 10 ** (-35 / 10)
"""A frame with less than this share of the recent peak's energy would not be heard across a room."""
_PEAK_FADES = 0.5 ** (1 / (5 * FRAMES_A_SECOND))
_PIECE_FRAMES = 10 * FRAMES_A_SECOND
_SECOND_BYTES = 4 * RATE


def fingerprint_pieces(path: Path, warn: Warn) -> Iterator[bytes]:
    """The fingerprint of a video or sound file, in pieces that each take a moment to make.

    Raises SidecueError, perhaps after some pieces, if the file cannot be read or has no sound.
    """
    if probe(path).audio is None:
        raise SidecueError("has no sound to listen for", file=path)
    yield HEADER
    words, audible = _words(_energies(read_sound_bytes(path, warn))), False
    while piece := list(islice(words, _PIECE_FRAMES)):
        audible = audible or any(piece)
        yield struct.pack(f"<{len(piece)}I", *piece)
    if not audible:
        raise SidecueError("is silent, so there is nothing to listen for", file=path)


def check_fingerprint(data: bytes) -> None:
    """Raises SidecueError unless phones can read it."""
    if not data.startswith(MAGIC) or len(data) <= len(HEADER) or len(data) % 4:
        raise SidecueError("expected a whole file that `sidecue fingerprint` made")
    if not data.startswith(HEADER):
        raise SidecueError(f"expected a fingerprint of version {VERSION}; make it again with this release")


def _words(frames: Iterable[Sequence[float]]) -> Iterator[int]:
    """A bit for each band: whether it rose more than the bands around it. A quiet frame is 0."""
    around = [(band, max(band - _NEIGHBOURS, 0), min(band + _NEIGHBOURS + 1, _BANDS)) for band in range(_BANDS)]
    earlier = deque([[math.log(_FLOOR)] * _BANDS] * _EARLIER_FRAMES, _EARLIER_FRAMES)
    peak = 0.0
    for energies in frames:
        levels, total = [math.log(abs(energy) + _FLOOR) for energy in energies], sum(energies)
        peak = max(peak * _PEAK_FADES, total)
        if total < max(peak * _QUIET, _FLOOR * _BANDS):
            yield 0
        else:
            rises = [now - (one + two + three) / 3 for now, one, two, three in zip(levels, *earlier, strict=True)]
            sums = [0, *accumulate(rises)]
            yield sum([1 << band for band, low, high in around if rises[band] * (high - low) > sums[high] - sums[low]])
        earlier.append(levels)


def _energies(sound: Iterable[bytes]) -> Iterator[Sequence[float]]:
    """The energy in each band around each frame's time."""
    import av

    graph = _filter_bank()
    for second in _in_seconds(sound):
        frame = av.AudioFrame("flt", "mono", len(second) // 4, align=1)
        frame.sample_rate = RATE
        frame.planes[0].update(second)
        graph.push(frame)
        yield from _pull(graph)
    graph.push(None)
    yield from _pull(graph)


def _in_seconds(sound: Iterable[bytes]) -> Iterator[bytearray]:
    """Each push wakes every filter, so few large ones are quicker."""
    held = bytearray()
    for piece in sound:
        held += piece
        if len(held) >= _SECOND_BYTES:
            yield held
            held = bytearray()
    if held:
        yield held


def _pull(graph: Graph) -> Iterator[Sequence[float]]:
    import av

    while True:
        try:
            frame = graph.pull()
        except (av.BlockingIOError, av.EOFError):
            return
        assert isinstance(frame, av.AudioFrame)
        yield from struct.iter_unpack(f"{_BANDS}f", bytes(frame.planes[0])[: frame.samples * 4 * _BANDS])


def _filter_bank() -> Graph:
    """Two band-pass filters for each band, then the square of each band, then its average under a bell of 80 ms."""
    from av.filter import Graph

    graph, step = Graph(), (_HIGHEST_HZ / _LOWEST_HZ) ** (1 / (_BANDS - 1))
    graph.threads = 1
    source = graph.add_abuffer(sample_rate=RATE, format="flt", layout="mono")
    bands = graph.add("asplit", str(_BANDS))
    # Dither keeps the filters from ringing down to denormal numbers in silence, which are very slow.
    slower = graph.add("aresample", f"{_FILTER_RATE}:osf=s32p:dither_method=triangular:output_sample_bits=24")
    graph.link_nodes(source, slower, graph.add("aformat", "fltp"), bands)
    channels = "|".join(f"{band}.0-USR{64 + band}" for band in range(_BANDS))
    layout = "+".join(f"USR{64 + band}" for band in range(_BANDS))
    joined = graph.add("join", inputs=str(_BANDS), channel_layout=layout, map=channels)
    for band in range(_BANDS):
        first, second = (graph.add("bandpass", f"f={_LOWEST_HZ * step**band}:w={1 / (step - 1)}") for _ in range(2))
        bands.link_to(first, band)
        first.link_to(second)
        second.link_to(joined, 0, band)
    twice, squared = graph.add("asplit"), graph.add("amultiply")
    joined.link_to(twice)
    for side in range(2):
        twice.link_to(squared, side, side)
    averaged = graph.add("aresample", f"{FRAMES_A_SECOND}:filter_size=2:cutoff=1:kaiser_beta=2:osf=flt")
    graph.link_nodes(squared, averaged, graph.add("abuffersink")).configure()
    return graph
