import pytest

from sidecue_generator import make_candidates


@pytest.fixture
def asked(spoken):
    """The questions that are on offer from a script's own words, in the order of their lines. The guard is off."""

    def ask(script, language="en", **settings):
        show = spoken(script, language, **{"kinds": frozenset({"quiz"}), "games_over_tragedy": True} | settings)
        found = [one.body for one in make_candidates(show) if not one.from_knowledge]
        return sorted(found, key=lambda body: body.evidence.start)

    return ask
