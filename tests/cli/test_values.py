import argparse
import datetime

import pytest

from sidecue_cli import values


@pytest.mark.parametrize(
    "typed",
    [
        "2014-06-27",
        "2014/6/27",
        "20140627",
        "27.06.2014",
        "27/06/2014",
        "6/27/2014",
        "27th June 2014",
        "Jun 27, 2014",
        "2014-06-27T20:15:00Z",
    ],
)
def test_a_date_may_be_spelt_in_many_ways(typed):
    assert values.date(typed) == datetime.date(2014, 6, 27)


@pytest.mark.parametrize(
    ("read", "typed", "expected"),
    [
        (values.date, "1985", datetime.date(1985, 1, 1)),
        (values.date, "06.07.2014", datetime.date(2014, 7, 6)),
        (values.offset, "-2,5", -2.5),
        (values.offset, "+1:30", 90),
        (values.offset, "-10:00:00.5", -36000.5),
        (values.density, "2,5", 2.5),
        (values.language, "DE", "de"),
        (values.language, "en_gb", "en-GB"),
        (values.language, "fra", "fr"),
        (values.language, "Deutsch", "de"),
        (values.language, "spanish", "es"),
    ],
)
def test_other_spellings(read, typed, expected):
    assert read(typed) == expected


@pytest.mark.parametrize(
    ("read", "typed", "cause"),
    [
        (values.date, "06/07/2014", "could be 2014-06-07 or 2014-07-06"),
        (values.date, "2014-02-30", "expected a date"),
        (values.offset, "nan", "expected seconds"),
        (values.offset, "999999999", "at most 100 hours"),
        (values.density, "0", "from 0.1 to 10"),
        (values.density, "inf", "from 0.1 to 10"),
        (values.language, "xx", "expected a language"),
    ],
)
def test_a_bad_value_says_what_was_expected(read, typed, cause):
    with pytest.raises(argparse.ArgumentTypeError, match=cause):
        read(typed)
