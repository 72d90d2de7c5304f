"""Short ways to write descriptions and goals in tests."""

from sidecue_analysis.planner import Library, compose

HEADER = """
@prefix t: <urn:test:> .
@prefix plan: <urn:sidecue:plan:> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""


def turtle(inputs, outputs, cost=1, header=HEADER):
    """Each pattern is `elements | triples`, and an input may end in `| optional`."""
    lines = [f"[] plan:cost {cost}"]
    for kind, patterns in (("input", inputs), ("output", outputs)):
        for pattern in patterns:
            carries, where, *optional = pattern.split("|")
            flag = "; plan:optional true" if optional else ""
            lines.append(f'plan:{kind} [ plan:carries "{carries}" ; plan:where """{where} """ {flag} ]')
    return header + " ;\n".join(lines) + " .\n"


class World:
    def __init__(self, folder, axioms=""):
        self.library = Library(HEADER + axioms, folder)
        self.descriptions = []

    def source(self, name, output):
        self.add(name, [], output, cost=0)

    def add(self, name, inputs, *outputs, cost=1):
        self.descriptions.append(self.library.describe(name, turtle(inputs, outputs, cost)))

    def compose(self, query):
        return compose(self.descriptions, [self.library.goal(query)], self.library.ontology)

    def plan(self, query):
        """The names in running order, or None."""
        found = self.compose(query)
        return found and [node.description.name for node in found.nodes]
