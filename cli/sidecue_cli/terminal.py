"""Words for the operator. They go to standard error, which keeps standard output for results."""

import re
import sys

from sidecue.options import NAMES
from sidecue_core.errors import reword

VARIABLES = {
    "commons_url": "SIDECUE_COMMONS_URL",
    "contact": "SIDECUE_CONTACT",
    "device": "SIDECUE_DEVICE",
    "llm_key": "SIDECUE_LLM_KEY",
    "ner_model": "SIDECUE_NER_MODEL",
    "portraits": "SIDECUE_PORTRAITS",
    "search": "SIDECUE_SEARCH",
    "speech_model": "SIDECUE_SPEECH_MODEL",
    "spotlight": "SIDECUE_SPOTLIGHT",
    "store": "SIDECUE_STORE",
    "voice_model": "SIDECUE_VOICE_MODEL",
    "wikidata_url": "SIDECUE_WIKIDATA_URL",
    "wikipedia_url": "SIDECUE_WIKIPEDIA_URL",
}
"""The options that the environment can set."""

_WITHOUT_FLAG = ("commons_url", "contact", "llm_key", "search", "store", "wikidata_url", "wikipedia_url")
_OF_OTHER_COMMANDS = ("accept_data_loss", "broker", "only", "output", "speech", "type_system", "voices")
_NAMES = {
    name: VARIABLES[name] if name in _WITHOUT_FLAG else "--" + name.replace("_", "-")
    for name in (*NAMES, *_OF_OTHER_COMMANDS)
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text from a user's file, with nothing that a terminal would take for a command."""
    return _CONTROL.sub("\ufffd", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_flags(message: str) -> str:
    """A message from the library, with its options called by their flags or variables."""
    return reword(message, _NAMES)


def say(message: str) -> None:
    print(printable(with_flags(message)), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")
