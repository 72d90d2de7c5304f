"""The headings that editors give their columns, in English, German, Spanish and French."""

import re
from collections import Counter
from itertools import takewhile
from string import ascii_lowercase

from sidecue_generator.exchange.estimates import SLIDER_COLUMNS

_CHOICE = "option|opt|answer|ans|choice|antwort|opcion|respuesta|choix|reponse|proposition"
_WRONG = "wrong|incorrect|false|distractor|falsch|falsche|incorrecta|fausse|mauvaise"
_UNITS = r"( (s|sec|secs|seconds?|min|mins|minutes?|m|mm|h|hh|ss|ms|optional|in|video|show|time|code))*"
_NUMBERED = {
    "wrong": re.compile(rf"(?:(?:{_WRONG})(?: (?:{_CHOICE}))?|respuesta incorrecta) ?(\d\d?|\b[a-j])?"),
    "option": re.compile(
        rf"(?:(?:{_CHOICE}) ?(?=\d)|(?:{_CHOICE}) |(?!0))(\d\d?|[a-j])(?: max .*| optional)?|option|choice"
    ),
    "more": re.compile(r"more(?: (\d{1,3}))?"),
}
_PLAIN = {
    "duration": r"(duration|length|dauer|duracion|duree)" + _UNITS + "|time limit.*",
    "end": r"(end|ends|stop|until|out|to|ende|bis|fin)" + _UNITS,
    "start": r"((cue|show|ask|asked|appears?|shown) )?(start|starts|time|timing|timecode|timestamp|tc|at|when|in"
    r"|from|begin|video|minutes?|seconds?|zeit|zeitpunkt|startzeit|beginn|inicio|tiempo|hora|minuto|debut|temps|heure)"
    r"( at| stamp)?" + _UNITS,
    "question": r"(quiz )?(questions?|frage|pregunta)( text| max .*)?|q",
    "options": r"options|choices|answers|optionen|antworten|opciones|respuestas|choix|reponses",
    "answer": r"(correct|right)( (answers?|ans|option|choice|letter|one)\b.*)?"
    r"|answer( (key|letter|number|no|text|index))?( (from (0|1|zero|one)|(0|1|zero|one) based))?"
    r"|solution|key|richtig|richtige antwort|antwort|losung|respuesta( correcta)?|correcta|solucion|(bonne )?reponse",
    "explanation": r"(answer )?explanation|why|reason|feedback|erklarung|erlauterung|explicacion|explication",
    "min": r"min|minimum|lowest|minimo",
    "max": r"max|maximum|highest|maximo",
    "step": r"step|schritt|paso|pas",
    "unit": r"units?|einheit|unidad|unite",
    "tolerance": r"tolerance|margin|toleranz|tolerancia",
    "exported": r"exported",
    "kind": r"kind|(question |cue )?type|typ|art|tipo",
    "title": r"title|titel|titulo|titre",
    "text": r"text|texto|texte|description",
    "speaker": r"speaker",
    "url": r"url|link",
    "id": r"(cue )?id",
    "v": r"v",
}
_VAGUE = {"q", "video", "in", "out", "at", "to", "from", "when", "key", "art", "link"}
_UNNUMBERED = re.compile(rf"option|choice|(?:{_WRONG})(?: (?:{_CHOICE}))?")


def column_of(heading: str) -> str | None:
    """A plain name such as `start`, or a numbered one such as `option 2`."""
    for name, pattern in _PLAIN.items():
        if re.fullmatch(pattern, heading):
            return name
    for name, numbered in _NUMBERED.items():
        if match := numbered.fullmatch(heading):
            number = match[1] or "1"
            return f"{name} {int(number) if number.isdigit() else ascii_lowercase.index(number) + 1}"
    return None


def settle(headings: list[str], columns: list[str | None]) -> list[str | None]:
    """A vague heading yields to a clear one. `Wrong, Wrong` counts up, and so does `Options` over merged cells."""
    if not {"min", "max"} <= set(columns):  # Without a slider's range, `Unit` is a part of a course.
        columns = [None if column in SLIDER_COLUMNS else column for column in columns]
    if "time in seconds" in headings and _has_quizizz_layout(headings, columns):
        columns = ["duration" if one == "time in seconds" else columns[at] for at, one in enumerate(headings)]
    clear = {column for heading, column in zip(headings, columns, strict=True) if heading not in _VAGUE}
    settled = [None if word in _VAGUE and one in clear else one for word, one in zip(headings, columns, strict=True)]
    counts = Counter[str]()
    for index, (heading, column) in enumerate(zip(headings, settled, strict=True)):
        if column and _UNNUMBERED.fullmatch(heading):
            counts[kind := column.split()[0]] += 1
            settled[index] = f"{kind} {counts[kind]}"
        elif column == "options":
            merged = len(list(takewhile(lambda other: not other, headings[index + 1 :])))
            if merged and index + merged + 1 < len(headings):
                settled[index : index + merged + 1] = [f"option {number}" for number in range(1, merged + 2)]
    return settled


def _has_quizizz_layout(headings: list[str], columns: list[str | None]) -> bool:
    """There, `Time in seconds` is the time allowed. So it is beside a start of the editor's own."""
    if "duration" in columns:
        return False
    is_after_answer = "answer" in columns[: headings.index("time in seconds")]
    marks = len({"question text", "question type"} & set(headings))
    return columns.count("start") > 1 or marks == 2 or (marks == 1 and is_after_answer)
