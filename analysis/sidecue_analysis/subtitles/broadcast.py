"""EBU STL and Scenarist SCC, decoded by ttconv."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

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
_SCC_LINE = re.compile(r"(\d\d:\d\d:\d\d[:;.,]\d\d)((?:\s+[0-9A-Fa-f]{4})*+)")


def read_stl(data: bytes, report: Report) -> Track:
    if len(data) < _GSI:
        raise SidecueError("the EBU STL header is cut short")
    with _complaints() as complaints:
        file = DataFile(data[:_GSI])
        for number, offset in enumerate(range(_GSI, len(data), _TTI), 1):
            block = data[offset : offset + _TTI]
            complaints.clear()
            if len(block) < _TTI:
                complaints.append("the file is cut short")
            elif not block[_COMMENT_FLAG]:
                try:
                    file.process_tti_block(block)
                except Exception as error:  # ttconv lets any error through for a damaged block.
                    complaints.append(str(error))
            if complaints:
                report(f"block {number}", f"skipped: {complaints[0]}")

    def seconds(*timecode: int) -> float:
        return float(SmpteTimeCode(*timecode, file.get_fps()).to_temporal_offset())

    try:
        start = seconds(*(int(file.gsi.TCP[index : index + 2]) for index in range(0, 8, 2)))
    except ValueError:
        start = None
    return Track(list(_blocks(file.get_document())), True, start, seconds(1, 0, 0, 0))


def read_scc(text: str, report: Report) -> Track:
    """Only the first caption channel is read."""
    lines = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if match := _SCC_LINE.fullmatch(line):
            lines.append(f"{match[1]}\t{' '.join(match[2].split())}")
        elif line and not line.lower().startswith("scenarist"):
            report(f"line {number}", "skipped: expected a timecode and words of four hexadecimal digits")
    with _complaints(logging.WARNING) as complaints:
        try:
            document = scc_reader.to_model("\n".join(lines))
        except Exception as error:
            raise SidecueError(f"the SCC captions cannot be decoded: {error}") from error
    for complaint in dict.fromkeys(complaints):
        report("", complaint)
    counts_every_frame = bool(lines) and lines[0][8] == ":"
    return Track(list(_blocks(document)), True, hour=3603.6 if counts_every_frame else 3599.9964)


def _blocks(document: model.ContentDocument) -> Iterator[Block]:
    for division in document.get_body():
        for paragraph in division:
            # The parts of a cumulative STL subtitle carry the times, in place of their paragraph.
            parts = [paragraph] if paragraph.get_begin() is not None else list(paragraph)
            timed = [part for part in parts if part.get_begin() is not None]
            builder = LineBuilder()
            for part in timed:
                builder.mark(float(part.get_begin()))
                for element in part.dfs_iterator():
                    if isinstance(element, model.Br):
                        builder.newline()
                    elif isinstance(element, model.Text):
                        builder.write(element.get_text())
            if timed:
                start, end = float(timed[0].get_begin()), timed[-1].get_end()
                yield Block(start, None if end is None else float(end), builder.lines, f"at {format_time(start)}")


@contextmanager
def _complaints(level: int = logging.ERROR) -> Iterator[list[str]]:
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
