import asyncio
import json
import re
from urllib.parse import urljoin

import httpx
import pytest
from starlette.applications import Starlette

from sidecue_clients import STATIC, TEMPLATES, TRANSLATIONS
from sidecue_core.errors import SidecueError
from sidecue_server.pages import LANGUAGES, Theme, page_routes

PAGES = ["/", "/join/ABC", "/player/ABC", "/console/ABC", "/watch/abc"]


class Site:
    def __init__(self, **options):
        self.transport = httpx.ASGITransport(Starlette(routes=page_routes(**options)))

    def get(self, path, **options):
        client = httpx.AsyncClient(transport=self.transport, base_url="http://127.0.0.1")
        return asyncio.run(client.get(path, **options))


@pytest.mark.parametrize("path", PAGES)
def test_a_page_has_a_strict_policy_and_links_only_to_relative_urls_that_exist(path):
    site = Site()
    page = site.get(path)
    policy = page.headers["content-security-policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    links = re.findall(r'(?:href|src|action)="([^"]*)"', page.text)
    assert links
    for link in links:
        assert link.startswith((".", "?"))
        assert site.get(urljoin(path, link)).status_code in (200, 303)


def test_a_page_is_the_same_for_every_code():
    site = Site()
    assert site.get("/join/ABC").content == site.get("/join/%3Cscript%3E").content


@pytest.mark.parametrize(
    ("header", "query", "language"),
    [
        ("de-AT,de;q=0.9,en;q=0.8", "", "de"),
        ("nl, FR;q=0.8, en;q=0.5", "", "fr"),
        ("de", "?lang=es", "es"),
        ("ja", "?lang=../en", "en"),
        ("", "", "en"),
    ],
)
def test_the_language_follows_the_address_then_the_browser(header, query, language):
    page = Site().get(f"/join/ABC{query}", headers={"Accept-Language": header})
    assert f'<html lang="{language}"' in page.text


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_has_every_string_with_the_same_blanks(language):
    def blanks(name):
        strings = json.loads((TRANSLATIONS / f"{name}.json").read_bytes())
        return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in strings.items() if text}

    assert blanks(language) == blanks("en")


def test_every_string_that_a_script_names_exists():
    strings = json.loads((TRANSLATIONS / "en.json").read_bytes())
    named = {key for path in STATIC.rglob("*.js") for key in re.findall(r'\bt\("([\w.]+)"', path.read_text())}
    assert len(named) > 20
    assert named <= set(strings)


def test_no_page_builds_markup_from_text():
    for path in [*STATIC.rglob("*.js"), *TEMPLATES.rglob("*.html")]:
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|\| ?safe\b", path.read_text()), path


@pytest.mark.parametrize(
    ("typed", "target"),
    [(" abc 123 ", "join/abc123"), ("a/b?c", "join/a%2Fb%3Fc"), ("..", "./"), ("", "./")],
)
def test_a_typed_code_leads_to_its_page(typed, target):
    assert Site().get("/join", params={"code": typed}).headers["location"] == target


def test_files_are_compressed_and_revalidated():
    site = Site()
    first = site.get("/static/lib/clock.js")
    assert first.headers["content-encoding"] == "gzip"
    assert first.headers["content-type"].startswith("text/javascript")
    assert first.content == (STATIC / "lib/clock.js").read_bytes()
    assert site.get("/static/lib/clock.js", headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    assert "content-encoding" not in site.get("/embed.js", headers={"Accept-Encoding": "identity"}).headers


@pytest.mark.parametrize("path", ["/static/%2e%2e/__init__.py", "/static/lib", "/static/none.js", "/logo"])
def test_nothing_else_is_served(path):
    assert Site().get(path).status_code == 404


def test_the_qr_code_prefers_the_public_url_to_the_pages_own():
    def qr(base, **options):
        return Site(**options).get("/qr/ABC.svg", params={"base": base}).content

    lan = qr("http://192.0.2.7:8000/")
    assert lan != qr("http://127.0.0.1:8000/")
    assert lan == qr("http://127.0.0.1:8000/", public_url="http://192.0.2.7:8000")


@pytest.mark.parametrize("base", ["javascript:alert(1)/", "http://a.example", f"http://{'a' * 200}/"])
def test_the_qr_code_refuses_other_bases(base):
    assert Site().get("/qr/ABC.svg", params={"base": base}).status_code == 400


def test_a_theme_reaches_the_pages_as_text(tmp_path):
    logo = tmp_path / "logo.SVG"
    logo.write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    site = Site(theme=Theme("<Nine> & Co", logo, "E03", "#002b36"))
    assert 'alt="&lt;Nine&gt; &amp; Co"' in site.get("/join/ABC").text
    assert site.get("/logo").headers["content-type"] == "image/svg+xml"
    assert "--brand: #ee0033;" in site.get("/theme.css").text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"colour": "red; } body { display: none"}, "expected a brand colour"),
        ({"background": "#12345"}, "expected a brand colour"),
        ({"privacy_url": "javascript:alert(1)"}, "expected the privacy notice"),
        ({"name": " "}, "expected a brand name"),
        ({"logo": STATIC / "embed.js"}, "expected a logo ending in"),
        ({"logo": STATIC / "none.png"}, "cannot read the logo"),
    ],
)
def test_a_bad_theme_is_refused(fields, cause):
    with pytest.raises(SidecueError, match=cause):
        Theme(**fields)
