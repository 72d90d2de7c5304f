"""The studio's words in other languages. As with gettext, the English text is the key to its translation.

A text with a `|` has its singular before it and its plural after. `static/studio/strings.js` reads the same files.
"""

import json
import re
from functools import cache, partial

from markupsafe import Markup, escape

from sidecue_clients import TRANSLATIONS

_THOUSANDS = {"en": ",", "fr": "\u202f"}


def _(message: str) -> str:
    """Marks a refusal that the studio's pages translate. Programs get it in English."""
    return message


@cache
def catalogue(language: str) -> dict[str, str]:
    """Empty for English, and for a language that the studio lacks."""
    path = TRANSLATIONS / "studio" / f"{language}.json"
    strings: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
    return strings


def translate(language: str, text: str, /, **values: object) -> Markup:
    """The text as HTML, with its `{names}` filled in. The value named `count` picks singular or plural."""
    text = catalogue(language).get(text, text)
    if (count := values.get("count")) is not None:
        is_singular = count == 1 or (count == 0 and language == "fr")
        text = text.split("|")[0 if is_singular else -1]
    filled = {
        name: format_number(language, one) if isinstance(one, int) else escape(one) for name, one in values.items()
    }
    parts = re.split(r"\{(\w+)\}", text) if values else [text]
    return Markup().join(filled[part] if index % 2 else part for index, part in enumerate(parts))


def format_number(language: str, number: int) -> str:
    return f"{number:,}".replace(",", _THOUSANDS.get(language, "."))


def format_figure(language: str, figure: float) -> str:
    """An estimate's figure. Four digits stay together, since they may be a year."""
    whole, _point, fraction = f"{figure:.6f}".rstrip("0").partition(".")
    whole = format_number(language, int(whole)) if abs(figure) >= 10_000 else whole
    return f"{whole}{'.' if language == 'en' else ','}{fraction}" if fraction else whole


def wording(language: str) -> dict[str, object]:
    """What a template needs to write in a language."""
    return {
        "_": partial(translate, language),
        "number": partial(format_number, language),
        "figure": partial(format_figure, language),
    }
