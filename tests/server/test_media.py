import pytest

from sidecue_server.media import MediaResponse

OPAQUE = "application/octet-stream"


@pytest.mark.parametrize(
    ("name", "kind"),
    [("show.MP4", "video/mp4"), ("show.mp3", "audio/mpeg"), ("show.html", OPAQUE), ("show.js", OPAQUE), ("x", OPAQUE)],
)
def test_media_is_never_served_as_a_page_or_a_script(name, kind):
    assert MediaResponse(name).headers["content-type"] == kind
