"""Places a question that has no start after the passage of the subtitles that answers it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sidecue_analysis.lang import LANGUAGES, get_language
from sidecue_analysis.transcript import Caption
from sidecue_core.cues import QUESTION_KINDS
from sidecue_core.tables import fold
from sidecue_generator.exchange.revisions import ImportedCue
from sidecue_generator.exchange.slots import Slots

_PASSAGE_SECONDS = 20
_SENTENCE_SECONDS = 10
_LONGEST_WAIT = 300
_ANSWER_SAID = 0.6
_QUESTION_SAID = 0.6
_LEAST_WORDS = 3  # Of the question, in a passage that lacks the words of its answer.
_MAX_MENTIONS = 200


def place_questions(rows: list[ImportedCue], captions: Sequence[Caption]) -> list[ImportedCue]:
    """The same rows. A question stays unplaced if no passage has its words, and never overlaps another."""
    if not captions or all(row.is_placed for row in rows):
        return rows
    passages, slots, placed = _Passages(captions), Slots(), list(rows)
    for row in rows:
        if row.is_placed and row.cue.kind in QUESTION_KINDS:
            slots.take(row.cue.start, row.cue.end)
    answered = ((passages.answered_at(row.cue.body), index) for index, row in enumerate(rows) if not row.is_placed)
    for time, index in sorted((time, index) for time, index in answered if time is not None):
        cue = rows[index].cue
        if (start := slots.first_free(time, time + _LONGEST_WAIT, cue.end)) is not None:
            slots.take(start, end := round(start + cue.end, 3))
            placed[index] = replace(rows[index], cue=replace(cue, start=start, end=end), is_placed=True)
    return placed


class _Passages:
    """Which captions have each word. A word counts for more, the fewer captions have it."""

    def __init__(self, captions: Sequence[Caption]) -> None:
        self._captions = captions
        sample = [word for caption in captions[:2000] for word in fold(caption.text).split()]
        lists = {code: frozenset(map(fold, get_language(code).stop_words)) for code in LANGUAGES}
        language = get_language(max(lists, key=lambda code: sum(word in lists[code] for word in sample)))
        self._stop_words, self._stem = lists[language.code], language.stem
        # A sheet may have `2` where the subtitles spell it out. The word for 1 is often an article too.
        self._digits = {word: str(value) for word, value in language.numerals().items() if value > 1}
        self._words = [self._stems(caption.text) for caption in captions]
        self._where = defaultdict[str, list[int]](list)
        for index, stems in enumerate(self._words):
            for word in stems:
                self._where[word].append(index)

    def answered_at(self, body: dict[str, Any]) -> float | None:
        """When the passage ends that best matches the question and holds its answer."""
        asked = self._stems(body["question"])
        answers = [words for answer in _right_answers(body) if (words := self._stems(answer) - asked)]
        answered = set[str]().union(*answers)
        best, most = None, 0.0
        for last in sorted({at for word in answered | asked for at in self._where.get(word, ())[:_MAX_MENTIONS]}):
            said = self._said_up_to(last)
            has_answer = bool(answers) and all(self._share(words, said) >= _ANSWER_SAID for words in answers)
            is_only_mention = has_answer and any(len(self._where.get(word, ())) == 1 for word in answered)
            is_on_topic = len(asked & said) >= _LEAST_WORDS and self._share(asked, said) >= _QUESTION_SAID
            if (
                (has_answer and asked & said)
                or is_on_topic
                or (is_only_mention and not all(map(str.isdigit, answered)))
            ):
                score = has_answer + self._share(asked, said)
                if score > most:
                    best, most = last, score
        return None if best is None else self._end_of_sentence(best)

    def _stems(self, text: str) -> set[str]:
        words = (self._digits.get(word, word) for word in fold(text).split())
        kept = (word for word in words if word.isdigit() or (len(word) > 2 and word not in self._stop_words))
        return {self._stem(word)[:6] for word in kept}

    def _said_up_to(self, last: int) -> set[str]:
        first, since = last, self._captions[last].start - _PASSAGE_SECONDS
        while first > max(last - 100, 0) and self._captions[first - 1].start >= since:
            first -= 1
        return set[str]().union(*self._words[first : last + 1])

    def _share(self, words: set[str], said: set[str]) -> float:
        weights = {word: math.log(1 + len(self._captions) / (len(self._where.get(word, ())) or 1)) for word in words}
        return sum(weights[word] for word in sorted(words & said)) / (sum(sorted(weights.values())) or 1)

    def _end_of_sentence(self, last: int) -> float:
        for caption in self._captions[last : last + 100]:
            if caption.end > self._captions[last].end + _SENTENCE_SECONDS:
                break
            if caption.text.rstrip("\"'”’») ").endswith((".", "?", "!")):
                return caption.end
        return self._captions[last].end


def _right_answers(body: dict[str, Any]) -> list[str]:
    if body["kind"] == "estimate":
        return [str(body["answer"])]
    return [body["options"][index] for index in body.get("answers", [body["answer"]] if "answer" in body else [])]
