"""The studio speaks every language that the phone does."""

import ast
import json
import re

import pytest
from playwright.sync_api import expect

from sidecue_clients import STATIC, TEMPLATES, TRANSLATIONS
from tests.support.editor import press
from tests.support.needs import ROOT
from tests.support.studio import edit

LANGUAGES = sorted(path.stem for path in TRANSLATIONS.glob("*.json") if path.stem != "en")
MARKED = re.compile(r"""(?<![\w.])_\(\s*("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')""")


def texts():
    """Every English text that the studio's templates, scripts and refusals mark with `_`."""
    paths = [*(TEMPLATES / "studio").glob("*.html"), *(STATIC / "studio").rglob("*.js")]
    paths += (ROOT / "server/sidecue_server/studio").glob("*.py")
    return {ast.literal_eval(text) for path in paths for text in MARKED.findall(path.read_text(encoding="utf-8"))}


def shape(text):
    return set(re.findall(r"\{\w+\}", text)), text.count("|")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_is_translated_with_its_values_and_none_is_left_over(language):
    catalogue = json.loads((TRANSLATIONS / "studio" / f"{language}.json").read_bytes())
    assert sorted(texts() - set(catalogue)) == []
    assert sorted(set(catalogue) - texts()) == []
    for english, translated in catalogue.items():
        (names, plurals), (our_names, our_plurals) = shape(english), shape(translated)
        assert names == our_names and (plurals == our_plurals or ("{count}" in names and our_plurals <= 1)), english


@pytest.mark.parametrize(("locale", "publish"), [("de-AT", "1 Cue veröffentlichen"), ("it-IT", "Pubblica 1 cue")])
def test_the_studio_speaks_the_browsers_language_until_another_is_chosen(operator, open_editor, locale, publish):
    show = operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9)})
    page = open_editor(show, locale=locale)
    page.locator("#open-publish").click()
    press(page, publish)
    expect(page).to_have_url(f"{operator.server.url}{show}/air")
    page.locator("#page-language").select_option("fr")
    page.get_by_role("link", name="Émissions").click()
    expect(page.locator("h1")).to_have_text("Émissions")


def test_the_editors_buttons_fit_a_small_laptop_in_every_language(operator, open_editor):
    show = operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9)})
    page = open_editor(show, viewport={"width": 1200, "height": 700})
    spilling = """() => [...document.querySelectorAll("main :is(.button, .tag, select, h2)")].filter((one) => {
      const [own, around] = [one, one.closest(".pane, main")].map((box) => box.getBoundingClientRect());
      const isOutside = own.right > around.right + 1 || own.left < around.left - 1;
      return own.width && (isOutside || one.scrollWidth > one.clientWidth + 1);
    }).map((one) => one.textContent)"""
    for language in LANGUAGES:
        page.goto(f"{operator.server.url}{show}?lang={language}")
        expect(page.locator("#verdicts")).to_be_visible()
        assert page.evaluate(spilling) == [], language
