"""Language identification, sentence splitting and sentiment, each beside the libraries that could replace it.

uv run --with langdetect --with py3langid --with pysbd --with sentence-splitter --with vadersentiment \\
    python -m benchmarks.text
"""

import re
import statistics
import time
from itertools import accumulate
from pathlib import Path

import langdetect
import py3langid
import pysbd
import simplemma
from sentence_splitter import SentenceSplitter
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from sidecue_analysis import layers
from sidecue_analysis.analysers import language, sentences, sentiment
from sidecue_analysis.lang import LANGUAGES
from sidecue_analysis.subtitles import read_subtitles
from sidecue_analysis.transcript import document_from_text

SHARED = Path(__file__).resolve().parents[2] / "shared"
SHOWS = {
    "en": ("news_2000", "why_program_auto"),
    "de": ("news_auto_january",),
    "es": ("computer_hardware",),
    "fr": ("what_is_pharo",),
}


def report(name, measure, *cases):
    start = time.process_time()
    figures = "".join(f"{measure(case):12.3f}" for case in cases)
    print(f"  {name:20}{figures}{time.process_time() - start:9.2f} s", flush=True)


def windows(length):
    """A hundred runs of so many words from each show, with its language."""
    for code, names in SHOWS.items():
        for name in names:
            captions = read_subtitles(next((SHARED / "programmes").glob(f"{name}.*")), lambda message: None)
            words = " ".join(caption.text for caption in captions).split()
            step = max(len(words) // 100, 1)
            yield from ((code, " ".join(words[at : at + length])) for at in range(0, len(words) - length, step))


def compare_identifiers():
    langdetect.DetectorFactory.seed = 0
    peers = {
        "ours": language.identify,
        "py3langid": lambda text: py3langid.classify(text)[0],
        "langdetect": langdetect.detect,
        "simplemma (5 only)": lambda text: simplemma.langdetect(text, LANGUAGES)[0][0],
    }
    short, long = list(windows(8)), list(windows(60))
    capitals = [(code, text.upper()) for code, text in short]
    print(f"{'Languages right':22}{'8 words':>12}{'in capitals':>12}{'60 words':>12}{'CPU':>11}")
    for name, identify in peers.items():

        def share(cases, identify=identify):
            return statistics.fmean(identify(text) == code for code, text in cases)

        report(name, share, short, capitals, long)


def articles():
    """WikiGold's articles as lists of sentences, with the spaces around punctuation closed up again."""
    for article in (SHARED / "evaluation/wikigold.conll.txt").read_text("utf-8").split("-DOCSTART- O")[:60]:
        blocks = (" ".join(line.split()[0] for line in block.splitlines() if line) for block in article.split("\n\n"))
        closed = (re.sub(r" (?=[.,;:!?)%]|'s\b)|(?<=[($]) ", "", block) for block in blocks if block)
        yield [re.sub(r'" (.*?) "', r'"\1"', one) for one in closed if one.rstrip('" ').endswith((".", "!", "?"))]


def analysed(text):
    document = document_from_text(text, {"inLanguage": "en"})
    document.add(sentences.ANALYSER.run(document, None))
    return document


def compare_splitters():
    peers = {
        "ours": lambda text: [text[one.begin : one.end] for one in analysed(text).select(layers.Sentence)],
        "pysbd": pysbd.Segmenter().segment,
        "sentence-splitter": SentenceSplitter("en").split,
    }
    gold = [article for article in articles() if article]
    print(f"{'Sentence ends, F1':22}{'as written':>12}{'in capitals':>12}{'lower case':>12}{'CPU':>11}")
    for name, split in peers.items():

        def f1(change, split=split):
            right = total = 0
            for article in gold:
                due, found = (
                    set(accumulate(len("".join(change(one).split())) for one in parts))
                    for parts in (article, split(change(" ".join(article))))
                )
                right, total = right + len(due & found), total + len(due) + len(found)
            return 2 * right / total

        report(name, f1, str, str.upper, str.lower)


def compare_sentiment():
    captions = read_subtitles(SHARED / "programmes/news_2000.en.srt", lambda message: None)
    document = analysed(text := " ".join(caption.text for caption in captions))
    document.add(sentiment.ANALYSER.run(document, None))
    moods, vader = document.select(layers.Sentiment), SentimentIntensityAnalyzer()
    theirs = [vader.polarity_scores(text[one.begin : one.end])["compound"] for one in moods]
    correlation = statistics.correlation([one.score for one in moods], theirs)
    print(f"Sentiment: a correlation of {correlation:.2f} with vaderSentiment over {len(moods)} sentences")


if __name__ == "__main__":
    compare_identifiers()
    compare_splitters()
    compare_sentiment()
