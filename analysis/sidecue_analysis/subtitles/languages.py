"""What files say of their subtitles' language and role, and files that hold several languages."""

from bisect import bisect_left
from functools import cache
from itertools import accumulate

from sidecue_analysis.lang import LANGUAGES, fold, get_language
from sidecue_analysis.subtitles.block import Block, Report


@cache
def _codes() -> dict[str, str]:
    from babel import Locale
    from babel.core import get_global

    names = {name.casefold(): str(code) for own in LANGUAGES for code, name in Locale(own).languages.items()}
    aliases = {str(old): str(code) for old, code in get_global("language_aliases").items() if len(str(old)) == 3}
    known = names | aliases | {code: code for code in map(str, Locale("en").languages) if len(code) == 2}
    return {name: code.partition("_")[0] for name, code in known.items() if code not in ("und", "mul", "zxx")}


def language_code(tag: str) -> str:
    """`de` for `de-AT`, `deu`, `ger`, `German` and `Deutsch` alike, and an empty string for what names no language."""
    first = tag.strip().casefold().replace("_", "-").partition("-")[0]
    return _codes().get(first, "") if first else ""


def is_partial(title: str, *, is_dense: bool = False) -> bool:
    """Whether a track's title, such as `Signs & Songs`, says that it is not the programme's dialogue.

    A track that `is_dense` holds more than signs or songs, so its title is a programme's, such as `Vital Signs`.
    """

    def says(name: str) -> bool:
        return any(get_language(code).table("subtitles").pattern(name).search(fold(title)) for code in LANGUAGES)

    return bool(title) and (says("commentary") or (says("partial") and not says("whole") and not is_dense))


def in_one_language(blocks: list[Block], wanted: str, main: str, report: Report) -> list[Block]:
    """The cues without their translations. Languages that take turns, as in an interview, all stay."""
    groups: dict[str, list[Block]] = {}
    for block in blocks:
        if block.lines:
            groups.setdefault(block.language, []).append(block)
    if len(groups) < 2:
        return blocks
    chosen = min(groups, key=lambda tag: (not _is(tag, wanted), not _is(tag, main)))
    own = sorted(groups[chosen], key=lambda block: block.start)
    starts = [block.start for block in own]
    ends = list(accumulate((block.end or block.start + 1 for block in own), max))

    def coincides(block: Block) -> bool:
        earlier = bisect_left(starts, block.end or block.start + 1)
        return earlier > 0 and ends[earlier - 1] > block.start

    others = [tag for tag, group in groups.items() if tag != chosen and sum(map(coincides, group)) * 2 > len(group)]
    if others and not _is(chosen, wanted):
        using = chosen or "no stated language"
        report("", f"using its subtitles in {using}, not {', '.join(others[:10])}. Choose with `language`")
    return [block for block in blocks if block.language not in others] if others else blocks


def _is(tag: str, language: str) -> bool:
    return bool(language) and (language_code(tag) or tag) == (language_code(language) or language)
