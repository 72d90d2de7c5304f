"""The studio, where an operator prepares, reviews and publishes shows. Child processes import parts of it alone."""

__all__ = ["accounts", "extension", "library", "login", "records", "rendering", "staging", "uploads", "worker"]
