"""The flags that several commands share. Each has the name of an option of the library, and reaches it by that."""

import argparse
from pathlib import Path

from sidecue_cli import values

_ON_OR_OFF = argparse.BooleanOptionalAction


def add_generation_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("cues").add_argument
    add("--language", metavar="CODE", type=values.language, help="the show's language (default: detected)")
    add("--date", type=values.date, help="when the programme was made, such as 2014-06-27 (default: it is current)")
    add("--home", metavar="COUNTRY", help="the viewers' country, about which nothing obvious is asked")
    add("--offset", metavar="SECONDS", type=values.offset, help="add this to every time")
    add("--questions", metavar="N", type=int, help="aim at this many questions (default: every good one that fits)")
    add("--ask-afterwards", action="store_true", help="ask nothing before the programme has given the answer")
    add("--seed", type=int, help="another number gives other options and questions (default: 0)")
    add("--density", metavar="N", type=values.density, help="the most cues in any minute (default: 8)")
    add("--blocklist", metavar="FILE", type=Path, help="your own list of contested facts, to keep off the air")
    add("--games-over-tragedy", action="store_true", help="also ask during stories of death, violence or disaster")
    add("--own-url", metavar="URL", action="append", help="the show's page, which is no related story")
    add_track_flag(parser)
    add_goal_flags(parser)
    add_writer_flags(parser)
    add_knowledge_flags(parser)
    add_linking_flags(parser)
    add_media_flags(parser)


def add_track_flag(parser: argparse.ArgumentParser) -> None:
    about = "read the subtitle track with this number inside the video (default: the full dialogue)"
    parser.add_argument("--track", metavar="N", type=int, help=about)


def add_goal_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    wants = "what to make, such as cards,quiz,chapters,quotes,related (default: all that the input allows)"
    add("--want", metavar="LIST", action="append", help=wants)
    add("--query", metavar="GOAL", help="the long form of --want: 'PRODUCE ?x WHERE ?x a :Cards'")


def add_writer_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("models (default: as chosen with `sidecue setup`)").add_argument
    add("--quick", action="store_true", help="use no model and no network, whatever was set up")
    add("--models", action=_ON_OR_OFF, help="write and check questions with the local text models")
    add("--llm", metavar="URL", help="an OpenAI-compatible server that writes questions, or none")
    add("--llm-model", metavar="NAME", help="the model to ask for there")


def add_knowledge_flags(parser: argparse.ArgumentParser, *, glossary: bool = True) -> None:
    add = parser.add_argument_group("knowledge").add_argument
    if glossary:
        add("--glossary", metavar="FILE", type=Path, help="the show's own people and things, as CSV or XLSX")
    add("--online", action=_ON_OR_OFF, help="look names up in Wikidata and Wikipedia (default: as set up)")
    add("--sparql", metavar="URL", action="append", help="look names up at this SPARQL endpoint too")


def add_linking_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("names").add_argument
    add(
        "--ner-model",
        metavar="MODEL",
        help="find names with this model: a folder, a name on the Hugging Face hub, or none "
        "(default: SIDECUE_NER_MODEL, or the one that `sidecue model` prepared)",
    )
    add(
        "--spotlight",
        metavar="URL",
        help="also link names with this DBpedia Spotlight, such as http://localhost:2222/rest "
        "(default: SIDECUE_SPOTLIGHT)",
    )


def add_media_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("speech and pictures").add_argument
    add(
        "--speech-model",
        metavar="MODEL",
        help="recognise speech with this Whisper model: a size such as small, a name on the Hugging Face hub, or a "
        "folder (default: SIDECUE_SPEECH_MODEL, or the one that `sidecue model --speech` prepared, or base)",
    )
    add("--device", type=str.lower, choices=("cpu", "cuda"), help="where it runs (default: SIDECUE_DEVICE, or cpu)")
    add("--speakers", action=_ON_OR_OFF, help="find out from the video who speaks (default: only without subtitles)")
    add("--voice-model", metavar="DIR", help="a folder from `sidecue model --voices` (default: SIDECUE_VOICE_MODEL)")
    add("--portraits", metavar="DIR", help="pictures such as 'Ada Lovelace.jpg' (default: SIDECUE_PORTRAITS)")
