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


@pytest.fixture
def worded(asked, monkeypatch):
    """The same, with the questions that the ranking would drop."""
    monkeypatch.setattr("sidecue_generator.programme.checks.ranking.LEAST_CHANCE", 0)
    monkeypatch.setattr("sidecue_generator.programme.questions.LEAST_CONFIDENCE", 0)
    return asked
