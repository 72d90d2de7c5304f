"""Every option of `generate`, with the function that checks it.

To add one, give it a line here and a flag of the same name in the command line. It then reaches the generator if
`sidecue_generator.Settings` has a field of that name, and the analysers if `AnalyserOptions` has.
"""

import datetime
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypedDict, cast, get_type_hints

from sidecue import values
from sidecue_core.errors import OptionError

MAX_QUESTIONS = 500

Switch = Annotated[bool | None, values.switch]
Text = Annotated[str | None, values.text]
File = Annotated[str | Path | None, values.path]
Url = Annotated[str | None, values.url]
Urls = Annotated[str | Sequence[str] | None, values.urls]
Service = Annotated[str | None, values.url_or("off")]
Model = Annotated[str | Path | None, values.model]


class Options(TypedDict, total=False):
    """An option that is left out, or None, has its default. Text is read as it would be after the flag."""

    # Files
    data: File
    subtitles: File
    track: Annotated[int | None, values.whole(0, 1000)]
    output: File
    unknown_names: File
    glossary: File
    blocklist: File

    # The show
    language: Annotated[str | None, values.language]
    date: Annotated[datetime.date | str | int | None, values.date]
    home: Text
    offset: Annotated[float | str | None, values.offset]
    duration: Annotated[float | str | None, values.duration]
    own_url: Annotated[str | Sequence[str] | None, values.texts]
    corrections: Annotated[Mapping[str, str | None] | None, dict]

    # The cues
    want: Annotated[str | Sequence[str] | None, values.words]
    query: Text
    questions: Annotated[int | None, values.whole(0, MAX_QUESTIONS)]
    ask_afterwards: Switch
    games_over_tragedy: Switch
    density: Annotated[float | str | None, values.density]
    seed: Annotated[int | None, values.whole()]

    # Models
    quick: Switch
    models: Switch
    ner_model: Model
    speech_model: Model
    voice_model: Model
    portraits: Model
    speakers: Switch
    device: Annotated[str | None, values.device]

    # Servers
    remembered: Switch
    online: Switch
    contact: Annotated[str | None, values.contact]
    wikipedia_url: Service
    wikidata_url: Service
    commons_url: Service
    sparql: Urls
    spotlight: Url
    tika: Url
    llm: Annotated[str | None, values.url_or("none")]
    llm_model: Text
    llm_key: Text
    store: Annotated[str | None, values.store_url]
    search: Annotated[str | None, values.search_url]


_READERS = {name: hint.__metadata__[0] for name, hint in get_type_hints(Options, include_extras=True).items()}
NAMES = tuple(_READERS)


def checked(options: Mapping[str, Any]) -> Options:
    """The options that are set, each in its one plain form. A bad one raises `OptionError`."""
    found: dict[str, Any] = {}
    for name, value in options.items():
        if name not in _READERS:
            from difflib import get_close_matches

            close = get_close_matches(name, NAMES, 1)
            raise OptionError("there is no such option" + (f". Did you mean {close[0]}?" if close else ""), option=name)
        if value is not None:
            try:
                found[name] = _READERS[name](value)
            except (ValueError, TypeError) as error:
                raise OptionError(str(error), option=name) from error
    if "want" in found and "query" in found:
        raise OptionError("it is the long form of `want`, so give only one of them", option="query")
    if "subtitles" in found and "track" in found:
        raise OptionError("it chooses subtitles inside the video, so give either it or `subtitles`", option="track")
    return cast(Options, found)
