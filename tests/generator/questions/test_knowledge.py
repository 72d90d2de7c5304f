"""The families about people, organisations and works, on a small invented world."""

import datetime

import pytest

from sidecue_analysis.knowledge import Claim, Entity, Time
from sidecue_analysis.knowledge.store import in_memory


def thing(id, type, name, about=None, at=None, **claims):
    def claim(value):
        return (
            value
            if isinstance(value, Claim)
            else Claim(time=Time(value))
            if isinstance(value, int)
            else Claim(item=value)
        )

    listed = {
        key: [claim(one) for one in (value if isinstance(value, list) else [value])] for key, value in claims.items()
    }
    descriptions = {"en": about} if about else {}
    return Entity(
        id=id,
        type=type,
        labels={"mul": name},
        descriptions=descriptions,
        claims=listed,
        coordinates=at,
        popularity=0.5,
        sources=["wikidata"],
    )


PEOPLE = ["Bo Dahl", "Cy Ekberg", "Di Falk", "Ed Grahn", "Flo Holm"]
WORLD = [
    thing("Q1", "country", "Norland"),
    thing("Q2", "country", "Sudland"),
    *(
        thing(f"Q1{n}", "city", name, at=(50 + n, 10), P17="Q1")
        for n, name in enumerate(["Orm", "Pel", "Rud", "Sel", "Tun"])
    ),
    thing("Q15", "city", "Ormside", at=(50.1, 10), P17="Q1"),
    thing("Q16", "city", "Vik", at=(58, 10), P17="Q1"),
    thing("Q20", "other", "Chancellor of Norland", P17="Q1"),
    thing("Q21", "other", "Treasurer of Norland", P17="Q1"),
    *(
        thing(f"Q2{n + 2}", "other", f"{title} of Sudland", P17="Q2")
        for n, title in enumerate(["Doge", "Warden", "Regent"])
    ),
    thing(
        "Q30",
        "person",
        "Ada Lind",
        P19="Q10",
        P551="Q16",
        P569=1950,
        P27="Q1",
        P39="Q20",
        P106="Q9",
        P140="Q8",
        P26="Q31",
    ),
    thing("Q31", "person", "Ann Quist", P569=1952, P27="Q1", P39="Q21", P106="Q9"),
    thing("Q32", "person", "Jo Lind", P569=1951, P106="Q9"),
    thing("Q33", "person", "Old Moberg", P569=1800, P570=1870, P106="Q9"),
    *(
        thing(f"Q4{n}", "person", name, P569=year, P27="Q2", P39=f"Q2{n % 3 + 2}", P106="Q9")
        for n, (name, year) in enumerate(zip(PEOPLE, [1940, 1956, 1958, 1960, 1961], strict=True))
    ),
    thing("Q8", "other", "Moonism"),
    thing("Q9", "other", "writer"),
    thing("Q50", "work", "Winter", P50="Q30", P577=1990),
    thing("Q51", "work", "Thaw", "1995 film", P57="Q30", P50="Q31", P577=1995),
    thing("Q52", "work", "Frost", P57=["Q30", "Q44"], P577=[1980, 1984]),
    *(
        thing(f"Q6{n}", "work", f"Reel {name}", P57=id)
        for n, (id, name) in enumerate(
            [("Q40", "A"), ("Q41", "B"), ("Q42", "C"), ("Q32", "D"), ("Q33", "E"), ("Q44", "F")]
        )
    ),
    thing("Q70", "organisation", "Bank of Ice", P112="Q30", P159="Q11", P571=1985),
    thing(
        "Q71", "organisation", "Mover", P159=[Claim(item="Q11", end=Time(2001)), Claim(item="Q12", start=Time(2001))]
    ),
    thing("Q80", "event", "Great Fair", P585=1901),
    thing("Q81", "event", "Orm Flood", P585=1901),
]


@pytest.fixture(scope="module")
def world():
    return in_memory(WORLD)


def asked(made, family):
    (quiz,) = made[family]
    wrong = set(quiz.options) - {quiz.options[quiz.answer]}
    assert quiz.source.name == "Wikidata"
    assert quiz.options[quiz.answer] in quiz.explanation
    return quiz.question, quiz.options[quiz.answer], wrong


@pytest.mark.parametrize("seed", range(4))
def test_about_a_person(offers, world, seed):
    made = offers(world, "Q30", seed=seed)
    assert set(made) == {"card", "birthplace", "office", "year", "first"}
    assert "Moonism" not in str(made) and "Quist" not in str(made["card"])

    question, right, wrong = asked(made, "birthplace")
    assert (question, right) == ("In which city was Ada Lind born?", "Orm")
    assert wrong <= {"Pel", "Rud", "Sel", "Tun"}  # Neither the suburb nor where she lives.

    question, right, wrong = asked(made, "office")
    assert (right, wrong) == ("Chancellor of Norland", {"Doge of Sudland", "Warden of Sudland", "Regent of Sudland"})

    question, right, wrong = asked(made, "year")
    assert (question, right) == ("In which year was Ada Lind born?", "1950")
    assert all(2 <= abs(int(year) - 1950) <= 27 for year in wrong)

    question, right, wrong = asked(made, "first")
    assert right == "Bo Dahl"
    assert wrong <= set(PEOPLE[1:])


@pytest.mark.parametrize("seed", range(4))
def test_no_wrong_maker_is_a_partner_a_relative_or_long_dead(offers, world, seed):
    question, right, wrong = asked(offers(world, "Q51", seed=seed), "director")
    assert (question, right, wrong) == ("Who directed “Thaw”?", "Ada Lind", set(PEOPLE[:3]))
    for id, family, text in [("Q50", "author", "Who wrote “Winter”?"), ("Q70", "founder", "founding the Bank of Ice?")]:
        question, right, wrong = asked(offers(world, id, seed=seed), family)
        assert question.endswith(text) and right == "Ada Lind" and wrong <= set(PEOPLE)


def test_nothing_is_asked_that_has_several_values(offers, world):
    assert set(offers(world, "Q52")) <= {"card"}
    assert offers(world, "Q51")["author"] == []


def test_a_seat_is_asked_only_if_it_has_not_moved_since_the_show(offers, world):
    assert asked(offers(world, "Q71"), "headquarters")[:2] == ("In which city are the headquarters of Mover?", "Rud")
    archive = offers(world, "Q70", "Q71", date=datetime.date(1995, 1, 1))
    assert archive["headquarters"] == []
    assert max(archive["year"][0].options) <= "1995"


def test_what_did_not_exist_yet_gets_no_cue(offers, world):
    assert not offers(world, "Q51", date=datetime.date(1990, 1, 1))


def test_a_disaster_is_not_a_subject_for_a_game(offers, world):
    assert [quiz.entity.name for quiz in offers(world, "Q80", "Q81")["year"]] == ["Great Fair"]
