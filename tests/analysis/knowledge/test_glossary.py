from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.knowledge import open_knowledge
from sidecue_analysis.knowledge.entity import Note
from sidecue_analysis.knowledge.glossary import read_glossary, write_template
from sidecue_analysis.knowledge.store import in_memory
from sidecue_core.errors import SidecueError
from sidecue_core.tables import write_xlsx

HEADER = "name,aliases,type,description,facts,image\n"
CLEAN = HEADER + "Zoë Ray,Zoë; Dr Ray,person,Our host.,Born: 1970; Role: Host,\n"


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "g.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return read_glossary(tmp_path / "g.csv", read.warnings.append)

    read.warnings = []
    return read


def test_a_row_becomes_an_entity(read):
    [zoe] = read(CLEAN).entries
    assert (zoe.id, zoe.name, zoe.type, zoe.aliases) == ("glossary:zoe-ray", "Zoë Ray", "person", ["Zoë", "Dr Ray"])
    assert (zoe.description("de"), zoe.notes) == ("Our host.", [Note("Born", "1970"), Note("Role", "Host")])


@pytest.mark.parametrize(
    "data",
    [
        'Tonight\n\nType;Name;Also known as;Key facts;Description\n;;;;\nPERSON; Zoë  Ray ;Zoë, Dr Ray;"Born: 1970\nRole: Host";Our host.\n',  # noqa: E501
        HEADER + "Zoë Ray,Zoë|Dr Ray,Presenter,Our host.,Born=1970|Role = Host,n/a\n" * 2,
        CLEAN.encode("utf-16"),
        write_xlsx([line.split(",") for line in CLEAN.splitlines()], "Glossary"),
    ],
    ids=["typed", "pipes and a repeat", "utf-16", "workbook"],
)
def test_it_reads_the_same_as_people_save_it(read, data):
    assert read(data).entries == read(CLEAN).entries
    assert read.warnings == []


@pytest.mark.parametrize("text", ["Starts at 19:30", "See https://example.org/a", "Loves tea", "Note:"])
def test_a_fact_needs_no_label(read, text):
    assert in_memory(read(f"name,facts\nZed,{text}\n").entries).get("glossary:zed").notes == [Note("", text)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Zed,,,One.,,\nZED,,,Two.,,", r"g.csv, line 3: 'ZED' is also on line 2"),
        ("???,,,One.,,", "line 2: the name '\\?\\?\\?' has no letter"),
        (f"{'word ' * 13},,,One.,,", "longer than 12 words"),
        (f"Zed,,,{'x' * 2001},,", "the description is longer than the limit of 2,000"),
        (f"Zed,{';'.join(map(str, range(51)))},,One.,,", "more than the limit of 50 aliases"),
    ],
)
def test_a_bad_row_is_named(read, rows, message):
    with pytest.raises(SidecueError, match=message):
        read(HEADER + rows)


def test_a_row_without_a_name_is_reported(read):
    assert read(HEADER + ",,person,Who?,,\n").entries == []
    assert "line 2: the row has no name" in read.warnings[0]


def test_an_empty_glossary_and_markup_in_a_name_are_reported(read):
    read(HEADER)
    assert read(HEADER + "<b>Zed</b>,,,One.,,\n```\n").entries[0].name == "<b>Zed</b>"
    assert ["no entries" in read.warnings[0], "holds markup" in read.warnings[1]] == [True, True]


def test_the_glossary_wins_its_names_and_only_those(places_data, tmp_path):
    (tmp_path / "g.csv").write_text(HEADER + "Paris Lee,Paris,person,A guest.,,\nKenya,,place,,,\n")
    said = []
    with closing(open_knowledge(places_data, pytest.fail, say=said.append, glossary=tmp_path / "g.csv")) as knowledge:
        found = {match.key: match.candidates for match in knowledge.scan("PARIS LEE went to kenya")}
        assert [(c.id, c.in_glossary) for c in found["paris"]] == [("glossary:paris-lee", True)]
        assert knowledge.get(found["paris lee"][0].id).in_glossary
        assert found["kenya"][0].type == "country"
    assert said[0].endswith("1 not filled in yet, and so not used: Kenya")


def test_a_partly_filled_template_reads_back_and_is_never_replaced(tmp_path):
    path = tmp_path / "names.csv"
    names = [("=Ray, Zoë", "person"), ("Acme", "organisation"), ("ACME", "other"), ("Thing", "other")]
    assert write_template(path, [("Earlier", "person")]) == write_template(path, names) == path
    path.write_text(path.read_text("utf-8").replace("organisation,", "organisation,A firm."), "utf-8")
    assert write_template(path, names) == tmp_path / "names-2.csv"
    glossary = read_glossary(path, pytest.fail)
    assert [(entry.name, entry.type) for entry in glossary.entries] == [("Acme", "organisation")]
    assert glossary.unfilled == ["=Ray, Zoë", "Thing"]


@given(st.lists(st.text(st.sampled_from("aé ,;\"'=-|\t\n1"), max_size=8), max_size=5))
def test_any_template_reads_back_without_a_warning(tmp_path_factory, names):
    path = write_template(tmp_path_factory.getbasetemp() / "any.csv", [(name, "person") for name in [*names, "Z"]])
    glossary = read_glossary(path, pytest.fail)
    assert glossary.entries == []
    assert set(glossary.unfilled) <= {" ".join(name.split()) for name in [*names, "Z"]}
