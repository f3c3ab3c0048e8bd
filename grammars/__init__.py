"""The grammars: the one definition of each language that vrtools reads."""
