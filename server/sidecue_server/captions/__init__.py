"""Live captions: the routes that take them, and the process that turns them into cues."""
