"""What spsa raises and warns about. The command line prints both as one line."""


class InputError(ValueError):
    """Bad data or a bad parameter. The message names the cause and, where there is one, the row."""


class FitWarning(UserWarning):
    """A fit finished, but the data or the chains give reason to doubt it."""
