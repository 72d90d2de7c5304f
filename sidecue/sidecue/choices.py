"""What the operator chose at setup. The data folder keeps it, and nothing else gives lasting consent."""

from pathlib import Path

import msgspec

from sidecue_core.errors import SidecueError, check_format
from sidecue_core.files import MIB, read_bytes, write_atomically

FORMAT = 1
FILE_NAME = "setup.json"


class Choices(msgspec.Struct, frozen=True, kw_only=True):
    """Each field is the option of that name. A server's key is a secret, and is not kept."""

    v: int = FORMAT
    models: bool = False
    online: bool = False
    contact: str | None = None
    llm: str | None = None
    llm_model: str | None = None


def read_choices(data: Path) -> Choices | None:
    """None until the operator has answered the offer, with a yes or a no."""
    path = data / FILE_NAME
    if not path.exists():
        return None
    try:
        stored = msgspec.json.decode(read_bytes(path, MIB), type=dict[str, object])
        check_format(msgspec.convert(stored.get("v", FORMAT), int), FORMAT, path)
        return msgspec.convert(stored, Choices)
    except msgspec.MsgspecError as error:
        raise SidecueError(f"damaged: {error}. Remove it, and run: sidecue setup", file=path) from error


def save_choices(data: Path, choices: Choices) -> None:
    write_atomically(data / FILE_NAME, msgspec.json.format(msgspec.json.encode(choices)) + b"\n")
