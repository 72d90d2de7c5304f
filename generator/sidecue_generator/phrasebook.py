"""Wording in each language, from a TOML file that keeps a phrase's translations side by side."""

import tomllib
from functools import cached_property
from pathlib import Path

LANGUAGES = ("en", "de", "es", "fr")


class Phrasebook:
    """Each table of its files is a phrase, with a `str.format` template under each of `LANGUAGES`."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths

    @cached_property
    def phrases(self) -> dict[str, dict[str, str]]:
        return {key: texts for path in self.paths for key, texts in tomllib.loads(path.read_text("utf-8")).items()}

    def say(self, language: str, key: str, /, **values: object) -> str:
        return self.phrases[key][language].format(**values)
