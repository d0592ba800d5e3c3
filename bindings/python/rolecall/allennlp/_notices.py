"""Warnings that a process gives once."""

import inspect
import os
import warnings

_given: set[str] = set()


def warn_once(message: str) -> None:
    if message in _given:
        return
    _given.add(message)
    # The warning should point at the caller's line, however deep in this package it arises.
    package = os.path.dirname(__file__) + os.sep
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)
