"""The text and the properties of PDF and Word files, and of other formats through a Tika server."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from sidecue_analysis.crawl.page import Page
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

MAX_TEXT = 500_000
MAX_UNZIPPED = 200 * MIB
TIKA_SECONDS = 120

_PDF_END = b"\nendstream\nendobj\ntrailer\n<< /Size 10000 >>\nstartxref\n1\n%%EOF\n"
"""Given an end that points nowhere, pypdf looks for the objects that did arrive."""

Read = tuple[str, dict[str, Any]]


def read_pdf(page: Page) -> Read:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    reader = pypdf.PdfReader(io.BytesIO(page.body + _PDF_END * bool(page.cut)))
    sheets, length = [], 0
    for sheet in reader.pages:
        try:
            sheets.append(_reflowed(sheet.extract_text()))
        except pypdf.errors.PyPdfError:
            if page.cut and sheets:
                break
            raise
        if (length := length + len(sheets[-1])) > MAX_TEXT:
            break
    about = reader.metadata or pypdf.DocumentInformation()
    created = re.search(r"\d{8}", str(about.creation_date_raw))
    said = {"name": about.title, "author": about.author, "description": about.subject, "date": created and created[0]}
    return "\n".join(sheets), {name: str(value) for name, value in said.items() if value}


def _reflowed(text: str) -> str:
    """A PDF breaks its lines at the margin. A line goes on if it is nearly as long as the longest."""
    lines = [line.strip() for line in text.splitlines()]
    full = max(0.7 * max(map(len, lines), default=0), 40)
    joined = "".join(line + ("\n" if len(line) < full else "\0") for line in lines)
    return re.sub(r"(?<=[^\W\d_])-\0(?=[a-zà-ÿ])", "", joined).replace("\0", " ")


def read_word(page: Page) -> Read:
    import docx

    with zipfile.ZipFile(io.BytesIO(page.body)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED:
            raise SidecueError(f"it unpacks to more than the limit of {MAX_UNZIPPED // MIB} MiB")
        has_properties = "docProps/core.xml" in archive.namelist()
    document = docx.Document(io.BytesIO(page.body))
    text = "\n".join(_paragraphs(document))
    if not has_properties:  # python-docx would make some up.
        return text, {}
    about = document.core_properties
    created = about.created and about.created.date().isoformat()
    return text, {"name": about.title, "author": about.author, "keywords": about.keywords, "date": created}


def _paragraphs(document: Any) -> Iterator[str]:
    """In reading order, with those in tables."""
    return (paragraph.text for paragraph in document.element.body.xpath(".//w:p"))


def read_with_tika(page: Page, server: str) -> Read:
    import httpx

    try:
        with httpx.Client(base_url=server, timeout=TIKA_SECONDS) as client:
            text = client.put("tika", content=page.body, headers={"Accept": "text/plain"}).raise_for_status().text
            about = client.put("meta", content=page.body, headers={"Accept": "application/json"}).raise_for_status()
            said = dict(about.json())
    except httpx.HTTPStatusError as error:
        raise SidecueError(f"the Tika server answered {error.response.status_code}") from error
    except (httpx.HTTPError, ValueError, TypeError) as error:
        raise SidecueError(f"the Tika server failed: {error}") from error
    return text, {"name": said.get("dc:title"), "author": said.get("dc:creator"), "date": said.get("dcterms:created")}
