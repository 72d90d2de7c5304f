"""Loads the fixtures in `tests/support/*_fixtures.py`, and makes property tests repeatable."""

from pathlib import Path

from hypothesis import HealthCheck, settings

pytest_plugins = [
    f"tests.support.{path.stem}" for path in sorted(Path(__file__).parent.glob("tests/support/*_fixtures.py"))
]

settings.register_profile(
    "sidecue", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("sidecue")
