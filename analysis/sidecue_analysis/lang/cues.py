"""The words that tell whether a name stands next to them, and of what kind."""

from dataclasses import dataclass, fields

from sidecue_analysis.lang.table import Table

Words = frozenset[str]


@dataclass(frozen=True)
class NameCues:
    """Lower-case words with their accents. `en/names.toml` and `en/words.toml` explain each list."""

    determiners: Words
    definite: Words
    indefinite: Words
    possessives: Words
    pronouns: Words
    auxiliaries: Words
    conjunctions: Words
    locatives: Words
    directions: Words
    of: Words
    interjections: Words
    abbreviations: Words
    calendar: Words
    particles: Words
    honorifics: Words
    offices: Words
    loose_offices: Words
    private_roles: Words
    relatives: Words
    own: Words
    language_cues: Words
    greetings: Words
    naming: Words
    person_verbs: Words
    travel: Words
    compass: Words
    settlements: Words
    small_settlements: Words
    regions: Words
    rivers: Words
    waters: Words
    kitchen: Words
    business: Words
    statecraft: Words
    name_openers: Words
    named_after: Words
    club_words: Words
    club_articles: Words
    civic: Words
    place_heads: Words
    organisation_heads: Words
    national_heads: Words
    event_heads: Words
    work_cues: Words
    academic: Words
    sport_cues: Words
    sports: Words
    fixtures: Words
    set_phrases: Words

    @classmethod
    def read(cls, names: Table, calendar: Words) -> "NameCues":
        """Return a language's own lists, joined to those that all languages share."""
        listed = [field.name for field in fields(cls) if field.name != "calendar"]
        shared = Table("", "shared").data["words"]
        lists = {name: frozenset(names.spelled(name) + shared.get(name, "").split()) for name in listed}
        return cls(calendar=calendar, **lists)
