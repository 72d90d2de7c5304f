"""msgspec's validation errors, worded for someone who filled in a form."""

import re

import msgspec

_COMPLAINTS = [
    (r"Expected `str` of length <= (\d+)", "is longer than {:,} characters"),
    (r"Expected `str` matching regex '\\\\S'|Expected `str` of length >= 1$", "is empty"),
    (r"Expected `str` matching regex '\^\[Hh\]", "must be an http or https address"),
    (r"Expected `str` matching", "is not in the expected form"),
    (r"Expected `array` of length >= (\d+)", "must have at least {:,}"),
    (r"Expected `array` of length <= (\d+)", "may have at most {:,}"),
    (r"Expected `\w+` >= (\S+)", "must be at least {:,}"),
    (r"Expected `\w+` > (\S+)", "must be more than {:,}"),
    (r"Expected `\w+` <= (\S+)", "may be at most {:,}"),
    (r"Expected `str[^`]*`, got", "must be text"),
    (r"Expected `[^`]*float[^`]*`, got", "must be a number"),
    (r"Expected `int[^`]*`, got", "must be a whole number"),
    (r"Expected `bool[^`]*`, got", "must be true or false"),
    (r"Expected `array[^`]*`, got", "must be a list"),
    (r"Invalid enum value", "is not one of the allowed values"),
]


def in_plain_words(error: msgspec.ValidationError) -> str:
    """Such as "option 1 is longer than 1,000 characters". What has no plainer form is left as it is."""
    complaint, _, path = str(error).partition(" - at `$")
    if missing := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        return f"{_subject(f'{path}.{missing[1]}')} is missing"
    for pattern, wording in _COMPLAINTS:
        if path and (found := re.match(pattern, complaint)):
            limits = (int(number) if number.is_integer() else number for number in map(float, found.groups()))
            return f"{_subject(path)} {wording.format(*limits)}"
    return complaint


def _subject(path: str) -> str:
    """`.facts[0].label` is "the label of fact 1"."""
    steps = re.findall(r"\.(\w+)(?:\[(\d+)\])?", path)
    names = [f"{name.removesuffix('s')} {int(index) + 1}" if index else f"the {name}" for name, index in steps]
    return " of ".join(reversed(names)).replace("_", " ") or "a value"
