from contextlib import closing

import pytest
import rdflib

from sidecue_analysis.knowledge import Services, Time, open_knowledge
from tests.support.needs import shared

GRAPH = """
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix dbo: <http://dbpedia.org/ontology/> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

dbr:Ann_Lee a dbo:Person ; rdfs:label "Ann Lee"@en ; dbo:abstract "A writer."@en, "Een schrijfster."@nl ;
    dbo:birthPlace dbr:Little_Snoring ; dbo:birthDate "1970-05-04"^^xsd:date ; dbo:spouse dbr:Bob .
dbr:Little_Snoring rdfs:label "Little Snoring"@en .
wd:Q77 rdfs:label "Acme"@mul ; wdt:P31 wd:Q4830453 ; wdt:P571 "1952-01-01T00:00:00Z"^^xsd:dateTime .
<http://archive.example/17> rdfs:label 'The "Late" Show' ; rdfs:comment "Our own programme."@en .
"""


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def knowledge(places_data, wiki_server, warnings):
    graph = rdflib.Graph().parse(data=GRAPH, format="turtle")
    wiki_server.routes["/sparql"] = lambda params: graph.query(params["query"]).serialize(format="json")
    services = Services(sparql=(f"{wiki_server.url}/sparql",))
    with closing(open_knowledge(places_data, warnings.append, services=services)) as knowledge:
        yield knowledge


def test_names_and_facts_come_from_dbpedias_wikidatas_or_ones_own_graph(knowledge, wiki_server, warnings):
    names = ["Ann Lee", "Acme", 'The "Late" Show', "Back\\slash"]
    knowledge.fetch_names(names, "en")
    ids = [knowledge.lookup([key])[key][0].id for key in ("ann lee", "acme", "the late show")]
    knowledge.fetch_facts(ids, "en")
    ann, acme, show = knowledge.get_many(ids).values()
    assert (ann.type, list(ann.abstracts), ann.facts("P569")[0].time) == ("person", ["en"], Time(1970, 5, 4, 11))
    assert knowledge.get(ann.items("P19")[0]).name == "Little Snoring"
    assert set(ann.claims) == {"P19", "P569"}
    assert (acme.id, acme.type, acme.facts("P571")[0].time) == ("Q77", "organisation", Time(1952))
    assert (show.abstracts["en"].text, show.source().name) == ("Our own programme.", "archive.example")
    assert wiki_server.requests[0].headers["Accept"] == "application/sparql-results+json"
    wiki_server.requests.clear()
    knowledge.fetch_names(names, "en")
    knowledge.fetch_facts(ids, "en")
    assert wiki_server.requests == warnings == []


@pytest.mark.parametrize(
    ("written", "known"),
    [
        ("1952-03-11", "1952-03-11"),
        ("1952-03-01", "1952-03"),
        ("1952-01-01", "1952"),
        ("1950-01-01", "1950s"),
        ("1901-01-01", "1901 to 2000"),
        ("2000-01-01", "1901 to 2000"),
    ],
)
def test_a_date_is_no_more_exact_than_its_source_may_be(knowledge, wiki_server, written, known):
    graph = rdflib.Graph().parse(data=GRAPH.replace("1952-01-01", written), format="turtle")
    wiki_server.routes["/sparql"] = lambda params: graph.query(params["query"]).serialize(format="json")
    knowledge.fetch_facts(["Q77"], "en")
    assert str(knowledge.get("Q77").claims["P571"][0].time) == known


@pytest.mark.parametrize(
    "name",
    [
        "multi_vars_sparql_results",
        "results_with_labels_descriptions_and_aliases",
        "sparql_results_with_optional_values",
    ],
)
def test_recorded_results_are_understood_and_add_nothing_unasked(knowledge, wiki_server, warnings, name):
    reply = shared(f"replies/sparql/{name}.json").read_bytes()
    wiki_server.routes["/sparql"] = lambda params: reply
    knowledge.fetch_names(["Ercole Patti"], "en")
    assert (len(wiki_server.requests), warnings, knowledge.lookup(["ercole patti"])) == (1, [], {})


def test_an_endpoint_that_is_none_is_reported(knowledge, wiki_server, warnings):
    wiki_server.routes["/sparql"] = lambda params: {"hello": "world"}
    knowledge.fetch_names(["Ann Lee"], "en")
    assert "not of the expected form" in warnings[0]
