"""Step 4: the checks that every draft passes, whoever wrote it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from sidecue_analysis.lang import fold
from sidecue_analysis.models import Answer, Reader
from sidecue_analysis.text import Token
from sidecue_generator.programme.clauses import clause, verbs
from sidecue_generator.programme.draft import GAP, Draft
from sidecue_generator.programme.facts import NAMES, REASONS, Fact
from sidecue_generator.programme.script import Range, Script, stems, words_of

QUESTION_WORDS = range(5, 31)
LEAST_CONFIDENCE = 0.55
READER_AGREES = 0.5
READER_DISAGREES = 0.5
"""The probability from which the reader's finding a wrong option elsewhere in the programme rejects it."""
RIVAL_PASSAGES = 3
THEME_MENTIONS = 4
"""A question with no name needs a word that the show uses this often, and everyday speech seldom."""
_THEME_ZIPF = 4.9
_RARE_ZIPF = 3.0
"""A noun rarer than this is as good as a name."""
_CHARACTERS_A_MENTION = 1500
"""A short show needs one mention for each stretch of this length."""
_PARAPHRASE_WORDS = 20

# What each doubt takes from a confidence of 1.
_UNREAD = 0.15
_RESTORED = 0.15
_NO_NAME = 0.1
_LOOSE_REFERENCE = 0.1
_BORROWED_SUBJECT = 0.08
_READER_IN_DOUBT = 0.4
"""Times the probability that the reader keeps for other answers."""


class Rejected(Exception):
    """Why a draft is not aired."""


@dataclass(frozen=True)
class Verified:
    draft: Draft
    confidence: float

    def doubted(self, cost: float) -> "Verified":
        return replace(self, confidence=self.confidence - cost)


def check_wording(script: Script, draft: Draft, new_words: int) -> Verified:
    """The checks that need no model. A person who is named by surname alone gets their full name."""
    draft = replace(draft, question=_with_full_names(script, draft))
    tokens = script.parse(draft.question.replace(GAP, "0"))
    _check_form(script, draft, tokens)
    _check_hints(script, draft, tokens)
    doubt = _RESTORED * draft.fact.statement.restored
    doubt += _check_support(script, draft, tokens, new_words) + _check_references(script, draft, tokens)
    return Verified(draft, 1 - doubt)


def check_by_reading(
    script: Script, reader: Reader | None, drafts: Sequence[Verified], facts: Sequence[Fact]
) -> Iterator[Verified | Rejected]:
    """The reader must find each draft's answer in its passage, and no other where the programme says much the same."""
    if not reader:
        yield from (one.doubted(_UNREAD) for one in drafts)
        return
    passages = [script.passage(one.draft.fact.begin, one.draft.fact.end, before=3, after=1) for one in drafts]
    found = read(script, reader, [(one.draft, passage) for one, passage in zip(drafts, passages, strict=True)])
    for one, passage, answer in zip(drafts, passages, found, strict=True):
        if answer.probability < READER_AGREES or not _is_the_answer(script, one.draft, answer):
            yield Rejected("the reader does not find this answer in the passage")
            continue
        rivals = [(one.draft, rival) for rival in _rival_passages(script, one.draft, passage, facts)]
        others = (other for other in read(script, reader, rivals) if other.probability >= answer.probability)
        if any(not _is_the_answer(script, one.draft, other) for other in others):
            yield Rejected("another part of the programme gives another answer")
        else:
            yield one.doubted(_READER_IN_DOUBT * (1 - answer.probability))


def read(script: Script, reader: Reader, pairs: Sequence[tuple[Draft, Range]]) -> list[Answer]:
    """The reader's answer to each draft in the passage beside it, with the show's offsets."""
    asked = [
        (_as_question(script, draft), script.text.text[begin:end].replace("\n", " ")) for draft, (begin, end) in pairs
    ]
    return [
        Answer(begin + answer.begin, begin + answer.end, answer.probability)
        for (_, (begin, _)), answer in zip(pairs, reader.read(asked), strict=True)
    ]


def answer_of(script: Script, draft: Draft) -> str:
    return draft.answer or script.said(draft.fact.begin, draft.fact.end)


def _as_question(script: Script, draft: Draft) -> str:
    """The reader knows questions, and not gaps."""
    if not draft.has_gap:
        return draft.question
    return draft.question.replace(GAP, script.table.data["question_words"][draft.fact.sort]).rstrip(".") + "?"


def _is_the_answer(script: Script, draft: Draft, found: Answer) -> bool:
    fact, said = draft.fact, script.stems(found.begin, found.end)
    own = stems(script.parse(answer_of(script, draft)))
    if draft.answer:
        return bool(own & said) or fold(draft.answer) in script.text.folded[found.begin - 8 : found.end + 8]
    if found.begin < fact.end and fact.begin < found.end:
        return len(said - own) <= (4 if fact.sort in ("purpose", "cause") else 2) + len(own)
    return fold(answer_of(script, draft)).rpartition(" ")[2] in script.text.folded[found.begin : found.end].split()


def _rival_passages(script: Script, draft: Draft, own: Range, facts: Sequence[Fact]) -> list[Range]:
    """The statements elsewhere that offer an answer of the same sort, and share the most words with the question."""
    asked = stems(script.parse(draft.question))
    shared = {
        fact.statement: len(asked & script.stems(fact.statement.begin, fact.statement.end))
        for fact in facts
        if fact.sort == draft.fact.sort and not own[0] <= fact.begin < own[1]
    }
    alike = sorted((one for one in shared if shared[one] >= max(len(asked) / 2, 1)), key=lambda one: -shared[one])
    return [script.passage(one.begin, one.end, before=1) for one in alike[:RIVAL_PASSAGES]]


def _with_full_names(script: Script, draft: Draft) -> str:
    """A surname gets its given name, and "the mill" becomes "Harby Mill" where the story has just named it."""
    question, tokens = draft.question, script.parse(draft.question)
    for last, token, following in reversed(list(zip([None, *tokens], tokens, [*tokens[1:], None], strict=False))):
        joined = following and (
            following.gap == "-" or following.capitalised or script.syntax.tag(following) in ("NN", "NNS")
        )
        if last and last.key in script.language.words("definite") and token.text.islower() and not joined:
            restricted = following and following.key in script.language.words("of")
            if not restricted and (name := script.named(token.key, draft.fact.begin)):
                question = question[: last.begin if "'s " in fold(name) else token.begin] + name + question[token.end :]
        elif token.capitalised and token.key in script.people and not (following and following.capitalised):
            if last and (last.key in (".", *script.language.words("definite")) or _is_name(script, last, tokens[0])):
                continue
            if name := script.full_name(token.text):
                question = question[: token.begin] + name + question[token.end :]
            elif script.text.lexicon.is_given_name(token.lower) and token.text not in script.linked:
                raise Rejected("the question names somebody by half their name")
    return question


def _check_form(script: Script, draft: Draft, tokens: list[Token]) -> None:
    words, folded = words_of(tokens), fold(draft.question)
    if not draft.has_gap and (not folded.endswith("?") or folded.count("?") > 1):
        raise Rejected("the question is not a question")
    if len(words) not in QUESTION_WORDS:
        raise Rejected("the question is too short or too long")
    everything = fold(" | ".join([draft.question, draft.answer or "", *draft.wrong]))
    if any(script.table.pattern(name).search(everything) for name in ("private", "coarse")):
        raise Rejected("the subject is one that is never asked about")
    if script.table.pattern("about_the_text").search(folded):
        raise Rejected("the question speaks of the passage")
    content = [word.stem for word in words if word.stem]
    if not (draft.has_gap or draft.answer) and len(set(content)) < len(content):
        raise Rejected("the question repeats itself")
    asks = "asks_share" if draft.fact.figure and draft.fact.figure.most == 100 else f"asks_{draft.fact.sort}"
    if not draft.has_gap and asks in script.table.data["patterns"] and not script.table.pattern(asks).search(folded):
        raise Rejected("the question asks for another sort of answer")


def _check_hints(script: Script, draft: Draft, tokens: list[Token]) -> None:
    """A word of the answer may be in the question only if it tells the options no further apart, as "beer" may."""
    answer = words_of(script.parse(answer_of(script, draft)))
    asked = {token.stem[:5] for token in tokens if token.stem}
    own = [word.stem[:5] for word in answer if word.stem]
    if draft.fact.sort in ("purpose", "cause", "idea") and len(own) > 2:
        hinted = sum(stem in asked for stem in own) > 1
    else:
        hinted = any(stem in asked for stem in (own[:-1] if draft.fact.sort == "thing" and own[1:] else own))
    keys = f" {' '.join(token.key for token in tokens)} "
    if hinted or f" {' '.join(word.key for word in answer)} " in keys:
        raise Rejected("the question holds or hints at its answer")


def _check_support(script: Script, draft: Draft, tokens: list[Token], new_words: int) -> float:
    """The question adds no name or figure to its passage, and no more other words than its writer is allowed."""
    fact = draft.fact
    begin, end = script.passage(*fact.statement.range, before=3, after=bool(draft.answer))
    passage = script.text.words(begin, end)
    names = [
        script.full_name(word.text) if word.capitalised else script.named(word.key, fact.begin) for word in passage
    ]
    known = _forms(script, [*passage, *script.parse(" ".join(filter(None, names)))]) | {"0"}
    answer = words_of(script.parse(draft.answer or ""))
    for word in [*words_of(tokens)[1:], *answer]:
        named = word.capitalised and script.syntax.is_name(word, answer[0] if answer else tokens[0])
        if known.isdisjoint(_forms(script, [word])) and (named or word.key[0].isdigit()):
            raise Rejected("the question adds a name or a figure")
    if answer and known.isdisjoint(_forms(script, _content(script, answer))):
        raise Rejected("the answer has no word of the passage")
    if sum(known.isdisjoint(_forms(script, [word])) for word in _content(script, tokens)) > new_words:
        raise Rejected("the question says more than the passage")
    return 0.0 if draft.has_gap or new_words else _check_paraphrase(script, draft, tokens)


def _check_paraphrase(script: Script, draft: Draft, tokens: list[Token]) -> float:
    """A writer that may add nothing must turn the answer's own clause round. It may only name the clause's subject."""
    fact, asked = draft.fact, _forms(script, tokens)
    if any(token.key in script.language.words("negations") for token in tokens) or script.table.pattern("hedge").search(
        fold(draft.question)
    ):
        raise Rejected("the question says more than the passage")
    if len(tokens) > _PARAPHRASE_WORDS or draft.question.count(", ") > 1:
        raise Rejected("the question is too short or too long")
    own = script.text.words(*fact.statement.range)
    part = clause(script, fact.statement.range, fact.range)
    rest = [word for word in own if not fact.begin <= word.begin < fact.end]
    acts = [
        verb for verb in verbs(script, own) if verb in rest and verb.key not in script.language.words("auxiliaries")
    ]
    if not verbs(script, script.text.words(*part)) or fact.sort in REASONS:
        part = fact.statement.range  # The answer is in a phrase that belongs to the rest of the sentence.
    near = [verb for verb in acts if part[0] <= verb.begin < part[1]]
    governing = [verb for verb in near if verb.begin < fact.begin][-1:]
    governing += [verb for verb in near if verb.begin > fact.begin and fact.sort not in REASONS][:1]
    around = _content(script, [word for word in rest if part[0] <= word.begin < part[1]])
    kept = [word for word in around if not asked.isdisjoint(_forms(script, [word]))]
    before = [verb for verb in verbs(script, own) if verb.begin < fact.begin][-1:]
    acted = governing and not (before and before[0].key in script.table.words("copulas") and not fact.year)
    if (acted and asked.isdisjoint(_forms(script, governing))) or len(kept) < min(len(around), 1 if acted else 2):
        raise Rejected("the question is about another statement")
    said = _forms(script, own) | _forms(
        script, script.parse(" ".join(script.full_name(word.text) or "" for word in own))
    )
    borrowed = [token for token in _content(script, tokens) if said.isdisjoint(_forms(script, [token]))]
    if not borrowed:
        return 0.0
    subject = [word for word in own if word.begin < max(part[0] + 1, (governing or own)[0].begin)]
    unnamed = script.language.words("pointers") | script.language.words("definite")
    placed = tokens[tokens.index(borrowed[0]) - 1].key in script.language.words("prepositions") - script.language.words(
        "of"
    )
    if (
        placed
        or len([token for token in borrowed if not token.capitalised]) > 1
        or unnamed.isdisjoint(w.key for w in subject)
    ):
        raise Rejected("the question mixes two statements")
    return _BORROWED_SUBJECT


def _content(script: Script, tokens: Sequence[Token]) -> list[Token]:
    """The words of substance: no function word, and none that any question may add."""
    neutral, lexicon = script.table.words("asking"), script.text.lexicon
    words = words_of(tokens)
    sorts = [
        word for first, word in zip(words[1:2], words[3:4], strict=False) if first.key in script.table.words("sorting")
    ]
    return [
        one
        for one in words
        if one.key not in {*neutral, "0"} and one not in sorts and not lexicon.is_function(one.lower)
    ]


def _forms(script: Script, tokens: Sequence[Token]) -> set[str]:
    """Every form by which these words can be matched."""
    return {
        form
        for token in tokens
        for form in (token.key, token.stem, token.stem[:5], script.text.lexicon.lemma(token.lower))
        if form
    }


def _check_references(script: Script, draft: Draft, tokens: list[Token]) -> float:
    """The question names what it is about, or is about a kind of thing, and points at nothing outside itself."""
    language, folded = script.language, fold(draft.question.replace(GAP, "0"))
    standing = {
        offset for match in script.table.pattern("standing").finditer(folded) for offset in range(*match.span())
    }
    named_at = next((token.begin for token in tokens if _is_name(script, token, tokens[0])), None)
    for index, token in enumerate(tokens):
        # "Its" and "that" may follow a noun of the question itself, or open it as "At its peak" does.
        inner = token.key in script.table.words("inner") and (
            any(one.stem for one in tokens[:index]) or (index == 1 and named_at is not None)
        )
        if token.key in script.language.words("joiners") | script.table.words("relatives"):
            inner = index > 0 and tokens[index - 1].key not in script.language.closed_class
        outward = (
            token.key in language.words("pointers") - language.words("articles")
            and not inner
            and token.begin not in standing
        )
        if outward or token.key in script.table.words("speaker"):
            raise Rejected("the question points at something outside itself")
    if script.table.pattern("leaning").search(folded):
        raise Rejected("the question points at something outside itself")
    loose = [phrase for phrase in _definite_phrases(script, tokens) if not _is_identified(script, phrase, tokens)]
    after_a_name = named_at is not None and all(named_at < phrase[0].begin for phrase in loose)
    if len(loose) > 1 or (loose and not (after_a_name and draft.has_gap)):
        raise Rejected("the question does not say which one it means")
    if named_at is None:
        content = _content(script, tokens)
        least = min(THEME_MENTIONS, len(script.text.text) // _CHARACTERS_A_MENTION + 1)
        themes = [token for token in content if len(script.offsets.get(token.stem, ())) >= least]
        themes = [token for token in themes if script.syntax.zipf(token) < _THEME_ZIPF]
        dated = any(token.key.isdigit() and len(token.key) == 4 for token in tokens)
        if not (themes or dated) or len(content) < 2:
            raise Rejected("the question does not say what it is about")
        if draft.fact.sort in NAMES and not (dated or script.table.pattern("singling_out").search(folded)):
            raise Rejected("the question does not say what it is about")
    return _NO_NAME * (named_at is None) + _LOOSE_REFERENCE * len(loose)


def _is_name(script: Script, token: Token, opening: Token) -> bool:
    if not token.capitalised or script.text.lexicon.is_nationality(token.lower) or token.key in script.language.months:
        return False
    if token is not opening and not script.language.capitalises_nouns:
        return (
            token.key
            not in script.language.closed_class | script.language.words("weekdays") | script.language.cues.offices
        )
    return token.key in script.name_words and (token is not opening or not script.syntax.is_lower_case(token))


def _definite_phrases(script: Script, tokens: list[Token]) -> Iterator[list[Token]]:
    """The words after each "the", up to a verb or a function word."""
    closed = script.language.closed_class
    for index, token in enumerate(tokens):
        if token.key in script.language.words("definite"):
            phrase: list[Token] = []
            for last, word in pairwise(tokens[index:]):
                verb = phrase and script.syntax.is_verb(word) and script.syntax.tag(last) != "JJ" and word.gap != "-"
                if not word.is_word or word.key in closed or verb:
                    break
                phrase.append(word)
            if phrase:
                yield phrase


def _is_identified(script: Script, phrase: list[Token], tokens: list[Token]) -> bool:
    """Whether a viewer knows which thing a definite phrase means."""
    after = tokens[tokens.index(phrase[-1]) + 1 :]
    described = phrase[-1].text.islower() and any(word.gap == "-" for word in phrase)  # As "the Leeds-based firm" is.
    if any(word.key == "0" or _is_name(script, word, tokens[0]) for word in phrase) and not described:
        return True
    if script.table.pattern("only_one").search(" ".join(word.key for word in phrase)):
        return True
    if after[1:] and after[0].key in script.table.words("restricting"):
        return True
    placed = after[1:] and after[0].key in script.language.words("prepositions")
    if placed and any(_is_name(script, word, tokens[0]) for word in after[1:3]):
        return True
    nouns = [word for word in takewhile(lambda word: word.key != "'s", phrase) if word.stem]
    compound = len(nouns) > 1 and not described and all(script.syntax.tag(word) != "JJ" for word in nouns[-2:])
    return compound or any(script.is_familiar(word) or script.syntax.zipf(word) < _RARE_ZIPF for word in nouns)
