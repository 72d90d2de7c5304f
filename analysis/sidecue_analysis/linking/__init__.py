"""How the analysers `cased`, `names` and `entities` find names and decide whose they are."""
