"""Pure functions: nothing here opens a connection."""

from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("protego", reason="the crawl extra is not installed")

from sidecue_analysis.crawl.addresses import canonical, is_private, within
from sidecue_analysis.crawl.politeness import MAX_HOLD_SECONDS, retry_after

PRIVATE = """127.0.0.2 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 224.0.0.1 255.255.255.255
    :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::1"""


def test_private_addresses_are_told_from_public_ones():
    assert [each for each in PRIVATE.split() if not is_private(each)] == []
    assert list(filter(is_private, ["93.184.216.34", "172.32.0.1", "2606:2800::1", "64:ff9b::5db8:d822"])) == []


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (" HTTP://News.Example:80 ", "http://news.example/"),
        ("../a b/./é?q=1&utm_source=x#top", "https://news.example/a%20b/%C3%A9?q=1"),
        ("//user:secret@bücher.example/", "https://xn--bcher-kva.example/"),
        ("?page=2", "https://news.example/world/story?page=2"),
        ("file:///etc/hosts", None),
        ("http://[broken", None),
        ("/" + "a" * 2000, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_url_has_one_spelling(written, expected):
    assert canonical(written, "https://news.example/world/story") == expected


@given(st.sampled_from(["", "http://", "https://a.example/"]), st.text("ab.:/?#@%[]é \\&=2", max_size=12))
def test_a_canonical_url_stays_as_it_is(start, rest):
    url = canonical(start + rest, "https://news.example/")
    assert url is None or canonical(url) == url


@given(st.sampled_from(["", "/", "http://a.b", "https://1.2/"]), st.text("aB1./-_~", max_size=10))
def test_the_short_cut_for_plain_links_agrees_with_the_long_way(start, rest):
    base = "https://news.example:8/world/story?a=1"
    assert canonical(start + rest, base) == canonical(f" {start}{rest}", base)


def test_a_scope_ignores_the_scheme_and_www_but_not_the_host():
    assert within("http://www.news.example/world/a", ["https://news.example/world/"])
    assert not within("https://news.example.other.example/", [canonical("https://news.example")])


def test_retry_after_is_seconds_or_a_date():
    values = ["120", formatdate(1060, usegmt=True), formatdate(0, usegmt=True), "soon", "", "9" * 500]
    assert [retry_after(value, 1000) for value in values] == [120, 60, 0, 0, 0, MAX_HOLD_SECONDS]
