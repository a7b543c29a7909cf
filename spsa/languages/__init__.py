"""What spsa knows about each language, as plain data (see docs/language-packs.md)."""
