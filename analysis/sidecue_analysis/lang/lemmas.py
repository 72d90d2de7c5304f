"""simplemma's dictionaries, as sorted files in the user's cache folder.

simplemma decodes a whole dictionary before its first answer, which takes longer than all our look-ups for a show.
"""

import mmap
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import version

from platformdirs import user_cache_path

from sidecue_core.errors import SidecueError
from sidecue_core.files import write_atomically


class Lemmas:
    """Word forms, in their proper case, and their lemmas. `lines` are sorted, and each is a form, a tab and a lemma."""

    def __init__(self, lines: bytes | mmap.mmap) -> None:
        self._lines = lines
        self.get = lru_cache(maxsize=100_000)(self._search)
        """Return a form's lemma, or nothing."""

    def _search(self, form: str) -> str:
        lines, wanted = self._lines, form.encode(errors="replace") + b"\t"
        low, high = 0, len(lines)
        while low < high:
            begin = lines.rfind(b"\n", 0, (low + high) // 2) + 1
            end = lines.find(b"\n", begin) + 1 or len(lines)
            line = lines[begin:end]
            if line.startswith(wanted):
                return line[len(wanted) : -1].decode(errors="replace")
            low, high = (end, high) if line < wanted else (low, begin)
        return ""


@cache
def lemmas(language: str) -> Lemmas:
    """Return a language's dictionary, which is empty if simplemma has none. A cache that fails costs only time."""
    path = user_cache_path("sidecue") / f"lemmas-v1-{version('simplemma')}-{language}.tsv"
    with suppress(OSError, ValueError), path.open("rb") as file:
        return Lemmas(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    if lines := _sorted_lines(language):
        with suppress(OSError, SidecueError):
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, lines)
    return Lemmas(lines)


def _sorted_lines(language: str) -> bytes:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    try:
        forms = DefaultDictionaryFactory().get_dictionary(language)
    except ValueError:
        return b""
    return b"".join(sorted(f"{form}\t{lemma}\n".encode() for form, lemma in forms.items()))
