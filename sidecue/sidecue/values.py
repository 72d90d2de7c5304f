"""Values of options, as people type them or as Python has them. Each reader raises `ValueError` for a bad one."""

import datetime
import math
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

MAX_OFFSET_SECONDS = 100 * 3600
MAX_CONTACT_LENGTH = 200
LEAST_DENSITY, MOST_DENSITY = 0.1, 10.0

_DATE_FORMS = ("%Y %m %d", "%Y %m", "%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y")


def date(value: object) -> datetime.date:
    """A year or a month stands for its first day."""
    text = str(value)
    typed = re.sub(r"[T ]\d\d?:\d\d.*", "", text.strip()[:60])
    typed = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1 \2 \3", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", typed))
    dotted = re.fullmatch(r"\d\d?\. ?\d\d?\. ?\d{4}", typed)
    found = set()
    for form in ("%d %m %Y",) if dotted else (*_DATE_FORMS, "%d %m %Y", "%m %d %Y"):
        try:
            found.add(datetime.datetime.strptime(" ".join(re.findall(r"\w+", typed)), form).date())
        except ValueError:
            continue
    if len(found) > 1:
        raise ValueError(f"{text!r} could be {' or '.join(sorted(map(str, found)))}: give one of those")
    if not found:
        raise ValueError(f"expected a date such as 2014-06-27, or a year, got {text[:60]!r}")
    return found.pop()


def offset(value: object) -> float:
    text = f"{value:f}" if isinstance(value, float) else str(value)
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:[.,]\d*)?|[.,]\d+) ?s?", text.strip()[:60])
    if not found:
        raise ValueError(f"expected seconds such as -2.5, or a time such as 1:30, got {text[:60]!r}")
    parts = [*found[2].split(":")[:-1], found[3].replace(",", ".")]
    seconds = sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
    if seconds > MAX_OFFSET_SECONDS:
        raise ValueError(f"expected at most {MAX_OFFSET_SECONDS // 3600} hours, got {text[:60]!r}")
    return -seconds if found[1] == "-" else seconds


def density(value: object) -> float:
    text = str(value)
    typed = text.strip().replace(",", ".")
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", typed) or not LEAST_DENSITY <= float(typed) <= MOST_DENSITY:
        expected = f"cues a minute, from {LEAST_DENSITY:g} to {MOST_DENSITY:g}"
        raise ValueError(f"expected {expected}, got {text[:60]!r}")
    return float(typed)


def language(value: object) -> str:
    """`de-AT`, `DE`, `deu`, `German` and `Deutsch` are all German. A region is kept, as in `de-AT`."""
    from babel import Locale
    from babel.core import get_global

    from sidecue_analysis.lang import LANGUAGES

    text = str(value)
    typed = text.strip().casefold()
    names = {
        str(name).casefold(): code for locale in (*LANGUAGES, "en") for code, name in Locale(locale).languages.items()
    }
    code, *rest = re.split(r"[-_]", names.get(typed, typed) if len(typed) > 3 else typed)
    code = code if len(code) == 2 else get_global("language_aliases").get(code, code).partition("_")[0]
    if code not in Locale("en").languages:
        raise ValueError(f"expected a language such as en, de, es or fr, got {text[:60]!r}")
    return "-".join([code, *(part.upper() for part in rest if len(part) == 2)])


def duration(value: object) -> float:
    if (seconds := offset(value)) <= 0:
        raise ValueError(f"expected a length above zero, got {value!r:.60}")
    return seconds


def whole(least: float = -math.inf, most: float = math.inf) -> Callable[[object], int]:
    def read(value: object) -> int:
        if not re.fullmatch(r"[+-]?\d+", str(value).strip()) or not least <= int(str(value)) <= most:
            limits = f" from {least} to {most}" if most < math.inf else ""
            raise ValueError(f"expected a whole number{limits}, got {value!r:.60}")
        return int(str(value))

    return read


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"expected True or False, got {value!r:.60}")
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected text, got {type(value).__name__}")
    return value


def texts(value: str | Iterable[object]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(map(text, value))


def words(value: str | Iterable[object]) -> tuple[str, ...]:
    if not (found := re.findall(r"[^\s,;]+", " ".join(texts(value)).lower())):
        raise ValueError("expected a list such as cards,quiz, got nothing")
    return tuple(found)


def path(value: str | os.PathLike[str]) -> Path:
    return Path(model(value) if str(value).startswith("~") else value)


def model(value: str | os.PathLike[str]) -> str:
    """A folder, a name on the Hugging Face hub, or `none`."""
    return "none" if os.fspath(value).lower() == "none" else os.path.expanduser(value)  # noqa: PTH111


def device(value: object) -> str:
    if text(value).lower() not in ("cpu", "cuda"):
        raise ValueError(f"expected cpu or cuda, got {value!r:.60}")
    return text(value).lower()


def contact(value: object) -> str:
    typed = text(value).strip()
    if not (typed.isascii() and typed.isprintable() and len(typed) <= MAX_CONTACT_LENGTH):
        raise ValueError("expected an e-mail address or a URL, in ASCII")
    return typed


def url(value: object, example: str = "that starts with http:// or https://") -> str:
    typed = text(value).strip()
    with suppress(ValueError):
        parts = urlsplit(typed)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return typed
    raise ValueError(f"expected a URL {example}, got {_without_password(typed)}")


def urls(value: str | Iterable[object]) -> tuple[str, ...]:
    return tuple(map(url, texts(value)))


def url_or(word: str) -> Callable[[object], str]:
    return lambda value: word if text(value).strip().lower() == word else url(value)


def search_url(value: object) -> str:
    return url(value, "such as http://localhost:8983/solr/sidecue, or nothing for SQLite")


def store_url(value: object) -> str:
    if not (typed := text(value).strip()).startswith(("mongodb://", "mongodb+srv://")):
        example = "such as mongodb://localhost/sidecue, or nothing for SQLite"
        raise ValueError(f"expected a URL {example}, got {_without_password(typed)}")
    return typed


def _without_password(url: str) -> str:
    return repr(re.sub(r"[^/]*@", "", url[:2000])[:80])
