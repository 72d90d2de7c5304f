import argparse
import re

from sidecue_cli.app import build_parser
from tests.support.needs import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def commands_and_flags(parser):
    for action in parser._actions:
        yield from (flag for flag in action.option_strings if flag.startswith("--") and flag != "--help")
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield command.prog
                yield from commands_and_flags(command)


def undocumented(names):
    return sorted({name for name in names if not re.search(rf"{name}(?![\w-])", MANUAL)})


def test_every_command_and_flag_is_documented():
    assert undocumented(commands_and_flags(build_parser())) == []


def test_every_setting_is_documented():
    source = "\n".join(path.read_text(encoding="utf-8") for path in ROOT.glob("cli/**/*.py"))
    assert undocumented(re.findall(r"SIDECUE_[A-Z_]*[A-Z]\b", source)) == []


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")) for page in PAGES}
    assert [(page.name, link) for page in PAGES for link in links[page] if not (page.parent / link).exists()] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in links[PAGES[0]]] == []


def test_links_name_headings_that_exist():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    dead = [
        (page.name, file, anchor)
        for page in [*PAGES, ROOT / "CHANGELOG.md"]
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)\)", page.read_text(encoding="utf-8"))
        if anchor not in anchors(page.parent / file if file else page)
    ]
    assert dead == []


def test_the_architecture_names_files_that_exist():
    paths = re.findall(r"`(\w+/sidecue[\w/.]*)`", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"))
    assert len(paths) > 15 and [path for path in paths if not (ROOT / path).exists()] == []
