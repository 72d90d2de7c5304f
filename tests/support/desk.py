"""A small newsroom's archive for the desk's tests. Its stories and people are made up."""

from contextlib import closing

from sidecue_analysis.analyser import Context
from sidecue_analysis.knowledge import open_knowledge
from sidecue_analysis.pipeline import EVERYTHING, Goal, analyse
from sidecue_analysis.search import open_index
from sidecue_analysis.store import Item, open_store
from sidecue_analysis.subtitles import read_subtitles
from sidecue_analysis.transcript import document_from_captions, document_from_text
from tests.support.needs import ROOT

DRAFT = "Coffee exports from Kenya are rising again, and the port of Mombasa is struggling to load every ship."
QUOTE = "Every ship that waits at the port costs our coffee growers money"
HOSTILE = '<img src=x onerror="document.title=1"> & <b>bold</b>'

ARTICLES = {
    "queues": (
        "Ships queue at Mombasa as coffee exports climb",
        "2024-03-12",
        "Channel One",
        "Coffee exports from Kenya climbed for a third month, and ships are waiting outside Mombasa. "
        f'"{QUOTE}," said Amara Okoth. The delays are a serious problem for coffee exports to Germany.',
    ),
    "auction": (
        "Record coffee prices at the Nairobi auction",
        "2024-09-03",
        "Channel One",
        "Coffee prices reached a record at the auction in Nairobi, to the delight of growers across Kenya. "
        "Buyers from Germany and Italy praised an excellent harvest. Good coffee prices mean a happy year.",
    ),
    "drought": (
        "Drought cuts the harvest in Ethiopia",
        "2023-11-20",
        "The Wire",
        "A terrible drought has damaged the coffee harvest in Ethiopia. Farmers fear a bad year, and the "
        "drought is spreading to Kenya. Coffee prices may suffer badly, and the coffee harvest is poor.",
    ),
    "canal": (
        "Freight takes the long way round",
        "2024-01-15",
        "The Wire",
        "Fewer container ships are passing through Egypt this winter. Container ships bound for Rotterdam and "
        "Hamburg now sail past Cape Town, and freight rates have doubled. Freight rates worry importers in Germany.",
    ),
    "roasters": (
        "Roasters in Hamburg look to Brazil",
        "2024-06-08",
        "Channel One",
        "Roasters in Hamburg are buying more beans from Brazil and Colombia. Coffee prices in Germany "
        "have held steady, and coffee prices are expected to stay there until the autumn.",
    ),
    "glacier": (
        "A glacier retreats in Peru",
        "2021-05-30",
        "The Wire",
        "Scientists in Lima have measured a glacier that lost forty metres in a decade. "
        "Mountain villages in Peru depend on its meltwater. Those mountain villages are building reservoirs.",
    ),
    "markup": (HOSTILE, "2022-02-02", HOSTILE, f"A violinist from Oslo typed {HOSTILE} into the programme notes."),
}
POSTS = {
    "notice": ("", "Front Desk", "The canteen closes early on Friday."),
    "cranes": ("2024-03-14", "Harbour Watch", "Nine ships at anchor off Mombasa this morning, and two cranes working."),
    "cherries": ("2024-10-01", "Growers' Union", "Wonderful coffee cherries this week all over Kenya. A great crop!"),
}


def _documents():
    for id, (title, date, source, text) in ARTICLES.items():
        url = "javascript:document.title=1" if id == "markup" else f"https://news.example/{id}"
        about = {"@type": "Article", "name": title, "datePublished": date, "publisher": source, "url": url}
        yield Item(id, "text", about | {"inLanguage": "en"}), document_from_text(text)
    for id, (date, source, text) in POSTS.items():
        about = {"@type": "SocialMediaPosting", "name": text[:40], "datePublished": date, "publisher": source}
        yield Item(id, "text", about | {"url": f"https://social.example/{id}"}), document_from_text(text)
    about = {"@type": "VideoObject", "name": "The journey of a coffee bean", "datePublished": "2024-05-02"}
    about |= {"publisher": "Channel One", "url": "https://tv.example/coffee"}
    item = Item("journey", "captioned-media", about, files={"media": str(ROOT / "sample_media/show.mp4")})
    yield item, document_from_captions(read_subtitles(ROOT / "sample_media/show.vtt", print))


def fill_store(data):
    """Analyses the stories with the real analysers and the data folder's knowledge."""
    with open_store(data / "archive.sqlite") as store, closing(open_knowledge(data, print)) as knowledge:
        for item, document in _documents():
            document.metadata = dict(item.metadata)
            analyse(document, Goal((EVERYTHING,)), Context(knowledge=knowledge, data=data, warn=print))
            store.add(item, list(document.layers.values()))


def fill_index(data, location):
    with open_store(data / "archive.sqlite") as store, closing(open_index(location)) as index:
        index.update([store.results(item) for item in store.ids()])
