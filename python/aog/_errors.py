"""Exceptions and warnings."""


class Error(ValueError):
    """Data, a model or an option cannot be used. What the system refuses is an `OSError` instead."""


class AogWarning(UserWarning):
    """Something may be wrong, such as a landmark that seems misplaced."""


class SkippedWarning(AogWarning):
    """An input could not be used, and the rest went on without it."""
