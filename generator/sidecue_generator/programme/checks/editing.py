"""Whether the local model takes a draft for one that an editor would air."""

import math
from collections.abc import Sequence

from sidecue_analysis.models import Writer, prompts
from sidecue_generator.programme.draft import Verified
from sidecue_generator.programme.script import Script

_WEIGHTS = {"always": -1.22, "chance": 0.18, "fluency": 2.94, "reader": 0.3, "clear": 0.14, "true": 0.31}
"""A logistic regression on the verdicts of a judge. `docs/performance.md` says of what."""
_CLEAR = 0.8
"""The draft of another writer loses as much confidence as the model's approval falls short of this."""
_GAP = 0.25
"""A gap is left where neither the rules nor the model could ask directly, and such a line seldom reads well."""
_SUREST = 0.9999


def check_by_editing(script: Script, model: Writer, drafts: Sequence[Verified]) -> list[Verified]:
    """The model sees each question with its answer alone. Its own it also sees beside their passages."""
    shown = {one: (one.draft.asked(script), one.draft.stated(script)) for one in drafts}
    clear = model.approval([prompts.verdict(*shown[one]) for one in drafts])
    own = {one: prompts.truth(passage.words, *shown[one]) for one in drafts if (passage := one.draft.passage)}
    true = dict(zip(own, model.approval(list(own.values())), strict=True))
    return [
        Verified(one.draft, _airable(one, yes, true[one]))
        if one in own
        else one.doubted(max(_CLEAR - yes, 0) + _GAP * one.draft.has_gap)
        for one, yes in zip(drafts, clear, strict=True)
    ]


def _airable(verified: Verified, clear: float, true: float) -> float:
    signs = {
        "always": 1,
        "chance": math.log(verified.draft.fact.chance),
        "fluency": verified.draft.fluency,
        "reader": _log_odds(verified.agreement),
        "clear": _log_odds(clear),
        "true": _log_odds(true),
    }
    return 1 / (1 + math.exp(-sum(_WEIGHTS[name] * value for name, value in signs.items())))


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return math.log(bounded / (1 - bounded))
