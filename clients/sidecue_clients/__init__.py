"""The templates, static files and translations of Sidecue's pages."""

from pathlib import Path

__all__ = ["STATIC", "TEMPLATES", "TRANSLATIONS"]

STATIC = Path(__file__).with_name("static")
TEMPLATES = Path(__file__).with_name("templates")
TRANSLATIONS = Path(__file__).with_name("translations")
