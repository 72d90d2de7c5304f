"""Generate the sample show's cues, and play it with a phone beside it."""

import argparse
from pathlib import Path

from sidecue_cli.flags import add_generation_flags
from sidecue_cli.playing import Programme, Stage, add_playing_arguments
from sidecue_cli.reporting import generate_show
from sidecue_cli.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    add_playing_arguments(parser)
    add_generation_flags(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.media import probe

    stage, sample = Stage(args), _sample_folder()
    media = probe(sample / "show.mp4")
    args.glossary = args.glossary or sample / "glossary.csv"
    # It starts at once, so it uses only the models and servers that its own flags ask for.
    made, lines = generate_show(
        args, sample / "show.vtt", duration=media.duration, remembered=False, models=bool(args.models)
    )
    say("\n".join(lines))
    title = media.tags.get("title", "Sample show")
    stage.play(Programme(title, made.cues, made.captions, sample / "show.mp4", media.duration))
    return 0


def _sample_folder() -> Path:
    """A wheel has the sample inside this package, and a checkout has it at the top."""
    package = Path(__file__).resolve().parents[1]
    return package / "sample_media" if (package / "sample_media").is_dir() else package.parents[1] / "sample_media"
