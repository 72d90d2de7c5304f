"""Live sessions: their rules, their wire and their storage. docs/scaling.md describes the design."""
