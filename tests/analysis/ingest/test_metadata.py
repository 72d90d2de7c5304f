import pytest

from sidecue_analysis.ingest import normalise


def read(**original):
    warnings = []
    return normalise(original, warnings.append), warnings


def test_a_video_sites_names_become_schema_orgs():
    assert read(
        Title=" Late\n news\0",
        upload_date="20150120",
        channel="Channel One",
        uploader="someone",
        categories=["News & Politics"],
        tags="floods; Kenya, floods",
        duration=3725,
        webpage_url="https://example.org/watch",
        language="ger",
        author=[{"@type": "Person", "name": "Lee, Ann"}],
        view_count=12,
    ) == (
        {
            "name": "Late news",
            "datePublished": "2015-01-20",
            "inLanguage": "de",
            "genre": ["News & Politics"],
            "keywords": ["floods", "Kenya"],
            "author": ["Lee, Ann"],
            "publisher": "Channel One",
            "url": "https://example.org/watch",
            "duration": "PT3725S",
        },
        [],
    )


@pytest.mark.parametrize(
    "date",
    [
        "2015-01-20T23:30:00-05:00",
        "2015/1/20",
        "20.01.2015",
        "20/01/2015",
        "1/20/2015",
        "20/01/2015 18:30",
        "Tue, 20 Jan 2015 10:00:00 +0100",
        "January 20th, 2015",
        "20. Januar 2015",
        "mar, 20 de enero de 2015",
        20150120,
    ],
)
def test_a_date_is_read_however_it_is_spelt(date):
    assert read(date=date) == ({"datePublished": "2015-01-20"}, [])


def test_a_date_stays_as_vague_as_it_was():
    assert [read(date=date)[0]["datePublished"] for date in (2015, "2015-3", "März 2015")] == [
        "2015",
        "2015-03",
        "2015-03",
    ]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("date", "01/02/2015", "its day or its month first"),
        ("date", "2015-02-30", "expected a date"),
        ("date", "99999999999999999999 May 2015", "expected a date"),
        ("date", "soon", "expected a date"),
        ("language", "Elvish", "expected a language"),
        ("url", "javascript:alert(1)", "expected an http"),
        ("duration", "nan", "expected a length"),
    ],
)
def test_a_doubtful_value_is_reported_and_not_guessed(key, value, cause):
    metadata, (warning,) = read(**{key: value})
    assert (metadata, warning.startswith(f"{key}: "), cause in warning) == ({}, True, True)


def test_languages_are_read_by_code_or_name():
    typed = ["EN", "en_gb", "fra", "Deutsch", "Spanish", "und"]
    assert [read(lang=each)[0].get("inLanguage") for each in typed] == ["en", "en-GB", "fr", "de", "es", None]
