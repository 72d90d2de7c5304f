"""Add, list, change and remove the accounts of the studio's team.

A password is asked for at a terminal, and is otherwise the first line of standard input.
"""

import argparse
import getpass
import sys
from contextlib import closing

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "role", "password", "remove"))
    parser.add_argument("name", metavar="NAME", nargs="?", help="the name that the person signs in with")
    roles = ("host", "editor", "admin")
    parser.add_argument("--role", choices=roles, help="for `role`, and for `add` (default: editor)")


def run(args: argparse.Namespace) -> int:
    from sidecue_server.studio.accounts import Accounts

    if (args.action == "list") != (args.name is None):
        raise SidecueError("expected `accounts list`, or an action and a name, as in `accounts add Ada`")
    if args.action != "add" and (args.action == "role") != bool(args.role):
        raise SidecueError("`accounts role NAME` needs --role, and only it and `accounts add` take it")
    with closing(Accounts(data_folder(args))) as accounts:
        match args.action:
            case "add":
                accounts.add(args.name, args.role or "editor", _password())
                say(f"{args.name} can now sign in at /studio, as {args.role or 'editor'}.")
            case "role":
                accounts.set_role(args.name, args.role)
            case "password":
                accounts.set_password(args.name, _password())
            case "remove":
                accounts.remove(args.name)
            case _:
                for account in accounts.listed():
                    print(f"{account.name}\t{account.role}")
    return 0


def _password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(1000).rstrip("\r\n")
    password = getpass.getpass("Password: ")
    if password != getpass.getpass("The same again: "):
        raise SidecueError("the two passwords differ")
    return password
