"""Wrong terms, details and reasons, as the local model guesses them without having heard the programme."""

from collections.abc import Sequence
from dataclasses import replace

from sidecue_analysis.lang import fold
from sidecue_analysis.models import Embedder, Writer, prompts
from sidecue_generator.programme.draft import Draft
from sidecue_generator.programme.options.likeness import is_as_long
from sidecue_generator.programme.script import Script, stems

SAME_SORT, SAME_MEANING = 0.17, 0.72
"""An option that is less like the answer than the first is absurd. One more like it than the second may be true."""
MAY_BE_TRUE = 0.35
_LISTS, _TOKENS, _TURNS, _ENOUGH = 4, 32, 2, 3


def with_guesses(script: Script, writer: Writer, embedder: Embedder, drafts: Sequence[Draft]) -> list[Draft]:
    """The same drafts, each with the model's wrong options.

    Where too few are fit, it is asked again with one of them as the right answer, which brings others of their sort.
    """
    guessed = list(drafts)
    for turn in range(_TURNS):
        asked = {
            index: prompts.wrong_options(one.headed, one.wrong[-1] if turn else one.right(script))
            for index, one in enumerate(guessed)
            if not turn or 0 < len(one.wrong) < _ENOUGH
        }
        for index, lists in zip(asked, writer.replies(list(asked.values()), _LISTS, _TOKENS), strict=True):
            draft = guessed[index]
            offered = [*draft.wrong, *(option for reply in lists for option in reply.words.split(";"))]
            guessed[index] = replace(draft, wrong=tuple(_distinct(script, embedder, draft, offered)))
    return _untrue(script, writer, guessed)


def _untrue(script: Script, writer: Writer, drafts: Sequence[Draft]) -> list[Draft]:
    """Without the options that the model, shown the statement, might accept: "ice" is no wrong option for "snow"."""
    asked = {
        (one, option): prompts.truth(script.said(*one.fact.statement.range), one.asked(script), option)
        for one in drafts
        for option in one.wrong[: _ENOUGH + 1]
    }
    wrong = {key for key, yes in zip(asked, writer.approval(list(asked.values())), strict=True) if yes < MAY_BE_TRUE}
    return [replace(one, wrong=tuple(option for option in one.wrong if (one, option) in wrong)) for one in drafts]


def _distinct(script: Script, embedder: Embedder, draft: Draft, offered: list[str]) -> list[str]:
    """Those that are fit to show, and that mean neither the answer, nor each other, nor anything in the passage."""
    right = draft.right(script)
    said = script.stems(*script.passage(*draft.fact.statement.range, before=1, after=1))
    options = [one for option in offered if _is_fit(script, one := option.strip(" ."), draft, said)]
    meanings = dict(zip([right, *options], embedder.embed([right, *options]), strict=True))
    kept = [right]
    for option in options:
        is_of_a_sort = draft.fact.sort == "reason" or meanings[option] @ meanings[right] >= SAME_SORT
        if is_of_a_sort and all(meanings[option] @ meanings[other] < SAME_MEANING for other in kept):
            kept.append(option)
    return kept[1:]


def _is_fit(script: Script, option: str, draft: Draft, said: set[str]) -> bool:
    """It echoes just those words of the question that the answer does, so that neither stands out."""
    unfit = any(script.table.pattern(name).search(fold(option)) for name in ("private", "coarse", "sombre"))
    if unfit or script.show.settings.blocklist.blocks_option(option):
        return False
    right = draft.right(script)
    own, true, asked = (stems(script.parse(words)) for words in (option, right, draft.question))
    return own & asked == true & asked and not own <= said and is_as_long(option, right, slack=12)
