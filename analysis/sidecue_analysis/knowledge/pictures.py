"""Pictures for cards: fetched once, shrunk, and carried in the cue, so that phones contact nobody else."""

import base64
import io
import warnings
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from sidecue_analysis.knowledge.database import KnowledgeDatabase
from sidecue_analysis.knowledge.ids import link
from sidecue_analysis.knowledge.web import Refused, ServiceDown, Web
from sidecue_core.cues import Picture
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import MIB, read_bytes

MAX_PICTURE_BYTES = 32 * MIB
MAX_PIXELS = 64_000_000
MAX_SIDE = 480
MAX_SHRUNK_BYTES = 24_000
MAX_CREDIT_LENGTH = 200

_THUMBNAIL_WIDTH = "500"  # Wikimedia serves thumbnails of a few fixed widths only.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_TOPIC = "pictures"
_SHRUNK = "data:image/jpeg;base64,"


class _Field(Struct):
    value: Any = ""


class _Info(Struct):
    url: str
    thumburl: str | None = None
    descriptionurl: str = ""
    extmetadata: dict[str, _Field] | tuple[()] = ()


class _Page(Struct):
    imageinfo: list[_Info] = []


class _Query(Struct):
    pages: list[_Page]


class _Reply(Struct):
    query: _Query


class Pictures:
    """Without a `web`, it has local files and what was fetched before. `commons` is the URL of an `api.php`."""

    def __init__(
        self, database: KnowledgeDatabase, warn: Warn, web: Web | None, commons: str | None, any_url: bool
    ) -> None:
        self._database = database
        self._warn = warn
        self._web = web
        self._commons = commons
        self._any_url = any_url
        self._failed: set[str] = set()

    def get(self, image: str, alt: str, credit: tuple[str | None, str | None]) -> Picture | None:
        """`image` is `commons:` and a file's name, a URL, a path, or `shrink`'s result. Commons gives its credit."""
        if image.startswith(_SHRUNK):
            return Picture(image, alt, *credit)
        if image in self._failed:
            return None
        try:
            if not image.startswith("commons:") and not is_url(image):
                return Picture(shrink(read_bytes(Path(image), MAX_PICTURE_BYTES)), alt, *credit)
            picture = self._remote(image)
        except (SidecueError, ServiceDown, ValueError) as error:
            self._failed.add(image)
            self._warn(f"{alt} has no picture: {image}: {getattr(error, 'cause', error)}")
            return None
        if picture and is_url(image):
            picture.credit, picture.licence = credit
        return picture and msgspec.structs.replace(picture, alt=alt)

    def _remote(self, image: str) -> Picture | None:
        if stored := self._database.memos(_TOPIC, [image]).get(image):
            picture: Picture | None = msgspec.json.decode(stored, type=Picture | None)
            return picture
        if is_url(image):
            if not (self._web and self._any_url):
                raise Refused("it is on the web, and is fetched only with `online`")
            picture = Picture(shrink(self._web.download(image, MAX_PICTURE_BYTES)))
        elif self._web and self._commons:
            picture = self._from_commons(self._web, self._commons, image.removeprefix("commons:"))
        else:
            return None
        with self._database.writing():
            self._database.remember(_TOPIC, {image: msgspec.json.encode(picture)})
        return picture

    def _from_commons(self, web: Web, api: str, name: str) -> Picture | None:
        """A picture that cannot be credited as its licence demands is not used."""
        asked = {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", "titles": f"File:{name}"}
        asked |= {"redirects": "1", "prop": "imageinfo", "iiprop": "url|extmetadata", "iiurlwidth": _THUMBNAIL_WIDTH}
        try:
            pages = msgspec.convert(web.json(api, params=asked), _Reply).query.pages
            info = next((info for page in pages for info in page.imageinfo), None)
            about = {key: _plain(str(field.value)) for key, field in dict(info.extmetadata).items()} if info else {}
            author, licence = about.get("Attribution") or about.get("Artist"), about.get("LicenseShortName")
            if not info or not licence or about.get("NonFree") == "true":
                return None
            if not author and about.get("AttributionRequired") != "false":
                return None
            data = web.download(info.thumburl or info.url, MAX_PICTURE_BYTES)
        except Refused:
            raise
        except ServiceDown as error:
            self._commons = None
            raise ServiceDown(f"{error}. No more pictures are fetched in this run") from error
        return Picture(
            shrink(data), credit=author or "Wikimedia Commons", licence=licence, url=link(info.descriptionurl)
        )


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def shrink(data: bytes) -> str:
    """A picture as a small JPEG in a data URL, upright, and without its metadata. Raises ValueError if it is none."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            opened.draft("RGB", (MAX_SIDE * 2, MAX_SIDE * 2))
            small = ImageOps.exif_transpose(opened).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise ValueError(f"larger than the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except (OSError, SyntaxError, EOFError) as error:
        raise ValueError(f"expected a whole picture in one of the formats {', '.join(_FORMATS)}") from error
    side = MAX_SIDE
    while True:
        small.thumbnail((side, side), Image.Resampling.LANCZOS)
        flat = Image.new("RGB", small.size, "white")
        flat.paste(small, mask=small)
        out = io.BytesIO()
        flat.save(out, "JPEG", quality=72, optimize=True)
        if out.tell() <= MAX_SHRUNK_BYTES:
            return _SHRUNK + base64.b64encode(out.getvalue()).decode()
        side = max(small.size) * 5 // 6


class _Text(HTMLParser):
    text = ""
    _hidden: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if "display:none" in (dict(attrs).get("style") or "").replace(" ", ""):
            self._hidden = self._hidden or tag
        self.text += "\x1f" if tag in ("li", "br", "p", "div") else ""

    def handle_endtag(self, tag: str) -> None:
        self._hidden = None if tag == self._hidden else self._hidden

    def handle_data(self, data: str) -> None:
        self.text += "" if self._hidden else data


def _plain(html: str) -> str:
    """Commons gives credits as HTML."""
    parser = _Text()
    parser.feed(html[:10_000])
    parser.close()
    text = "; ".join(filter(None, (" ".join(part.split()) for part in parser.text.split("\x1f"))))
    return text if len(text) <= MAX_CREDIT_LENGTH else f"{text[: MAX_CREDIT_LENGTH - 1]}…"
