"""Names inside sentences: the articles and prepositions of countries, and the elisions of French.

`forms` gives what templates use: `name` (bare), `the` (as a subject), `of`, `in`, and `object` (after "with").
"""

import re

from sidecue_analysis.knowledge import name_key


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


_EN_THE = re.compile(r"\b(Islands|Republic|United|Territor\w+|Lands|Isle of)\b|^(Bahamas|Comoros|Gambia|Maldives)$")
_EN_THE_CODES = _codes("NL PH SC BQ")
_EN_INSTITUTION = re.compile(
    r"^(\w+ ){0,4}(University|Institute|Department|Bank|Museum|Library|House|Church|Academy|Council|Ministry|Bureau"
    r"|Battle|Treaty|Court|School|College|Office) (of|for)\b|^(United|National|Federal|Royal|International|European)\b"
    r"|\b(Agency|Association|Foundation|Party|Union|Society|Organi[sz]ation|Commission|Committee|Council|Institute"
    r"|Museum|Administration|Service|Fund|Federation|League|Archive|Senate|Revolution|Olympics|Games|Cup|Company)$"
)

_DE_PLURAL = _codes("US NL AE PH BS MV SC KM SB MH FO FK KY CK VI VG TC MP AX CC PN PS TF UM BQ")
_DE_FEMININE = _codes("CH TR UA SK MN DO CF CD CG EH AQ IM VA CX NF BV")
_DE_MASCULINE = _codes("IQ IR LB SD SS TD YE XK")
_DE_ISLANDS = _codes("PH BS MV SC KM SB MH FO FK KY CK VI VG TC MP AX CC PN IM CX NF BV")
_DE_ARTICLES = {"m": ("der", "dem", "des"), "f": ("die", "der", "der"), "n": ("das", "dem", "des")}
_DE_ARTICLES["p"] = ("die", "den", "der")
_DE_ADJECTIVE = re.compile(r"\b(Vereinigt|\w+isch|Nördlich)es?(?= )")

_ES_ARTICLES = {"GB": "el", "IN": "la", "NL": "los", "AE": "los", "PS": "los", "EH": "el", "BS": "las", "TF": "los"}

_FR_BARE = _codes(
    "AD AG AI AW BH BL CU CW CY DJ GG GI GU HK HT IL JE KN LC MC MF MG MO MS MT MU NR NU OM PM PR RE SG SH SM ST SX TK"
    " TT TW VC WF YT"
)
_FR_EN = _codes("AD HT IL")
_FR_PLURAL = _codes("US NL AE PH BS MV SC KM FJ TO WS AS TV KI PW BM PS TF BQ")
_FR_MASCULINE = _codes("MX MZ KH ZW BZ SR IO")
_FR_FEMININE = _codes("GW PG SL GS")
_FR_ISLANDS = _codes("BB DM GD")

# The statisticians' names for parts of the world, and what people call them.
_WORLD_NAMES = {
    "Eastern Africa": "East Africa",
    "Western Africa": "West Africa",
    "Northern Africa": "North Africa",
    "Middle Africa": "Central Africa",
    "Eastern Asia": "East Asia",
    "Southern Asia": "South Asia",
    "Northern America": "North America",
    "Micronesian Region": "Oceania",
    "Nördliches Amerika": "Nordamerika",
    "Mikronesisches Inselgebiet": "Ozeanien",
    "Región de Micronesia": "Oceanía",
    "Afrique septentrionale": "Afrique du Nord",
    "Afrique occidentale": "Afrique de l’Ouest",
    "Afrique orientale": "Afrique de l’Est",
    "Amérique septentrionale": "Amérique du Nord",
    "région micronésienne": "Océanie",
}
# Those that take an article, in the one form that their language's phrases use.
_WORLD_FORMS = {
    "Caribbean": "in the Caribbean",
    "Karibik": "in der Karibik",
    "Südliches Afrika": "im südlichen Afrika",
    "Caribe": "del Caribe",
    "Sudeste asiático": "del Sudeste asiático",
    "Caraïbes": "des Caraïbes",
}


def forms(name: str, language: str, *, country: str | None = None, article: bool = False) -> dict[str, str]:
    """`country` is the ISO code if the name is a country's. `article` says that an English name takes "the"."""
    if language == "de":
        the, of, inside, object_ = _german(name, country)
    elif language == "es":
        the, of, inside, object_ = _spanish(name, country)
    elif language == "fr":
        the, of, inside, object_ = _french(name, country)
    else:
        article = article or (country is not None and (country in _EN_THE_CODES or bool(_EN_THE.search(name))))
        the = f"the {name.removeprefix('The ')}" if article else name
        of, inside, object_ = f"of {the}", f"in {the}", the
    return {"name": name, "the": the, "of": of, "in": inside, "object": object_}


def world_region(name: str, language: str) -> dict[str, str]:
    """The `in` and `of` forms of a continent or of a part of one."""
    name = _WORLD_NAMES.get(name, name)
    special = dict.fromkeys(("in", "of"), _WORLD_FORMS[name]) if name in _WORLD_FORMS else {}
    return forms(name, language) | special


def takes_article(name: str, abstract: str) -> bool:
    """Whether the English name of an organisation or event follows "the". Its encyclopedia entry knows best."""
    if name.startswith("The ") or abstract.startswith(name):
        return False
    return abstract.startswith(f"The {name}") or bool(_EN_INSTITUTION.search(name))


def sentence_case(text: str) -> str:
    """A capital first letter, except in a name such as eBay."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first[1:] == first[1:].lower() or "’" in first[:2] else text


def _german(name: str, code: str | None) -> tuple[str, str, str, str]:
    genders = {"p": _DE_PLURAL, "f": _DE_FEMININE, "m": _DE_MASCULINE, "n": {"GB", "IO"}}
    gender = "f" if code and "Republik" in name else next((g for g, codes in genders.items() if code in codes), None)
    if gender is None or (gender == "n" and not _DE_ADJECTIVE.search(name)):
        return name, f"von {name}", f"in {name}", name
    nominative, dative, genitive = _DE_ARTICLES[gender]
    declined = _DE_ADJECTIVE.sub(r"\1en", name)
    subject = declined if gender == "p" else _DE_ADJECTIVE.sub(r"\1e", name)
    with_ = f"{dative} {declined}" + ("n" if gender == "p" and name.endswith(("e", "er")) else "")
    inside = f"auf {with_}" if code in _DE_ISLANDS else f"in {with_}".replace("in dem ", "im ")
    return f"{nominative} {subject}", f"{genitive} {declined}" + ("s" if code == "GB" else ""), inside, with_


def _spanish(name: str, code: str | None) -> tuple[str, str, str, str]:
    by_word = {"República": "la", "Islas": "las", "Isla": "la", "Ciudad": "la", "Territorio": "el", "Antártida": "la"}
    article = (_ES_ARTICLES.get(code) or by_word.get(name.partition(" ")[0])) if code else None
    the = f"{article} {name}" if article else name
    return the, f"del {name}" if article == "el" else f"de {the}", f"en {the}", the


def _french(name: str, code: str | None) -> tuple[str, str, str, str]:
    vowel = name_key(name).startswith(tuple("aeiou"))
    if code is None or code in _FR_BARE:
        if name.startswith("Le "):
            return name, f"du {name[3:]}", f"au {name[3:]}", name
        of = f"d’{name}" if vowel or code == "HT" else f"de {name}"
        return name, of, f"en {name}" if code in _FR_EN else f"à {name}", name
    if name.startswith("Île"):
        name = f"î{name[1:]}"
    if code in _FR_PLURAL or name.startswith("îles"):
        return f"les {name}", f"des {name}", f"aux {name}", f"les {name}"
    if vowel:
        inside = f"sur l’{name}" if name.startswith("île") else f"dans l’{name}" if code == "VA" else f"en {name}"
        return f"l’{name}", f"de l’{name}", inside, f"l’{name}"
    if code in _FR_FEMININE or (code not in _FR_MASCULINE and name.partition(" ")[0].endswith("e")):
        return f"la {name}", f"de la {name}", f"à la {name}" if code in _FR_ISLANDS else f"en {name}", f"la {name}"
    return f"le {name}", f"du {name}", f"au {name}", f"le {name}"
