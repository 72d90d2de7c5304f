"""When a programme was made."""

import datetime

from sidecue_generator.show import Show


def date_of(show: Show) -> datetime.date | None:
    """Return the date that the operator gave, or else the one in the show's file. None means that it is current."""
    if show.settings.date:
        return show.settings.date
    stated = str(show.document.metadata.get("datePublished") or "")[:10]
    try:
        # A year or a month alone stands for its middle.
        return datetime.date.fromisoformat(stated + "0000-07-15"[len(stated) :]) if len(stated) >= 4 else None
    except ValueError:
        return None
