"""Print the JSON Schema of a cue."""

import argparse
import json


def configure(parser: argparse.ArgumentParser) -> None:
    """The command has no options."""


def run(args: argparse.Namespace) -> int:
    from sidecue_core.schema import cue_schema

    print(json.dumps(cue_schema(), indent=2))
    return 0
