"""Wording in each language, from a TOML file that keeps a phrase's translations side by side."""

import tomllib
from functools import cached_property
from pathlib import Path

LANGUAGES = ("en", "de", "es", "fr")


class Phrasebook:
    """Each table of the file is a phrase, with a `str.format` template under each of `LANGUAGES`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def phrases(self) -> dict[str, dict[str, str]]:
        return tomllib.loads(self.path.read_text(encoding="utf-8"))

    def say(self, language: str, key: str, /, **values: object) -> str:
        return self.phrases[key][language].format(**values)
