"""What the place data lacks or has wrong. Countries are named by ISO code. Raise `REVISION` after any change."""

REVISION = 5


def _codes(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> frozenset[frozenset[str]]:
    return frozenset(frozenset(pair.split("-")) for pair in text.split())


NOT_COUNTRIES = _codes("AN AQ CS")
NOT_SOVEREIGN = _codes(
    "AI AS AW AX BL BM BQ BV CC CK CW CX EH FK FO GF GG GI GL GP GS GU HK HM IM IO JE KY MF MO MP MQ MS NC NF NU PF PM "
    "PN PR PS RE SH SJ SX TC TF TK TW UM VG VI WF XK YT"
)
"""Territories, and states that are not members of the United Nations, apart from the Vatican."""

COUNTRY_ALIASES = {
    "AE": ["UAE", "U.A.E."],
    "BA": ["Bosnia"],
    "BS": ["The Bahamas"],
    "CD": ["DR Congo", "DRC"],
    "GM": ["The Gambia"],
    "GB": ["UK", "Britain", "Great Britain", "U.K.", "Großbritannien", "Gran Bretaña", "Grande-Bretagne"],
    "MM": ["Burma", "Birma", "Birmania", "Birmanie"],
    "PS": ["Palestine"],
    "SZ": ["Swaziland"],
    "TL": ["East Timor"],
    "US": ["US", "U.S.", "USA", "U.S.A.", "America", "EE. UU."],
}

FOUNDED = {
    code: year
    for year, codes in {
        1971: "BD",
        1990: "NA YE",
        1991: "AM AZ BY EE GE HR KG KZ LT LV MD MK RU SI TJ TM UA UZ",
        1992: "BA",
        1993: "CZ ER SK",
        2002: "TL",
        2006: "ME RS",
        2008: "XK",
        2011: "SS",
    }.items()
    for code in codes.split()
}
"""The year from which a young state has had its capital and its borders as a state."""

CAPITALS = {
    "BJ": ["Porto-Novo", "?Cotonou"],
    "BO": ["Sucre", "La Paz"],
    "CI": ["Yamoussoukro", "?Abidjan"],
    "CL": ["Santiago", "?Valparaíso"],
    "EH": ["?Laayoune"],
    "GQ": ["?Ciudad de la Paz", "?Malabo"],
    "HK": [],
    "IL": ["?Jerusalem", "?Tel Aviv"],
    "KI": ["?Tarawa"],
    "KZ": ["Astana"],
    "LK": ["Sri Jayewardenepura Kotte", "Colombo"],
    "ME": ["Podgorica", "?Cetinje"],
    "MN": ["Ulan Bator"],
    "MO": [],
    "MS": ["?Plymouth", "?Brades"],
    "MY": ["Kuala Lumpur", "?Putrajaya"],
    "NL": ["Amsterdam", "?The Hague"],
    "NR": ["?Yaren"],
    "PS": ["?East Jerusalem", "?Ramallah"],
    "PW": ["Ngerulmud"],
    "SZ": ["Mbabane", "Lobamba"],
    "TZ": ["Dodoma", "?Dar es Salaam"],
    "YE": ["?Sanaa", "?Aden"],
    "ZA": ["Pretoria", "Cape Town", "Bloemfontein"],
    "BI": ["Gitega", "?Bujumbura"],
    "MM": ["Nay Pyi Taw"],
    "SM": ["San Marino"],
    "US": ["Washington"],
    "VA": ["Vatican City"],
}
"""Where there are several, or the sources differ. `?` marks a seat of government, or a disputed or moving capital."""

CAPITAL_MOVES = {
    "BI": ("Bujumbura", 2019),
    "BR": ("Rio de Janeiro", 1960),
    "BZ": ("Belize City", 1970),
    "CI": ("Abidjan", 1983),
    "DE": ("Bonn", 1990),
    "KZ": ("Almaty", 1997),
    "MM": ("Yangon", 2005),
    "MW": ("Zomba", 1975),
    "NG": ("Lagos", 1991),
    "PK": ("Rawalpindi", 1967),
    "TZ": ("Dar es Salaam", 1996),
}
"""The former capital, and the year of the move."""

TRUE_BORDERS = _pairs("BW-ZM MF-SX CN-NP IN-MM IQ-KW SD-TD")
FALSE_BORDERS = _pairs("BT-MM IR-KW SS-TD")
ARGUABLE_BORDERS = _pairs("CU-US CA-DK CA-GL BR-FR FR-NL ES-GB AF-IN DZ-EH EH-MA EH-MR")
"""Through a base, an overseas part or a disputed land. Any border that only one source has counts as arguable too."""

TWO_CONTINENTS = {"RU": ("EU", "AS"), "TR": ("AS", "EU"), "KZ": ("AS", "EU"), "EG": ("AF", "AS")}
ARGUABLE_CONTINENTS = dict.fromkeys(("AM", "AZ", "CY", "GE"), ("AS", "EU")) | {"TL": ("AS", "OC")}
ARGUABLE_SUBREGIONS = _codes("AF AO AT CH CZ DE HR HU IR LI ME MW MX MZ PL RS SI SK ZM ZW")
"""Where the United Nations' scheme departs from everyday speech, as in putting Mexico in Central America."""

UNCLEAR_LANGUAGES = _codes("BF BO ET GW IL IQ LS ME MK ML NE RW SC SY ZA ZW")
"""Countries whose official languages have changed lately, or are more than the data lists."""
OFFICIAL_LANGUAGES = {
    "AF": "ps fa", "CH": "de fr it rm", "LI": "de", "NG": "en", "NO": "no", "PH": "fil en", "TL": "pt tet", "TN": "ar",
    "UA": "uk",
}  # fmt: skip
"""Where the sources differ, though the law is clear."""

REDRAWN = _codes("AO BF BI VN")
"""Countries that have redrawn their regions since ISO listed them."""

REGION_CODES = {
    "AU": "ACT NSW NT QLD SA TAS VIC WA",
    "CA": "AB BC MB NB NL - NS ON PE QC SK YT NT NU",
    "DE": "BW BY HB HH HE NI NW RP SL SH BB MV SN ST TH BE",
}
"""ISO 3166-2 codes in the order of GeoNames' numbers, from 01."""
SAME_REGION_CODES = _codes("BE CH GB US")
"""Countries in which GeoNames uses the ISO 3166-2 codes."""

REGION_NAMES = {
    "AT-2": "Carinthia", "AT-6": "Styria", "AT-7": "Tyrol", "BE-VLG": "Flanders", "BE-WAL": "Wallonia",
    "CN-GX": "Guangxi", "CN-NM": "Inner Mongolia", "CN-NX": "Ningxia", "CN-XJ": "Xinjiang", "CN-XZ": "Tibet",
    "DE-NI": "Lower Saxony", "DE-NW": "North Rhine-Westphalia", "DE-RP": "Rhineland-Palatinate", "DE-SN": "Saxony",
    "DE-ST": "Saxony-Anhalt", "DE-TH": "Thuringia", "ES-AN": "Andalusia", "ES-AS": "Asturias",
    "ES-CN": "Canary Islands", "ES-CT": "Catalonia", "ES-IB": "Balearic Islands", "ES-NC": "Navarre",
    "ES-PV": "Basque Country", "FR-20R": "Corsica", "FR-BRE": "Brittany", "FR-NOR": "Normandy", "IT-21": "Piedmont",
    "IT-25": "Lombardy", "IT-52": "Tuscany", "IT-75": "Apulia", "IT-82": "Sicily", "IT-88": "Sardinia",
    "GR-M": "Crete", "RU-CE": "Chechnya", "RU-DA": "Dagestan", "RU-TA": "Tatarstan", "UA-43": "Crimea",
}  # fmt: skip
"""English names of well-known regions that ISO lists under another."""
