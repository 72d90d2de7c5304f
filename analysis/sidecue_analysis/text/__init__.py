"""Words: finding them in a text, and what is known about them in each language."""
