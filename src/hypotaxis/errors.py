"""What the package raises and warns of."""


class InputError(ValueError):
    """A mistake that the user can mend. The message names the file, the place and the remedy."""


class InputWarning(UserWarning):
    """Input that can be read, but is probably not what the user meant."""
