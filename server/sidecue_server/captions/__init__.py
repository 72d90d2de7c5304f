"""Live captions: the routes that take them, and the process that turns them into cues.

It offers modules, so that the caption client and the analyst's process do not load the routes.
"""

__all__ = ["messages", "routes", "starting"]
