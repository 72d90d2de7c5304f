"""Dates, times and languages as people type them after a flag."""

import argparse
import datetime
import re

MAX_OFFSET_SECONDS = 100 * 3600
LEAST_DENSITY, MOST_DENSITY = 0.1, 10.0

_DATE_FORMS = ("%Y %m %d", "%Y %m", "%Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%B %Y", "%b %Y")


def date(text: str) -> datetime.date:
    """A year or a month stands for its first day."""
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
        raise argparse.ArgumentTypeError(f"{text!r} could be {' or '.join(sorted(map(str, found)))}: give one of those")
    if not found:
        raise argparse.ArgumentTypeError(f"expected a date such as 2014-06-27, or a year, got {text[:60]!r}")
    return found.pop()


def offset(text: str) -> float:
    found = re.fullmatch(r"([+-]?)((?:\d{1,4}:){0,2})(\d{1,9}(?:[.,]\d*)?|[.,]\d+) ?s?", text.strip()[:60])
    if not found:
        raise argparse.ArgumentTypeError(f"expected seconds such as -2.5, or a time such as 1:30, got {text[:60]!r}")
    parts = [*found[2].split(":")[:-1], found[3].replace(",", ".")]
    seconds = sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))
    if seconds > MAX_OFFSET_SECONDS:
        raise argparse.ArgumentTypeError(f"expected at most {MAX_OFFSET_SECONDS // 3600} hours, got {text[:60]!r}")
    return -seconds if found[1] == "-" else seconds


def density(text: str) -> float:
    typed = text.strip().replace(",", ".")
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", typed) or not LEAST_DENSITY <= float(typed) <= MOST_DENSITY:
        expected = f"cues a minute, from {LEAST_DENSITY:g} to {MOST_DENSITY:g}"
        raise argparse.ArgumentTypeError(f"expected {expected}, got {text[:60]!r}")
    return float(typed)


def language(text: str) -> str:
    """`de-AT`, `DE`, `deu`, `German` and `Deutsch` are all German. A region is kept, as in `de-AT`."""
    from babel import Locale
    from babel.core import get_global

    typed = text.strip().casefold()
    names = {
        str(name).casefold(): code
        for locale in ("fr", "es", "de", "en")
        for code, name in Locale(locale).languages.items()
    }
    code, *rest = re.split(r"[-_]", names.get(typed, typed) if len(typed) > 3 else typed)
    code = code if len(code) == 2 else get_global("language_aliases").get(code, code).partition("_")[0]
    if code not in Locale("en").languages:
        raise argparse.ArgumentTypeError(f"expected a language such as en, de, es or fr, got {text[:60]!r}")
    return "-".join([code, *(part.upper() for part in rest if len(part) == 2)])
