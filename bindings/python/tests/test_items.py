"""What `pipe` makes of other libraries' rows and columns."""

import collections
import contextlib
import csv
import sqlite3

import numpy
import pandas
import pyarrow
import pytest
from pyspark.sql import Row

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TEXTS = ["Ada gave Bob a book.", None, "Prices rose. We left."]
TABLE = pandas.DataFrame({"id": ["a", "b", "c"], "text": TEXTS, "year": [1843, 1844, 1845]})
BODIES = TABLE[["text"]].rename(columns={"text": "body"})


def query(sql, row_factory=None):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        TABLE.to_sql("posts", database, index=False)
        database.row_factory = row_factory
        yield from database.execute(sql)


ONE_TEXT = {
    "cursor": lambda: query("select text from posts"),
    "named cursor": lambda: query("select text as body from posts", sqlite3.Row),
    "array": lambda: BODIES.values,
    "lists": lambda: BODIES.values.tolist(),
    "itertuples": lambda: BODIES.itertuples(index=False),
    "iterrows": lambda: (row for _, row in BODIES.iterrows()),
    "structured array": lambda: BODIES.to_records(index=False),
    "spark": lambda: [Row(body=text) for text in TEXTS],
    "masked array": lambda: numpy.ma.array([text or "" for text in TEXTS], mask=[0, 1, 0]),
    "arrow": lambda: pyarrow.array(TEXTS),
    "arrow chunks": lambda: pyarrow.chunked_array([TEXTS[:1], TEXTS[1:]], pyarrow.large_string()),
    "arrow dictionary": lambda: pyarrow.array(TEXTS).dictionary_encode(),
    "arrow rows": lambda: zip(pyarrow.array(TEXTS), strict=True),
    "arrow in pandas": lambda: pandas.Series(TEXTS, dtype=pandas.ArrowDtype(pyarrow.string())),
}

NAMED = {
    "cursor": lambda: query("select * from posts", sqlite3.Row),
    "itertuples": lambda: TABLE.itertuples(index=False),
    "iterrows": lambda: (row for _, row in TABLE.iterrows()),
    "spark": lambda: [Row(**row) for row in TABLE.to_dict("records")],
    "arrow structs": lambda: pyarrow.table(TABLE).to_struct_array(),
    "arrow cells": lambda: [
        dict(zip(TABLE, cells, strict=True))
        for cells in zip(*pyarrow.table(TABLE).columns, strict=True)
    ],
}


@pytest.mark.parametrize("kind", ONE_TEXT)
def test_a_row_or_cell_of_one_text_is_that_text(labeler, kind):
    records = list(labeler.pipe(ONE_TEXT[kind]()))
    assert records == list(labeler.pipe(TEXTS))
    assert records[0].frames and records[1].code == "missing_text"


@pytest.mark.parametrize("kind", NAMED)
def test_a_row_with_names_is_like_a_dict(labeler, kind):
    records = list(labeler.pipe(NAMED[kind]()))
    assert records == list(labeler.pipe(TABLE.to_dict("records")))
    assert (records[2].id, records[2].meta) == ("c", {"year": 1845})


def test_tokens_stay_tokens(labeler):
    sentences = [["Go!"], ["New York", "won", "."]]
    for items in sentences, pyarrow.array(sentences), map(pandas.Series, sentences):
        records = labeler.pipe(items)
        assert [[word.text for word in one.sentences[0].tokens] for one in records] == sentences
    (record,) = labeler.pipe([{"tokens": ["Ada left early."]}])
    assert len(record.sentences[0].tokens) == 1


def test_a_row_of_one_list_is_its_tokens(labeler):
    words = ["Al", "co-wrote", "it"]
    rows = pandas.DataFrame({"words": [words]})
    for items in rows.values, rows.itertuples(index=False):
        assert list(labeler.pipe(items)) == [labeler(tokens=words)]


def test_a_call_takes_arrows_values(labeler):
    assert labeler(pyarrow.array(TEXTS)[0]) == labeler(TEXTS[0])
    assert labeler(tokens=pyarrow.scalar(["We", "left"])) == labeler(tokens=["We", "left"])


def test_rows_of_several_cells_warn_once(labeler):
    for rows in csv.reader(["a,Prices rose.", "b,We left."]), [(7, "we sold the farm")]:
        with pytest.warns(UserWarning, match="item 1 .* row of a table") as warnings:
            list(labeler.pipe(rows))
        assert [warning.filename for warning in warnings] == [__file__]


def test_a_row_without_a_text_lists_its_columns(labeler):
    (record,) = labeler.pipe([collections.namedtuple("Post", "key body")("a", "We left")])
    assert record.code == "invalid_input" and "['key', 'body']" in record.error
