import re

import pytest


@pytest.fixture
def spoken(places_knowledge, tmp_path):
    """An analysed show from a script, with a caption a sentence. `NAME: ` marks a speaker, and `|` cuts a caption."""
    from sidecue_analysis.analyser import Context
    from sidecue_analysis.pipeline import Goal, analyse
    from sidecue_analysis.transcript import Caption, document_from_captions
    from sidecue_generator.settings import Settings
    from sidecue_generator.show import Show

    def make(script, language="en", warn=lambda message: None, **settings):
        captions, time = [], 0.0
        for line in filter(None, re.split(r"(?<=[.?!])(?<!\d\.) (?!»)|\s*[\n|]\s*", script.strip())):
            label = re.match(r"([A-Z]+(?: [A-Z]+)?): (?=.*[a-z])", line)
            text = line[label.end() :] if label else line
            captions.append(Caption(time, time + len(text) / 14, text, label and label[1], bool(label)))
            time += len(text) / 14 + 0.2
        document = document_from_captions(captions, {"inLanguage": language})
        analyse(document, Goal(), Context(knowledge=places_knowledge, data=tmp_path, warn=warn))
        return Show(document, places_knowledge, Settings(**settings), warn)

    return make
