"""Rolling captions repeat the lines still on screen. This keeps each line once."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from sidecue_analysis.subtitles.block import Block, Line

_ROWS = 15  # The most that a caption screen holds.
_PAUSE = 1.0
_WORD_SECONDS = 0.7


def unroll(blocks: list[Block]) -> list[Block]:
    """The same cues if they do not roll, so that words which are really said twice stay."""
    blocks = list(_without_highlights(blocks))
    repeats = [_repeated(before.lines, after.lines) for before, after in pairwise(blocks)]
    rolls = [_adds(block, *repeat) for block, repeat in zip(blocks[1:], repeats, strict=True) if repeat != (0, 0)]
    runs = groupby(zip(blocks[1:], repeats, strict=True), key=lambda pair: pair[1] != (0, 0))
    longest = max((sum(_adds(block, *repeat) for block, repeat in run) for is_run, run in runs if is_run), default=0)
    scrolls = any(lines for lines, _ in repeats)
    if longest < 3 and not (sum(rolls) * 3 >= len(repeats) and sum(rolls) >= (1 if scrolls else 2)):
        return blocks

    kept = [Block(blocks[0].start, blocks[0].end, _copies(blocks[0].lines), blocks[0].place)]
    for (before, block), (lines, characters) in zip(pairwise(blocks), repeats, strict=True):
        if not _adds(block, lines, characters) and block.start - (before.end or block.start) > _PAUSE:
            lines = 0  # The same words after a pause are said again.
        new = _copies(block.lines[lines:])
        if characters:
            grown, growing = new.pop(0), kept[-1].lines[-1]
            later = [mark for mark in grown.marks if mark[0] > characters]
            growing.text, growing.marks = grown.text, [*growing.marks, (characters, block.start), *later]
            kept[-1].end = block.end
        if new:
            kept.append(Block(block.start, block.end, new, block.place))
    return kept


def _without_highlights(blocks: list[Block]) -> Iterator[Block]:
    """Join the cues of a line that is written once for each of its words, to highlight them in turn."""
    for text, group in groupby(blocks, key=lambda block: " ".join(line.text for line in block.lines)):
        run = list(group)
        close = all(after.start - (before.end or before.start) <= _PAUSE for before, after in pairwise(run))
        brief = run[-1].start - run[0].start <= (len(run) - 1) * _WORD_SECONDS
        if len(run) >= len(text.split()) > 1 and close and brief:
            yield Block(run[0].start, run[-1].end, run[0].lines, run[0].place)
        else:
            yield from run


def _repeated(before: list[Line], after: list[Line]) -> tuple[int, int]:
    """How many whole lines at the top of `after` were at the bottom of `before`, and how much of one that grew."""
    old, new = [line.text for line in before[-_ROWS:]], [line.text for line in after[:_ROWS]]
    for count in range(min(len(old), len(new)), 0, -1):
        if old[-count:] == new[:count]:
            return count, 0
        if old[-count:-1] == new[: count - 1] and new[count - 1].startswith(old[-1]):
            grew_by_words = not new[count - 1][len(old[-1])].isalnum()
            if count > 1 or len(old) == 1 or grew_by_words:
                return count - 1, len(old[-1])
    return 0, 0


def _adds(block: Block, lines: int, characters: int) -> bool:
    return characters > 0 or lines < len(block.lines)


def _copies(lines: list[Line]) -> list[Line]:
    return [line.after(0) for line in lines]
