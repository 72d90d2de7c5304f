"""The built-in analysers. Each module offers `ANALYSER`, with its Turtle description beside it."""
