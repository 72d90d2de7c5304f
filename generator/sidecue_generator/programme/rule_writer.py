"""The writer that needs no model. It leaves a gap in a statement, or turns the plainest ones into direct questions."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sidecue_analysis.lang import fold
from sidecue_analysis.text import Token, sentence_case
from sidecue_generator.programme.clauses import antecedent, finite_verbs, missing_commas
from sidecue_generator.programme.draft import GAP, Draft
from sidecue_generator.programme.facts import NUMERIC, Fact
from sidecue_generator.programme.script import Range, Script

SORTS = ("year", "figure", "person", "place", "name", "term")
MOST_WORDS = 27
RESTORED_WORDS = 14
MOST_CLAUSES = 2
MOST_COMMAS = 2
_SUBJECT_WORDS = 7
_SEMICOLON = re.compile(";")
_UNFIT = re.compile(r"[;:()\[\]]|--|[–—]|\s-\s")


class RuleWriter:
    credit = "source"
    new_words = 3
    """Its questions add only words such as "in which year"."""

    def __init__(self, script: Script) -> None:
        self._script = script

    def propose(self, facts: Sequence[Fact]) -> Iterator[Draft]:
        for fact in facts:
            if fact.sort in SORTS and (line := self._line(fact)):
                direct = self._direct(fact, line)
                if direct or fact.sort in NUMERIC or not line.startswith(GAP):
                    yield Draft(fact=fact, question=direct or line)

    def conclude(self, rejections: Sequence[str]) -> None:
        """Most statements do not stand alone, which is no news to the operator."""

    def _line(self, fact: Fact) -> str | None:
        """The statement with its gap, without an opening filler or a trailing clause, and with its pronoun named."""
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
        verbs = finite_verbs(script, words)
        pronoun = next((word for word in words if word.key in script.table.words("named_again")), None)
        leads = pronoun and verbs and pronoun in words[: words.index(verbs[0])][-2:] and pronoun.end < fact.begin
        if pronoun and leads and not commas and (subject := antecedent(script, pronoun)):
            line = line[: pronoun.begin - begin] + subject + line[pronoun.end - begin :]
        for word in reversed(script.parse(line)):
            if word.key in script.table.words("dispensable"):
                line = line[: word.begin] + line[word.end :].lstrip(",")
        return (
            None
            if line.count('"') % 2 or line.count(", ") > MOST_COMMAS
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

    def _direct(self, fact: Fact, line: str) -> str | None:
        """The question of the first form in the language's `[[forms]]` that fits the line."""
        script = self._script
        if script.table.pattern("second_clause").search(fold(line)):
            return None
        for form in script.table.data.get("forms", ()):
            match = (
                re.fullmatch(form["statement"].replace("GAP", GAP), line)
                if form["sort"] == fact.sort and not fact.is_decade
                else None
            )
            if match and "," not in "".join(match.groups("")) and (parts := self._parts(match.groupdict(""))):
                return " ".join(form["question"].format(**parts).split()).replace(
                    " ?", script.table.say("question_mark")
                )
        return None

    def _parts(self, parts: dict[str, str]) -> dict[str, str] | None:
        """A form's groups. A `clause` is split at its verb, and a `predicate` must open with one."""
        script = self._script
        if "predicate" in parts and not self._is_verb(script.parse(parts["predicate"])[0]):
            return None
        if "clause" in parts:
            tokens = script.parse(clause := parts["clause"])
            verbs = [token for last, token in pairwise(tokens) if self._is_verb(token, last)]
            if not verbs or tokens.index(verbs[0]) > _SUBJECT_WORDS:
                return None
            verb, subject, rest = verbs[0], clause[: verbs[0].begin], clause[verbs[0].end :]
            if verb.key in script.language.words("auxiliaries"):
                if verb.key not in script.table.words("inverted"):
                    return None
                parts |= {"auxiliary": verb.text, "rest": rest}
            elif len(verbs) == 1 and self._is_past(verb, rest):
                parts |= {
                    "auxiliary": script.table.spelled("did")[0],
                    "rest": script.text.lexicon.lemma(verb.lower) + rest,
                }
            else:
                return None
            parts["subject"] = subject
        if opening := script.parse(parts.get("subject", ""))[:1]:
            if opening[0].key in script.language.words("prepositions") | script.language.words("joiners"):
                return None
            if opening[0].key not in script.name_words and script.syntax.is_lower_case(opening[0]):
                parts["subject"] = parts["subject"][0].lower() + parts["subject"][1:]
        return parts

    def _is_verb(self, token: Token, last: Token | None = None) -> bool:
        described = last and (last.key in self._script.language.words("determiners") or last.key == "'s")
        return self._script.syntax.is_verb(token) and not described

    def _is_past(self, verb: Token, rest: str) -> bool:
        """As opposed to a participle, as in "a bridge built by masons"."""
        script = self._script
        tag, changes = script.syntax.tag(verb), script.text.lexicon.lemma(verb.lower) != verb.lower
        passive = not script.table.words("agent").isdisjoint(rest.split()[:1])
        return changes and not passive and (tag == "VBD" or (tag == "VBN" and verb.key.endswith("ed")))
