"""The one error that the user can put right."""


class InputError(Exception):
    """The command or its input is wrong. The message is shown as it is, with no traceback."""
