"""A broadcaster's name, logo, colours and privacy notice."""

import re
from dataclasses import dataclass
from pathlib import Path

from sidecue_core.errors import SidecueError

MAX_NAME_LENGTH = 60
MAX_URL_LENGTH = 2000
MAX_LOGO_BYTES = 256 * 1024
LOGO_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
}

_Colour = tuple[int, ...]
_BLACK, _WHITE = (0, 0, 0), (255, 255, 255)
# The least favourable surfaces that colours.css puts brand-coloured text on.
_DARKEST_LIGHT_SURFACE, _LIGHTEST_DARK_SURFACE = (228, 230, 238), (52, 58, 80)
_READABLE = 4.5  # WCAG 2.2, 1.4.3


@dataclass(frozen=True)
class Theme:
    """`colour` is for buttons and highlights; `background` is behind the first screen and the phone's header."""

    name: str = "Sidecue"
    logo: Path | None = None
    colour: str | None = None
    background: str | None = None
    privacy_url: str | None = None

    def __post_init__(self) -> None:
        if not 0 < len(self.name.strip()) <= MAX_NAME_LENGTH:
            raise SidecueError(f"expected a brand name of 1 to {MAX_NAME_LENGTH} characters, got {len(self.name)}")
        if self.privacy_url and not re.fullmatch(rf"(?i)https?://\S{{1,{MAX_URL_LENGTH}}}", self.privacy_url):
            raise SidecueError(f"expected the privacy notice's http or https URL, got {self.privacy_url!r:.60}")
        self.stylesheet()
        self.read_logo()

    def stylesheet(self) -> str:
        """CSS variables that replace those of colours.css. Shades are derived so that text stays readable."""
        variables = {}
        if self.colour:
            brand = _parse(self.colour)
            variables["brand"] = brand
            variables["on-brand"] = max(_BLACK, _WHITE, key=lambda ink: _contrast(ink, brand))
            variables["brand-on-light"] = _shade(brand, _BLACK, _DARKEST_LIGHT_SURFACE, _READABLE)
            variables["brand-on-dark"] = _shade(brand, _WHITE, _LIGHTEST_DARK_SURFACE, _READABLE)
        if self.background:
            variables["stage"] = _shade(_parse(self.background), _BLACK, _WHITE, 15)
        rules = "".join(f"  --{name}: #{bytes(colour).hex()};\n" for name, colour in variables.items())
        return f":root, :host {{\n{rules}}}\n"

    def read_logo(self) -> tuple[bytes, str] | None:
        """The logo's bytes and media type."""
        if self.logo is None:
            return None
        media_type = LOGO_TYPES.get(self.logo.suffix.lower())
        if media_type is None:
            raise SidecueError(f"expected a logo ending in {', '.join(LOGO_TYPES)}", file=self.logo)
        try:
            with self.logo.open("rb") as file:
                data = file.read(MAX_LOGO_BYTES + 1)
        except OSError as error:
            raise SidecueError(f"cannot read the logo: {error.strerror}", file=self.logo) from error
        if not 0 < len(data) <= MAX_LOGO_BYTES:
            raise SidecueError(f"expected a logo of 1 byte to {MAX_LOGO_BYTES // 1024} KiB", file=self.logo)
        return data, media_type


def _parse(text: str) -> _Colour:
    match = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text.strip(), re.IGNORECASE)
    if not match:
        raise SidecueError(f"expected a brand colour such as #e4003b, got {text!r:.40}")
    digits = match[1] if len(match[1]) == 6 else "".join(digit * 2 for digit in match[1])
    return tuple(bytes.fromhex(digits))


def _shade(colour: _Colour, towards: _Colour, surface: _Colour, contrast: float) -> _Colour:
    """The colour, moved towards black or white no further than it takes to stand out from the surface."""
    steps = (
        tuple(round(own + (other - own) * step / 50) for own, other in zip(colour, towards, strict=True))
        for step in range(51)
    )
    return next(shade for shade in steps if _contrast(shade, surface) >= contrast)


def _contrast(one: _Colour, other: _Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: _Colour) -> float:
    red, green, blue = (c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
