"""The flags that choose how names are found and linked."""

import argparse
import os
from urllib.parse import urlsplit

from sidecue_core.errors import SidecueError


def add_linking_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ner-model",
        metavar="MODEL",
        help="find names with this model: a folder, a name on the Hugging Face hub, or none "
        "(default: SIDECUE_NER_MODEL, or the one that `sidecue model` prepared)",
    )
    parser.add_argument(
        "--spotlight",
        metavar="URL",
        help="also link names with this DBpedia Spotlight, such as http://localhost:2222/rest "
        "(default: SIDECUE_SPOTLIGHT)",
    )


def linking_options(args: argparse.Namespace) -> dict[str, str]:
    """The options of an analyser's context. A command without the flags gets those of the environment."""
    options = {}
    if model := getattr(args, "ner_model", None) or os.environ.get("SIDECUE_NER_MODEL"):
        options["ner_model"] = "none" if model.lower() == "none" else os.path.expanduser(model)  # noqa: PTH111
        if options["ner_model"] != "none":
            from sidecue_analysis.linking.models import require_extra

            require_extra()
    if url := getattr(args, "spotlight", None) or os.environ.get("SIDECUE_SPOTLIGHT"):
        if not _is_web_address(url):
            raise SidecueError(f"expected an http or https URL, got {url[:200]!r}", place="--spotlight")
        options["spotlight"] = url
    return options


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
