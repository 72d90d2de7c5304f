from contextlib import closing

import pytest

from sidecue_analysis.knowledge import open_knowledge

GLOSSARY = """name,aliases,type,description
Paris,,person,Our presenter
Ines Valcourt,,person,A diver
Hope,,person,The skipper
Old Light,the lantern room,place,A lighthouse
kelp,,other,A seaweed
"""


@pytest.fixture(scope="module")
def read(reader_of, places_folder, tmp_path_factory):
    path = tmp_path_factory.mktemp("glossary") / "glossary.csv"
    path.write_text(GLOSSARY)
    with closing(open_knowledge(places_folder, pytest.fail, glossary=path)) as knowledge:
        yield reader_of(knowledge)


@pytest.mark.parametrize("change", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "text",
    [
        "Now back to [Paris|presenter] in the studio.",
        "We met [Ines Valcourt] at dawn. [Valcourt|diver] had been up for hours, and [Ines|diver] was cold.",
        "[Hope|skipper] smiled, but I hope that there is some hope left.",
        "The [Old Light] stands over a forest of [kelp].",
    ],
)
def test_the_glossary_wins_in_any_case(read, text, change):
    read.check(text, change)


def test_names_with_no_entry_are_listed_with_surnames_counted_in(read):
    text = "Tomas Ferreyra joined the firm Zentrix in Kenya. Ferreyra thanked God, and Ines Valcourt thanked Ferreyra."
    assert read(text).layers["entities"].data["unknown"] == [
        {"name": "Tomas Ferreyra", "type": "person", "count": 3},
        {"name": "Zentrix", "type": "organisation", "count": 1},
    ]
