"""Warnings that point at the caller's line, however deep in this package they arise."""

import inspect
import os
import warnings

_given: set[str] = set()


def warn(message: str) -> None:
    package = os.path.dirname(__file__) + os.sep
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def warn_once(message: str) -> None:
    """For the first time in this process only."""
    if message not in _given:
        _given.add(message)
        warn(message)
