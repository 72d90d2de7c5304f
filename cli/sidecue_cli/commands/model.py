"""Prepare a model: for names (the ner extra), for speech (the speech extra) or for voices (the people extra).

From then on, shows analysed with this data folder use it.
"""

import argparse
from pathlib import Path

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        help="a name on the Hugging Face hub, or a folder "
        "(default: dslim/bert-base-NER, openai/whisper-base or funasr/campplus)",
    )
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--speech", action="store_true", help="a Whisper model, to recognise speech")
    kind.add_argument("--voices", action="store_true", help="a CAM++ model, to tell voices apart")
    parser.add_argument(
        "-o",
        "--output",
        metavar="DIR",
        type=Path,
        help="write it here instead of the data folder, for --ner-model, --speech-model or --voice-model",
    )


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.linking import models as name_models
    from sidecue_analysis.video import speech_models, voice_models

    models = speech_models if args.speech else voice_models if args.voices else name_models
    folder = args.output or models.standing_model(data_folder(args))
    if args.model and Path(args.model).is_dir() and folder.is_dir() and folder.samefile(args.model):
        raise SidecueError("the output would replace the model's own files: choose another folder", file=folder)
    models.prepare(args.model or models.DEFAULT_MODEL, folder, say)
    print(folder)
    return 0
