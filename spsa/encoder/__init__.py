"""The optional sentence encoder. Nothing imports this package until a user switches it on."""
