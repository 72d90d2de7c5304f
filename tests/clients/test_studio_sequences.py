"""Seeded random work in two tabs, among failed saves, lost replies, reloads, imports, regeneration and ended logins.

Every word that is typed is a new one, and nothing deletes any. So a word may go missing only if its own tab undid it,
or if it was shown on the side of a conflict that the operator turned down.
"""

import csv
import io
import os
import random
import re

import pytest
from playwright.sync_api import expect

from tests.support.editor import another_tab, choose_sheet, keys, press, select
from tests.support.studio import TRAVELS, Operator

SEEDS = range(int(os.environ.get("SIDECUE_TEST_SEEDS", "3")))
STEPS = 30
SETTLED = (
    "() => document.querySelector('#conflict[open]') ? 'asks' : document.querySelector('#saved').textContent == 'Saved'"
)


def words_in(text):
    return set(re.findall(r"\bzz\d+\b", str(text)))


class Bench:
    def __init__(self, server, show, first, seed):
        self.observer, self.show, self.random = Operator(server), show, random.Random(seed)
        self.tabs = [first, another_tab(first)]
        self.faults = dict.fromkeys(self.tabs)
        self.typed, self.given_up = {tab: set() for tab in self.tabs}, set()
        self.is_signed_in, self.sheet = True, self.observer.http.get(f"{show}/cues.csv").text
        entries = self.observer.entries(show)
        self.cards = sorted(key for key, one in entries.items() if one["made"]["body"]["kind"] == "card")[:2]
        for tab in self.tabs:
            tab.on("dialog", lambda dialog: dialog.accept())
            tab.route("**/draft?tab=*", lambda route, _, tab=tab: self._save(tab, route))

    def _save(self, tab, route):
        if not self.faults[tab]:
            return route.continue_()
        if self.faults[tab] == "reply lost":
            route.fetch()
        return route.abort()

    def new_word(self, tab):
        self.typed[tab].add(word := f"zz{sum(map(len, self.typed.values()))}")
        return word

    def stored(self):
        return words_in(self.observer.entries(self.show))

    def can_save(self, tab):
        return self.is_signed_in and not self.faults[tab]

    def choose(self, sides, first, second):
        """Take one side of each pair. Returns the name of the button for that."""
        texts, chosen = sides.all_inner_texts(), self.random.randrange(2)
        self.given_up |= words_in(texts[1 - chosen :: 2]) - words_in(texts[chosen::2])
        return (first, second)[chosen]

    def answer(self):
        """Answer what the tabs ask, until each that can save has."""
        for tab in self.tabs:
            if self.can_save(tab):
                tab.evaluate("dispatchEvent(new Event('online'))")
                while tab.wait_for_function(SETTLED).json_value() == "asks":
                    press(tab, self.choose(tab.locator("#sides .side"), "Keep mine", "Keep the other tab’s"))

    def settle(self):
        """When both tabs say "Saved", that must be true."""
        self.answer()
        if all(tab.locator("#saved").inner_text() == "Saved" for tab in self.tabs):
            assert set().union(*self.typed.values()) - self.given_up - self.stored() == set()

    def type(self, tab):
        select(tab, self.random.choice(self.cards))
        tab.locator("#field-text").focus()
        keys(tab, "Control+End")
        tab.keyboard.insert_text(f" {self.new_word(tab)} ")

    def empty_or_fill_the_title(self, tab):
        select(tab, self.random.choice(self.cards))
        tab.locator("#field-title").fill(self.random.choice(["", "A title"]))

    def judge(self, tab):
        select(tab, self.random.choice(self.cards))
        tab.locator(self.random.choice(["#accept", "#reject"])).click()

    def undo_or_redo(self, tab):
        if self.can_save(tab) and all(fault != "reply lost" for fault in self.faults.values()):
            before = self.stored()
            tab.locator("#queue").press(self.random.choice(["z", "z", "Shift+Z"]))
            self.answer()
            self.given_up |= (before - self.stored()) & self.typed[tab]

    def fail_or_recover(self, tab):
        self.faults[tab] = None if self.faults[tab] else self.random.choice(["not stored", "reply lost"])

    def reload(self, tab):
        if self.is_signed_in:
            tab.reload()
            expect(tab.locator("#queue li").first).to_be_attached()

    def generate(self, tab):
        self.observer.generate(self.show)

    def sign_out_or_in(self, tab):
        if self.is_signed_in:
            tab.context.clear_cookies()
        else:
            login = {"key": self.observer.server.operator_key}
            tab.context.request.post(f"{self.observer.server.url}/login", form=login, max_redirects=0)
        self.is_signed_in = not self.is_signed_in

    def import_an_older_sheet(self, tab):
        if not all(map(self.can_save, self.tabs)):
            return
        rows = list(csv.DictReader(io.StringIO(self.sheet.lstrip("\ufeff"))))
        for row in [row for row in rows if f"cue:{row['id']}" in self.cards][:1]:
            row["text"] += f" {self.new_word(tab)}"
            writer = csv.DictWriter(edited := io.StringIO(), list(row))
            writer.writeheader()
            writer.writerows(rows)
            self.sheet = self.observer.http.get(f"{self.show}/cues.csv").text
            choose_sheet(tab, edited.getvalue())
            for conflict in tab.locator(".sheet-rows .conflict").all():
                choice = self.choose(conflict.locator(".side"), "Keep the studio’s", "Take the sheet’s")
                conflict.get_by_label(choice).check()
            if tab.locator("#import").is_enabled():
                press(tab, "Import")
                expect(tab.locator("#toast")).to_contain_text("Imported")
            else:
                press(tab, "Close")


@pytest.mark.parametrize("seed", SEEDS)
def test_no_word_is_lost_without_the_operators_say(operator, open_editor, seed):
    show = operator.add_show(subtitles=TRAVELS)
    bench = Bench(operator.server, show, open_editor(show), seed)
    actions = [bench.type] * 5 + [bench.fail_or_recover, bench.undo_or_redo, bench.import_an_older_sheet] * 2
    actions += [bench.empty_or_fill_the_title, bench.judge, bench.reload, bench.generate, bench.sign_out_or_in]
    for _ in range(STEPS):
        bench.random.choice(actions)(bench.random.choice(bench.tabs))
        bench.settle()
    if not bench.is_signed_in:
        bench.sign_out_or_in(bench.tabs[0])
    for tab in bench.tabs:
        bench.faults[tab] = None
        bench.settle()
    assert bench.stored()
    assert set().union(*bench.typed.values()) - bench.given_up - bench.stored() == set()
