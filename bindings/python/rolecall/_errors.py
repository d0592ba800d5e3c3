"""The exceptions. The native module raises them too."""


class Error(Exception):
    """The base of rolecall's exceptions. A file that cannot be read is an `OSError` instead."""


class InputError(Error, ValueError):
    """A text, tokens or predicates that cannot be labelled. `code` is an error record's."""

    def __init__(self, message: str, code: str = "invalid_input") -> None:
        super().__init__(message)
        self.code = code


class OptionsError(Error, ValueError):
    """Options that are out of range or contradict each other."""


class ModelError(Error, ValueError):
    """A model that is damaged, too new, or not one of rolecall's."""


class DownloadError(Error, OSError):
    """A pretrained encoder could not be fetched."""
