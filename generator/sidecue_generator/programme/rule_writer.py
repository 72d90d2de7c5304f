"""The writers that need no model. One turns statements into direct questions, and the other leaves a gap in them."""

import re
from collections.abc import Iterator, Sequence

from sidecue_analysis.lang import fold
from sidecue_analysis.text import Token, sentence_case
from sidecue_generator.programme.clauses import finite_verbs, missing_commas
from sidecue_generator.programme.draft import GAP, Draft
from sidecue_generator.programme.english import Wording
from sidecue_generator.programme.facts import NUMERIC, Fact
from sidecue_generator.programme.script import Range, Script

MOST_WORDS = 22
RESTORED_WORDS = 14
GAP_WORDS = 16
LEAST_FOR_A_GAP = 10
MOST_CLAUSES = 2
MOST_COMMAS = 2
_SEMICOLON = re.compile(";")
_UNFIT = re.compile(r"[;:()\[\]]|--|[–—]|\s-\s")


class RuleWriter:
    """English is worded by its grammar, and another language by the `[[forms]]` of its `programme.toml`."""

    credit = "source"
    new_words = 4
    """Its questions add only words such as "in which year"."""

    def __init__(self, script: Script, english: Wording | None) -> None:
        self._script, self._english = script, english

    def propose(self, facts: Sequence[Fact]) -> Iterator[Draft]:
        for fact in facts:
            yield from (Draft(fact=fact, question=question) for question in self._questions(fact))

    def conclude(self, rejections: Sequence[str]) -> None:
        """Most statements do not stand alone, which is no news to the operator."""

    def _questions(self, fact: Fact) -> Iterator[str]:
        if fact.statement.restored and fact.sort not in NUMERIC:
            return
        if self._english:
            yield from self._english.questions(fact)
        elif not fact.is_decade and (line := self._line(fact)):
            yield from self._by_form(fact, line)

    def _by_form(self, fact: Fact, line: str) -> Iterator[str]:
        script = self._script
        if script.table.pattern("second_clause").search(fold(line)):
            return
        for form in script.table.data.get("forms", ()):
            match = form["sort"] == fact.sort and re.fullmatch(form["statement"].replace("GAP", GAP), line)
            if match and "," not in "".join(match.groups("")) and (parts := self._parts(match.groupdict(""))):
                question = " ".join(form["question"].format(**parts).split())
                yield question.replace(" ?", script.table.say("question_mark"))

    def _parts(self, parts: dict[str, str]) -> dict[str, str] | None:
        """A form's groups. A `predicate` must open with a verb, and a `subject` loses its opening capital."""
        script = self._script
        if "predicate" in parts and not script.syntax.is_verb(script.parse(parts["predicate"])[0]):
            return None
        if opening := script.parse(parts.get("subject", ""))[:1]:
            if opening[0].key in script.language.words("prepositions") | script.language.words("joiners"):
                return None
            if opening[0].key not in script.name_words and script.syntax.is_lower_case(opening[0]):
                parts["subject"] = parts["subject"][0].lower() + parts["subject"][1:]
        return parts

    def _line(self, fact: Fact) -> str | None:
        """The statement with its gap, without an opening filler or a trailing clause."""
        script = self._script
        begin, end = self._bounds(fact)
        words = script.text.words(begin, end)
        most = RESTORED_WORDS if fact.statement.restored else MOST_WORDS
        if begin > fact.begin or len(words) > most or _UNFIT.search(script.text.text, begin, end):
            return None
        if not self._is_a_sentence(words) or (fact.statement.restored and fact.sort not in NUMERIC):
            return None
        line = f"{script.text.text[begin : fact.begin]}{GAP}{script.text.text[fact.end : end]}"
        if commas := missing_commas(script, begin, end):
            if commas[1:] or finite_verbs(script, script.text.words(begin, commas[0])):
                return None
            at = commas[0] - begin + (len(GAP) - (fact.end - fact.begin)) * (commas[0] > fact.begin)
            line = f"{line[:at].rstrip()}, {line[at:]}"
        for word in reversed(script.parse(line)):
            if word.key in script.table.words("dispensable"):
                line = line[: word.begin] + line[word.end :].lstrip(",")
        return (
            None
            if line.count('"') % 2 or line.endswith('."') or line.count(", ") > MOST_COMMAS
            else f"{sentence_case(' '.join(line.split()))}."
        )

    def _bounds(self, fact: Fact) -> Range:
        script = self._script
        begin, end = fact.statement.range
        while filler := script.text.opens_with(script.table.pattern("filler"), begin, end):
            begin = next((token.begin for token in script.text.words(filler.end(), end)), end)
        asides = script.table.pattern("aside").finditer(script.text.folded, fact.end, end)
        cuts = [aside.start() for aside in asides if "," in script.text.text[aside.start() - 2 : aside.start()]]
        cuts += [
            match.start() for match in script.table.pattern("new_clause").finditer(script.text.folded, fact.end, end)
        ]
        cuts = [cut for cut in cuts if ", " not in script.text.text[cut:end]]  # Else the sentence goes on after it.
        cuts += [mark.start() for mark in _SEMICOLON.finditer(script.text.text, fact.end, end)]
        end = next((cut for cut in sorted(cuts) if self._is_a_sentence(script.text.words(begin, cut))), end)
        return begin, begin + len(script.text.text[begin:end].rstrip(" \n.!,-–—"))

    def _is_a_sentence(self, words: list[Token]) -> bool:
        """It is a command, or has one verb for its main clause and one for each word such as "when"."""
        script = self._script
        if len(words) < 2 or words[-1].key in script.language.closed_class - script.table.words("endings"):
            return False
        clauses = 1 + sum(word.key in script.language.words("joiners") for word in words)
        found = len(finite_verbs(script, words)) + (script.syntax.is_command(words) and not words[1].gap.strip())
        joined = sum(
            word.key in script.language.words("conjunctions") or word.key in script.table.words("inner")
            for word in words
        )
        return clauses <= found <= min(clauses + joined, MOST_CLAUSES)


class GapWriter(RuleWriter):
    """The last resort. English has gaps only for figures, since its names get direct questions or none."""

    def _questions(self, fact: Fact) -> Iterator[str]:
        if fact.figure and fact.figure.value < LEAST_FOR_A_GAP and not fact.figure.value % 1:
            return
        yield from (line for line in self._lines(fact) if len(line.split()) <= GAP_WORDS)

    def _lines(self, fact: Fact) -> Iterator[str]:
        if self._english:
            yield from self._english.gaps(fact)
            if not self._english.is_plain(fact):
                return
        sorts = NUMERIC if self._english else (*NUMERIC, "person", "term")
        if fact.sort in sorts and (line := self._line(fact)):
            yield from () if line.startswith(GAP) else [line]
