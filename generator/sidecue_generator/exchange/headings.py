"""The headings that editors give their columns, in English, German, Spanish and French."""

import re
from string import ascii_lowercase

_CHOICE = "option|opt|answer|choice|antwort|opcion|respuesta|choix|reponse|proposition"
_WRONG = "wrong|incorrect|false|distractor|falsch|falsche|incorrecta|fausse|mauvaise"
_UNITS = r"( (s|sec|secs|seconds?|min|mins|m|mm|h|hh|ss|ms|optional|in|video|show|time|code))*"
_NUMBERED = {
    "wrong": re.compile(rf"(?:(?:{_WRONG})(?: (?:{_CHOICE}))?|respuesta incorrecta) ?(\d\d?|\b[a-j])?"),
    "option": re.compile(rf"(?:(?:{_CHOICE}) ?(?=\d)|(?:{_CHOICE}) |)([1-9]\d?|[a-j])(?: max .*| optional)?"),
    "more": re.compile(r"more(?: (\d{1,3}))?"),
}
_PLAIN = {
    "duration": r"(duration|length|dauer|duracion|duree)" + _UNITS + "|time limit.*",
    "end": r"(end|ends|stop|until|out|to|ende|bis|fin)" + _UNITS,
    "start": r"(start|starts|time|timecode|timestamp|tc|at|when|in|from|begin|video|zeit|zeitpunkt|startzeit|beginn"
    r"|inicio|tiempo|hora|minuto|debut|temps|heure)( at)?" + _UNITS,
    "question": r"(questions?|frage|pregunta)( text| max .*)?|q",
    "options": r"options|choices|answers|optionen|antworten|opciones|respuestas|choix|reponses",
    "answer": r"(correct|right)( (answers?|option|choice|letter|one)\b.*)?|answer( (key|letter|number|text))?|solution"
    r"|key|richtig|richtige antwort|antwort|losung|respuesta( correcta)?|correcta|solucion|(bonne )?reponse",
    "explanation": r"explanation|why|reason|feedback|erklarung|erlauterung|explicacion|explication",
    "kind": r"kind|type|typ|art|tipo",
    "title": r"title|titel|titulo|titre",
    "text": r"text|texto|texte|description",
    "speaker": r"speaker",
    "url": r"url|link",
    "id": r"(cue )?id",
    "v": r"v",
}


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
