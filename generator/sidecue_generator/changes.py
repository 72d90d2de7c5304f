"""Since when today's facts about a country have held. The offline knowledge dates only some of them."""

import datetime

EARLIEST_YEAR = 1950
"""Before this, too much of the map was different for any of today's facts to be asked."""


def _by_code(years: dict[int, str]) -> dict[str, int]:
    return {code: year for year, codes in years.items() for code in codes.split()}


# The year of a country's independence, or of the last great change to its name or extent.
_COUNTRY = _by_code(
    {
        1953: "LA KP KR",
        1956: "MA TN",
        1957: "GH",
        1958: "GN",
        1960: "CI GA MG ML MR NE NG SN SO TD TG CY",
        1961: "CM KW SL SY",
        1962: "BI DZ JM RW TT UG",
        1963: "KE LY",
        1964: "MT MW TZ ZM",
        1965: "GM MV MY SG",
        1966: "BB BW GY LS",
        1968: "GQ MU NR",
        1970: "FJ OM TO",
        1971: "AE BD BH EG PK QA",
        1972: "LK JP",
        1973: "BS",
        1974: "GD GW",
        1975: "AO BJ CV IN KM MZ PG ST SR",
        1976: "SC VN",
        1977: "DJ",
        1978: "DM SB TV",
        1979: "CF KI LC VC",
        1980: "VU ZW",
        1981: "AG BZ",
        1983: "KN",
        1984: "BF BN",
        1986: "FM MH",
        1989: "KH MM",
        1990: "DE NA YE ZA",
        1991: "AM AZ BY CG EE GE HR KG KZ LT LV MD RU SI TJ TM UA UZ",
        1992: "BA",
        1993: "CZ ER ET SK",
        1994: "PW",
        1997: "CD HK WS",
        1999: "MO",
        2002: "ID TL",
        2006: "ME RS",
        2008: "XK",
        2010: "BQ CW SX",
        2011: "SD SS",
        2018: "SZ",
        2019: "MK",
    }
)

# The year in which the capital was last renamed, or moved without the knowledge having its date.
_CAPITAL = _by_code({1961: "DO", 1969: "LY", 1973: "GM TD", 1976: "MZ PH", 1982: "LK ZW", 1989: "FM", 2022: "KZ"})


def country_stood(code: str, on: datetime.date | None) -> bool:
    """Whether the country had today's name and extent on that day."""
    return on is None or on.year > _COUNTRY.get(code, EARLIEST_YEAR - 1)


def capital_stood(code: str, on: datetime.date | None) -> bool:
    return on is None or (country_stood(code, on) and on.year > _CAPITAL.get(code, 0))
