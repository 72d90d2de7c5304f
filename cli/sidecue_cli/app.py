"""Finds the command, runs it, and turns bad input into one message."""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from collections.abc import Sequence

from sidecue_cli import commands
from sidecue_cli.terminal import VARIABLES, say
from sidecue_core.database import check_sqlite
from sidecue_core.errors import OptionError, SidecueError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"sidecue {version('sidecue')}")
        parser.exit()


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """The parser of every command, or just of `only` if that is one."""
    parser = argparse.ArgumentParser(
        prog="sidecue",
        description="Cards and quiz questions on every phone, in step with the video.",
        epilog="Start with: sidecue demo",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    data_help = "the data folder (default: SIDECUE_DATA, or your user data folder)"
    parser.add_argument("--data", metavar="DIR", help=data_help)
    subparsers = parser.add_subparsers(metavar="COMMAND", dest="command", required=True)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [only] if only in names else names:
        module = importlib.import_module(f"{commands.__name__}.{name}")
        about = module.__doc__ or ""
        command = subparsers.add_parser(name, help=about.partition("\n")[0], description=about, allow_abbrev=False)
        module.configure(command)
        command.add_argument("--data", metavar="DIR", default=argparse.SUPPRESS, help=data_help)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    args = build_parser(words[0] if words else None).parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        check_sqlite()
        code: int = args.run(args)
        sys.stdout.flush()
    except OptionError as error:
        variable = VARIABLES.get(error.option, "")
        from_environment = os.environ.get(variable) and getattr(args, error.option, None) is None
        say(f"sidecue: {variable}: {error.cause}" if from_environment else f"sidecue: {error}")
        return 2
    except SidecueError as error:
        say(f"sidecue: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader, such as `head`, has seen enough. Python would report it again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return code
