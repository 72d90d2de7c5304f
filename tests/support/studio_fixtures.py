"""A server with the studio, and an operator who has signed in to it."""

import shutil

import pytest


@pytest.fixture(scope="session")
def studio_server(tmp_path_factory, places_folder):
    """Shared, since its worker takes seconds to start. Tests keep to shows of their own."""
    from tests.support.servers import Server

    folder = tmp_path_factory.mktemp("studio")
    with Server(folder, shutil.copytree(places_folder, folder / "data")) as server:
        yield server
    assert "Traceback" not in server.log(), server.log()


@pytest.fixture
def operator(studio_server):
    from tests.support.studio import Operator

    return Operator(studio_server)


@pytest.fixture
def open_studio(open_page):
    """`open_studio(operator, path)` opens a page on a laptop that has that operator's login."""

    def open_(operator, path, **options):
        page = open_page("about:blank", **{"viewport": {"width": 1366, "height": 768}, **options})
        cookies = operator.http.cookies.items()
        page.context.add_cookies(
            [{"name": name, "value": value, "url": operator.server.url} for name, value in cookies]
        )
        page.goto(operator.server.url + path)
        return page

    return open_


@pytest.fixture
def open_editor(operator, open_studio):
    """Opens a show that has cues, and waits until they are there."""
    from playwright.sync_api import expect

    def open_(show, **options):
        page = open_studio(operator, show, **options)
        expect(page.locator("#queue")).to_be_focused()
        return page

    return open_
