"""EBU STL and CEA-608 captions, in Scenarist SCC or from a video, decoded by ttconv."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from ttconv import model
from ttconv.scc import reader as scc_reader
from ttconv.stl.datafile import DataFile
from ttconv.time_code import SmpteTimeCode

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.markup import LineBuilder
from sidecue_core.errors import SidecueError
from sidecue_core.track import format_time

_GSI, _TTI = 1024, 128  # The sizes of the header and of a text block (EBU Tech 3264).
_COMMENT_FLAG = 15
_ABOUT_LAYOUT = ("The paragraph width", "Initialize active caption")
_SCC_LINE = re.compile(r"(\d\d:\d\d:\d\d[:;.,]\d\d)((?:\s+[0-9A-Fa-f]{4})*+)")


def read_stl(data: bytes, report: Report) -> Track:
    if len(data) < _GSI:
        raise SidecueError("the EBU STL header is cut short")
    with ttconv_messages() as messages:
        file = DataFile(data[:_GSI])
        # At 23.976 frames a second, timecode counts 24 and drops none. ttconv would drop some, as at 29.97.
        stretch = 1.001 if file.fps == Fraction(24000, 1001) else 1
        file.fps = Fraction(24) if stretch > 1 else file.fps
        for number, offset in enumerate(range(_GSI, len(data), _TTI), 1):
            block = data[offset : offset + _TTI]
            messages.clear()
            if len(block) < _TTI:
                messages.append("the file is cut short")
            elif not block[_COMMENT_FLAG]:
                try:
                    file.process_tti_block(block)
                except Exception as error:  # ttconv lets any error through for a damaged block.
                    messages.append(str(error))
            if messages:
                report(f"block {number}", f"skipped: {messages[0]}")

    def seconds(*timecode: int) -> float:
        return stretch * float(SmpteTimeCode(*timecode, file.get_fps()).to_temporal_offset())

    try:
        start = seconds(*(int(file.gsi.TCP[index : index + 2]) for index in range(0, 8, 2)))
    except ValueError:
        start = None
    return Track(list(_blocks(file.get_document(), stretch)), True, start, seconds(1, 0, 0, 0))


def read_scc(text: str, report: Report) -> Track:
    """Only the first caption channel is read."""
    lines = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if match := _SCC_LINE.fullmatch(line):
            lines.append(f"{match[1]}\t{' '.join(match[2].split())}")
        elif line and not line.lower().startswith("scenarist"):
            report(f"line {number}", "skipped: expected a timecode and words of four hexadecimal digits")
    counts_every_frame = bool(lines) and lines[0][8] == ":"
    return Track(_decode_608(lines, report), True, hour=3603.6 if counts_every_frame else 3599.9964)


def read_byte_pairs(pairs: Iterable[tuple[float, bytes]], report: Report) -> list[Block]:
    """The captions that a video's CEA-608 byte pairs spell, given in order with their times."""
    lines = []
    for seconds, pair in pairs:
        whole, frame = divmod(round(seconds * 30000 / 1001), 30)
        lines.append(f"{format_time(whole)[:8]}:{frame:02}\t{pair.hex()}")
    return _decode_608(lines, report)


def _decode_608(lines: list[str], report: Report) -> list[Block]:
    with ttconv_messages(logging.WARNING) as messages:
        try:
            document = scc_reader.to_model("\n".join(lines))
        except Exception as error:
            raise SidecueError(f"the CEA-608 captions cannot be decoded: {error}") from error
    for message in dict.fromkeys(messages):
        if not message.startswith(_ABOUT_LAYOUT):
            report("", message)
    return list(_blocks(document))


def _blocks(document: model.ContentDocument, stretch: float = 1) -> Iterator[Block]:
    showing: dict[str, Block] = {}
    for division in document.get_body():
        for paragraph in division:
            if block := _block(paragraph, stretch):
                texts = [line.text for line in block.lines]
                region = paragraph.get_region()
                # Paint-on captions come as one picture of the whole screen for each row that is added to it.
                is_painted = region is not None and region.get_id().startswith("paint")
                stay = {text: one for text, one in showing.items() if is_painted and one.end == block.start}
                for earlier in (stay[text] for text in texts if text in stay):
                    earlier.end = block.end
                block.lines = [line for line in block.lines if line.text not in stay]
                showing = {text: stay.get(text, block) for text in texts}
                yield block


def _block(paragraph: model.P, stretch: float) -> Block | None:
    # The parts of a cumulative STL subtitle carry the times, in place of their paragraph.
    parts = [paragraph] if paragraph.get_begin() is not None else list(paragraph)
    timed = [part for part in parts if part.get_begin() is not None]
    if not timed:
        return None
    builder = LineBuilder()
    for part in timed:
        builder.mark(stretch * float(part.get_begin()))
        for element in part.dfs_iterator():
            if isinstance(element, model.Br):
                builder.newline()
            elif isinstance(element, model.Text):
                builder.write(element.get_text())
    start, end = stretch * float(timed[0].get_begin()), timed[-1].get_end()
    return Block(start, None if end is None else stretch * float(end), builder.lines, f"at {format_time(start)}")


@contextmanager
def ttconv_messages(level: int = logging.ERROR) -> Iterator[list[str]]:
    """What ttconv logs meanwhile, which is its only way to say that it left something out."""
    messages: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append(record.getMessage())

    logger, collector = logging.getLogger("ttconv"), Collector(level)
    logger.addHandler(collector)
    try:
        yield messages
    finally:
        logger.removeHandler(collector)
