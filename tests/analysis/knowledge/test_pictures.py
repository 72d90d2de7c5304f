import base64
import io
import json
import random
from contextlib import closing

import pytest
from PIL import Image

from sidecue_analysis.knowledge import Entity, Services, open_knowledge, pictures
from sidecue_core.cues import Card, to_body, validate_body
from tests.support.needs import shared

ADAMS = Entity(id="Q42", labels={"en": "Douglas Adams"}, image="commons:Douglas adams portrait cropped.jpg")


def saved(image, format="PNG", **options):
    out = io.BytesIO()
    image.save(out, format, **options)
    return out.getvalue()


def opened(src):
    return Image.open(io.BytesIO(base64.b64decode(src.removeprefix("data:image/jpeg;base64,"))))


@pytest.fixture
def commons(wiki_server):
    """The recorded reply, with its picture moved to the stand-in."""
    reply = json.loads(shared("replies/wikipedia/imageinfo.json").read_text())["response"]
    wiki_server.info = reply["query"]["pages"][0]["imageinfo"][0]
    wiki_server.info["url"] = f"{wiki_server.url}/a.png"
    wiki_server.routes = {"/api.php": lambda _: reply, "/a.png": lambda _: saved(Image.new("RGB", (960, 600), "red"))}
    return wiki_server


def picture(data, entity, warn=pytest.fail, glossary=None, **services):
    with closing(open_knowledge(data, warn, glossary=glossary, services=Services(**services))) as knowledge:
        return knowledge.picture(knowledge.get(entity) if isinstance(entity, str) else entity)


def test_a_commons_picture_is_credited_shrunk_and_kept(places_data, commons):
    assert picture(places_data, ADAMS) is None
    found = picture(places_data, ADAMS, commons=f"{commons.url}/api.php")
    assert (opened(found.src).size, found.alt, found.licence) == ((480, 300), "Douglas Adams", "CC BY-SA 2.0")
    assert "michael hughes" in found.credit
    assert "<" not in found.credit
    validate_body(to_body(Card(v=1, title="T", text="", image=found)))
    assert picture(places_data, ADAMS) == found
    assert len(commons.requests) == 2


@pytest.mark.parametrize("missing", ["LicenseShortName", "Artist"])
def test_a_picture_that_cannot_be_credited_is_not_used(places_data, commons, missing):
    del commons.info["extmetadata"][missing]
    assert picture(places_data, ADAMS, commons=f"{commons.url}/api.php") is None


def test_glossary_pictures_are_files_beside_it_or_urls_fetched_only_online(places_data, commons, tmp_path):
    (tmp_path / "art").mkdir()
    (tmp_path / "art/a.png").write_bytes(saved(Image.new("RGBA", (40, 40))))
    glossary = tmp_path / "g.csv"
    glossary.write_text(f"name,image,credit\nAnn,art\\a.png,Our desk\nBob,{commons.url}/a.png,Bob\nCy,gone.png,\n")
    ann = picture(places_data, "glossary:ann", glossary=glossary)
    assert (ann.credit, opened(ann.src).getpixel((5, 5))) == ("Our desk", (255, 255, 255))
    warnings = []
    assert not any(picture(places_data, f"glossary:{name}", warnings.append, glossary) for name in ("bob", "cy"))
    assert ("only with `online`" in warnings[0], "gone.png" in warnings[1], commons.requests) == (True, True, [])
    assert picture(places_data, "glossary:bob", glossary=glossary, pictures=True).credit == "Bob"


def test_a_photograph_comes_out_upright_small_and_without_metadata():
    exif = Image.Exif()
    exif[0x0112] = 6
    noise = Image.frombytes("RGB", (600, 400), random.Random(1).randbytes(720_000))
    src = pictures.shrink(saved(noise, "JPEG", exif=exif))
    assert len(src) < pictures.MAX_SHRUNK_BYTES * 1.34
    assert opened(src).height > opened(src).width
    assert not opened(src).getexif()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<svg/>", "expected a whole picture"),
        (saved(Image.effect_noise((90, 90), 50))[:500], "expected a whole picture"),
        (saved(Image.new("1", (9000, 9000))), "megapixels"),
    ],
    ids=["svg", "cut short", "huge"],
)
def test_what_is_no_usable_picture_is_refused(data, cause):
    with pytest.raises(ValueError, match=cause):
        pictures.shrink(data)
