"""Metadata, as containers, video sites and editorial systems name it, in schema.org's terms."""

import datetime
import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from sidecue_analysis.lang import LANGUAGES
from sidecue_core.errors import SidecueError, Warn

# For each property, the names that sources give it, best first, in small letters and without punctuation.
_NAMES = {
    "name": "name title headline documenttitle dctitle",
    "description": "description synopsis summary abstract dcdescription comment",
    "datePublished": "datepublished published pubdate releasedate uploaddate broadcastdate airdate date dcdate year",
    "dateCreated": "datecreated creationtime created",
    "inLanguage": "inlanguage language lang dclanguage",
    "genre": "genre genres category categories articlesection",
    "keywords": "keywords tags subject dcsubject",
    "author": "author authors creator dccreator artist",
    "publisher": "publisher dcpublisher network broadcaster channel source uploader",
    "partOfSeries": "partofseries series show",
    "url": "webpageurl url link",
    "contentUrl": "contenturl httphigh httpmedium",
    "thumbnailUrl": "thumbnailurl thumbnail image",
    "copyrightNotice": "copyrightnotice copyright",
    "license": "license",
    "duration": "duration",
}
_ISO_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ].*)?)?|(\d\d)(\d\d))?")
_NUMERIC_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d{4})(?:[T ,].*)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_MAX_TEXT = 20_000


def normalise(original: Mapping[str, Any], warn: Warn) -> dict[str, Any]:
    """What can be said in schema.org's terms. A value that cannot be read is reported, and stays in the original."""
    folded = {re.sub(r"[^a-z]", "", key.lower()): (key, value) for key, value in original.items()}
    metadata: dict[str, Any] = {}
    for name, aliases in _NAMES.items():
        for key, value in (folded[alias] for alias in aliases.split() if alias in folded):
            try:
                if (texts := _texts(value)) and (read := _READERS.get(name, _one)(texts)):
                    metadata[name] = read
                    break
            except SidecueError as error:
                warn(f"{key}: {error}")
    return metadata


def _texts(value: Any) -> list[str]:
    things = value if isinstance(value, list) else [value]
    plain = [each.get("name", each.get("url")) if isinstance(each, dict) else each for each in things]
    texts = [
        " ".join(_CONTROL.sub(" ", str(each)).split())[:_MAX_TEXT] for each in plain if type(each) in (str, int, float)
    ]
    return [text for text in texts if text]


def _one(texts: list[str]) -> str:
    return texts[0]


def _many(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(part.strip() for text in texts for part in re.split("[,;]", text) if part.strip()))


def _url(texts: list[str]) -> str:
    if not re.fullmatch(r"(?i)https?://\S+", texts[0]):
        raise SidecueError(f"expected an http or https address, not {texts[0][:80]!r}")
    return texts[0]


def _duration(texts: list[str]) -> str:
    if re.fullmatch(r"P[\dDTHMS.]+", texts[0]):
        return texts[0]
    try:
        seconds = sum(float(part) * 60**place for place, part in enumerate(reversed(texts[0].split(":", 2))))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < 1e9:
        raise SidecueError(f"expected a length in seconds or as 1:02:03, not {texts[0][:80]!r}")
    return f"PT{round(seconds, 3):.10g}S"


def _date(texts: list[str]) -> str:
    """ISO 8601, as exact as the source: a year, a month or a day."""
    text = texts[0]
    parts = [int(part) for part in _date_parts(text)]
    try:
        year, month, day = [*parts, 1, 1][:3]
        return datetime.date(year, month, day).isoformat()[: 1 + 3 * len(parts)]
    except (ValueError, OverflowError) as error:
        raise SidecueError(f"expected a date such as 2015-01-20, not {text[:80]!r}") from error


def _date_parts(text: str) -> list[str]:
    if found := _ISO_DATE.fullmatch(text):
        return [part for part in found.groups() if part]
    if found := _NUMERIC_DATE.fullmatch(text):
        first, separator, second, year = found.groups()
        if separator != "." and int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise SidecueError(f"{text[:80]!r} could have its day or its month first: write it as 2015-01-20")
        return [year, first, second] if int(second) > 12 else [year, second, first]
    words = re.findall(r"[^\W\d]+|\d+", re.split(r"\d\d?:\d\d", text[:80].lower())[0])
    # The last month wins, since a weekday comes first and may be spelt like one.
    months = [str(_months()[word]) for word in words if word in _months()][-1:]
    years = [word for word in words if word.isdecimal() and len(word) == 4]
    days = [word for word in words if word.isdecimal() and len(word) != 4]
    return [*years, *months, *days] if len(years) == len(months) == 1 and len(days) <= 1 else []


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {"sept": 9} | {
        name.lower().rstrip("."): number
        for language in reversed(LANGUAGES)
        for names in (get_month_names("abbreviated", locale=language), get_month_names("wide", locale=language))
        for number, name in names.items()
    }


def _language(texts: list[str]) -> str:
    from babel import Locale
    from babel.core import get_global

    text = texts[0].lower()
    code, _, region = text.replace("_", "-").partition("-")
    if code in ("und", "x", "zxx", "mul", "unknown"):
        return ""
    english = Locale("en").languages
    code = get_global("language_aliases").get(code, code).partition("_")[0] if len(code) == 3 else code
    if code in english:
        return f"{code}-{region.upper()}" if len(region) == 2 else code
    for language in LANGUAGES:
        for code, name in Locale(language).languages.items():
            if name.lower() == text:
                return str(code).partition("_")[0]
    raise SidecueError(f"expected a language such as en or de, not {texts[0][:80]!r}")


_READERS: dict[str, Callable[[list[str]], Any]] = {
    "datePublished": _date,
    "dateCreated": _date,
    "inLanguage": _language,
    "genre": _many,
    "keywords": _many,
    "author": list,
    "url": _url,
    "contentUrl": _url,
    "thumbnailUrl": _url,
    "duration": _duration,
}
