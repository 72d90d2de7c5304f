"""The sentences of a programme that state something. Credits, sponsors, trailers, chat and garbled speech do not."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from sidecue_analysis import layers
from sidecue_analysis.models import Writer, prompts
from sidecue_analysis.text import Token, find_numbers
from sidecue_generator.programme.clauses import finite_verbs
from sidecue_generator.programme.script import STORY_REACH, Range, Script, words_of

WORDS = range(5, 50)
RESTORED_WORDS = range(6, 23)
PAUSE_SECONDS = 0.6
"""Without punctuation, a silence this long before and after a run of words marks it as a sentence."""
MAX_RESTORED_RUNS = 20
"""The most runs of words in an hour that the local model punctuates."""

_CLOSED = re.compile(r"[.!?…][\"”’»)\s]*$")
_STOP = re.compile(r"[.!?]\s")
_WRITTEN_STOP = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_STATED = re.compile(r"(?<!\.\.)[.!][\"”’»)\s]*$")
_BROKEN = re.compile(r"\.\.\.|…|[♪♫<>_*@]|https?:|www\.|\w\.(?:com|org|net)\b")
_LABEL = re.compile(r"(?:[-–>]+\s*)?(?:[A-Z][\w.'’-]* ?){1,3}:\s+(?=[A-Z\d])|[-–>]+\s*")
_LONGEST_JOINED = 300
_RUN_REACH, _PUNCTUATED_TOKENS = 20, 80
_SCANDAL_WORDS, _SCANDAL_REACH = 3, 3 * STORY_REACH
_KNOWN_ZIPF = 2.5


@dataclass(frozen=True)
class Statement:
    """`restored` says that the captions did not mark its ends, so that they are our guess."""

    begin: int
    end: int
    restored: bool = False

    @property
    def range(self) -> Range:
        return self.begin, self.end


def statements(script: Script, punctuator: Writer | None = None) -> list[Statement]:
    """In order. The sentences of automatic captions are restored by the local model if it is given, else by pauses."""
    found, unpunctuated = [], []
    for begin, end, opens in _sentences(script):
        if not (opens and _CLOSED.search(script.said(begin, end))):
            unpunctuated.append((begin, end))
        elif is_stated(script, statement := Statement(begin, end)):
            found.append(statement)
    automatic = [run for run in unpunctuated if not _is_among_stops(script, run[0])]
    restored = set(_between_pauses(script, unpunctuated) if unpunctuated else ())
    if punctuator:
        restored = set(_punctuated(script, automatic, punctuator)) or restored
    found += [Statement(begin, end, restored=True) for begin, end in restored if _is_whole(script, begin, end)]
    return sorted((one for one in found if _states_something(script, one)), key=lambda one: one.begin)


def closed_sentences(script: Script) -> Iterator[Statement]:
    """All that the captions punctuate, whatever they say."""
    return (Statement(begin, end) for begin, end, _ in _sentences(script) if _CLOSED.search(script.said(begin, end)))


def is_stated(script: Script, statement: Statement) -> bool:
    """A closed sentence may still be a question, a lyric, or broken off."""
    said = script.said(*statement.range)
    return bool(_STATED.search(said)) and not _BROKEN.search(said)


def is_off_limits(script: Script, begin: int, end: int) -> bool:
    """Whether words are guarded, private or coarse, or are about the programme rather than a part of it."""
    kinds = ("housekeeping", "routine", "private", "coarse")
    is_unfit = any(script.says(kind, begin, end) for kind in kinds)
    return is_unfit or script.is_guarded(begin, end) or is_advertised(script, begin, end)


def is_sombre(script: Script, begin: int, statement: Statement) -> bool:
    """Whether harm or an accusation comes up within two sentences of a statement, or at any point since `begin`.

    The details of a scandal seldom sound like one, so several accusations bar all that is said for minutes around.
    """
    if script.show.settings.games_over_tragedy:
        return False
    first, last = script.passage(*statement.range, before=2, after=2)
    accusations = script.finds("accusing", max(statement.begin - _SCANDAL_REACH, 0), statement.end + _SCANDAL_REACH)
    is_near = any(script.says(kind, min(begin, first), last) for kind in ("sombre", "accusing"))
    return is_near or len(list(accusations)) >= _SCANDAL_WORDS


def is_advertised(script: Script, begin: int, end: int) -> bool:
    return any(abs(begin - at) < STORY_REACH and name in script.said(begin, end) for at, name in script.once(_sponsors))


def _sponsors(script: Script) -> list[tuple[int, str]]:
    """Where each is thanked. What is said of it around there is an advertisement."""
    thanks = (script.sentences.at(found.start()) for found in script.finds("sponsoring", 0, len(script.text.text)))
    names = (name for one in thanks if one for name in script.names.covered(one.begin, one.end))
    return [(name.begin, script.said(name.begin, name.end)) for name in names if name.type != "place"]


def _sentences(script: Script) -> list[tuple[int, int, bool]]:
    """Each sentence without its speaker's label, and whether a full stop or a change of speaker comes before it.

    In punctuated captions, a piece with no full stop is joined to the next if either of the two has no verb.
    """
    found: list[tuple[int, int, bool]] = []
    for last, sentence in zip([None, *script.sentences], script.sentences, strict=False):
        label = _LABEL.match(script.text.text, sentence.begin, sentence.end)
        begin, end = label.end() if label else sentence.begin, sentence.end
        opens = not last or label or last.speaker != sentence.speaker or _CLOSED.search(script.said(*found[-1][:2]))
        if not opens and _is_among_stops(script, begin) and end - found[-1][0] < _LONGEST_JOINED:
            pieces = (script.text.words(*piece) for piece in (found[-1][:2], (begin, end)))
            if not all(finite_verbs(script, piece) for piece in pieces):
                found[-1] = found[-1][0], end, found[-1][2]
                continue
        found.append((begin, end, bool(opens)))
    return found


def _states_something(script: Script, statement: Statement) -> bool:
    begin, end = statement.begin, statement.end
    words = script.text.words(begin, end)
    if len(words) not in WORDS or is_off_limits(script, begin, end):
        return False
    stammers = any(word.key == following.key for word, following in pairwise(words))
    return not (stammers or script.says("chatter", begin, end))


def _is_whole(script: Script, begin: int, end: int) -> bool:
    """A restored sentence is short, has a verb, stops where one can stop, and has no word that looks misheard."""
    lexicon, language, words = script.text.lexicon, script.language, script.text.words(begin, end)
    if len(words) not in RESTORED_WORDS or _BROKEN.search(script.text.text, begin, end):
        return False
    dangling = language.closed_class - script.table.words("endings")
    last = script.text.tokens(words[0].begin - 30, words[0].begin)[-1:]
    return (
        not any(one.is_word and (one.capitalised or one.key in language.words("articles")) for one in last)
        and words[-1].key not in dangling
        and words[0].key not in language.words("joiners") | language.words("auxiliaries")
        and any(map(script.syntax.is_verb, words[1:]))
        and not any(word.key in language.words("interjections") for word in words)
        and all(word.key[0].isdigit() or word.key == "'s" or lexicon.zipf(word.lower) >= _KNOWN_ZIPF for word in words)
    )


def _is_among_stops(script: Script, offset: int) -> bool:
    """Whether the captions around an offset are punctuated as a rule."""
    near = script.sentences.covered(offset - 600, offset + 600)
    return sum(bool(_CLOSED.search(script.said(one.begin, one.end))) for one in near) > 0.7 * len(near)


def _between_pauses(script: Script, runs: list[Range]) -> Iterator[Range]:
    """The words from one silence to the next, where they begin in one of these runs."""
    captions = script.show.document.select(layers.Caption)
    starts, first = [begin for begin, _ in runs], 0
    for index, (caption, following) in enumerate(pairwise([*captions, None])):
        assert caption
        end = script.show.times(caption.begin, caption.end)[1]
        if (
            not following
            or following.turn
            or script.show.times(following.begin, following.end)[0] - end >= PAUSE_SECONDS
        ):
            begin, first = captions[first].begin, index + 1
            run = bisect_right(starts, begin)
            if run and begin < runs[run - 1][1] and not _STOP.search(script.text.text, begin, caption.end - 1):
                yield begin, caption.end


def _punctuated(script: Script, runs: list[Range], punctuator: Writer) -> Iterator[Range]:
    """The sentence that the model finds around each figure or name, where it changes none of the words."""
    windows: list[tuple[list[Token], Token]] = []
    for begin, end in runs:
        tokens = script.text.words(begin, end)
        points = [tokens[number.first].begin for number in find_numbers(script.text, tokens) if number.value > 3]
        points += [name.begin for name in script.names.covered(begin, end) if name.type != "other"]
        if points and not is_off_limits(script, begin, end):
            before = script.text.words(points[0] - 12 * _RUN_REACH, points[0])[-_RUN_REACH:]
            after = script.text.words(points[0], points[0] + 12 * _RUN_REACH)[:_RUN_REACH]
            windows += [(before + after, after[0])] if after else []
    most = max(round(MAX_RESTORED_RUNS * script.show.last_words / 3600), MAX_RESTORED_RUNS // 4)
    windows = windows[:: max(-(-len(windows) // most), 1)]
    said = (script.said(words[0].begin, words[-1].end) for words, _ in windows)
    replies = punctuator.reply([prompts.punctuation(words.lower()) for words in said], _PUNCTUATED_TOKENS)
    found = (_sentence_in(script, reply.words, *window) for window, reply in zip(windows, replies, strict=True))
    return iter(dict.fromkeys(filter(None, found)))


def _sentence_in(script: Script, reply: str, words: list[Token], point: Token) -> Range | None:
    """A window's first and last sentences are cut short, so the point must lie in another."""
    keys, place = [word.key for word in words], words.index(point)
    for sentence in _WRITTEN_STOP.split(reply)[1:-1]:
        written = [word.key for word in words_of(script.parse(sentence))]
        for first in range(max(place - len(written) + 1, 1), place + 1):
            if keys[first : first + len(written)] == written and not sentence.endswith("?"):
                is_doubted = script.says("hedge", words[0].begin, words[first].begin)
                return None if is_doubted else (words[first].begin, words[first + len(written) - 1].end)
    return None
