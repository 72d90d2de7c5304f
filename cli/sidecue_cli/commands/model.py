"""Prepare the model that finds names (needs the ner extra).

From then on, English shows analysed with this data folder use it.
"""

import argparse
from pathlib import Path

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", nargs="?", help="a name on the Hugging Face hub, or a folder (default: dslim/bert-base-NER)"
    )
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, help="write it here, for --ner-model, instead of the data folder"
    )


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.linking import models

    folder = args.output or models.standing_model(data_folder(args))
    models.prepare(args.model or models.DEFAULT_MODEL, folder, say)
    print(folder)
    return 0
