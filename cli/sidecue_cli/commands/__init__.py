"""One module a command, named after it.

Its docstring is the command's help. It offers `configure(parser)` and `run(args)`, which returns the exit code, and it
imports anything slow inside `run`.
"""
