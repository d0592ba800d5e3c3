"""The record's schema, as Python spells it, against what Rust serialises. Spark's is derived."""

import dataclasses
import pickle
import types
import typing

import pytest

import rolecall
from rolecall import _native


@pytest.fixture
def written(command_json, frame_files):
    """Each path in records that between them have every optional key, with its values' type."""
    items = [
        {"id": "a", "text": "Ada gave Bob a book. They called the match off.", "year": 1843},
        {"id": "b", "text": "word " * 20},
        {"id": "c", "text": None},
    ]
    options = ["--frames", frame_files, "--max-words", "10"]
    records = command_json(items, *options)
    records += command_json(items[:1], *options, "--engine", "constituent", "--explain")
    return {leaf for record in records for leaf in json_leaves(record, "")}


def json_leaves(value, path):
    if isinstance(value, dict) and not path.endswith(("meta", "explanation")):
        return [leaf for key, item in value.items() for leaf in json_leaves(item, f"{path}.{key}")]
    if isinstance(value, list):
        return [leaf for item in value for leaf in json_leaves(item, f"{path}[]")]
    return [(path, type(value))]


def python_leaves(hint, path):
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        names = [field.name for field in dataclasses.fields(hint)]
        return [leaf for name in names for leaf in python_leaves(hints[name], f"{path}.{name}")]
    if origin in (list, types.UnionType):
        return python_leaves(arguments[0], path + "[]" * (origin is list))
    return [(path, str if origin is typing.Literal or hint is typing.Any else origin or hint)]


def test_the_dataclasses_have_every_key_and_no_other(written):
    assert set(python_leaves(rolecall.Record, "")) == written


def test_a_statement_declares_the_librarys_columns():
    kinds = {bool: "boolean", int: "integer", float: "float"}
    _, *hints = typing.get_type_hints(rolecall.Statement).items()
    declared = [(name, kinds.get(typing.get_args(hint)[0], "text")) for name, hint in hints]
    assert declared == _native.Statements.columns


def test_a_pickle_of_the_first_release_opens():
    argument = rolecall.Argument("ARG0", "Ada", [0, 1], 0, 3, 0, 0.5)
    del argument.function
    copy = pickle.loads(pickle.dumps(argument))
    assert (copy.role, copy.confidence, copy.function) == ("ARG0", 0.5, None)
