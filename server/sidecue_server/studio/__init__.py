"""The studio, where an operator prepares, reviews and publishes shows. Child processes import parts of it alone."""
