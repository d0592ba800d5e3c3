"""Statements and their summary."""

import datetime
import decimal
import io
import json
import pickle
import subprocess

import networkx
import numpy
import pandas
import pyarrow
import pytest

import rolecall

ITEMS = [
    {
        "id": "a",
        "text": "I raised taxes. Congress did not raise taxes.",
        "who": "Ada",
        "year": 1990,
    },
    {"id": "b", "text": "Hello!", "who": "Bob", "year": 1990},
    {"id": "c", "text": None, "who": "Eve", "year": 1991},
    {"id": "d", "text": "The army's attack on the town failed.", "who": "Bob", "year": 1991},
    {"id": "e", "text": "If Congress raises taxes, we will leave.", "who": "Eve", "year": 1991},
]


@pytest.fixture(scope="module")
def records(labeler):
    return list(labeler.pipe(ITEMS))


@pytest.fixture(scope="module")
def table(records):
    return rolecall.statements(records)


def run(name, rows, *options):
    lines = "".join(json.dumps(row) + "\n" for row in rows)
    arguments = ["rolecall", name, "-", *options]
    done = subprocess.run(arguments, input=lines, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


def as_dicts(table):
    return table.astype(object).where(table.notna(), None).to_dict("records")


def test_a_statement_has_the_columns_as_attributes(records):
    row = records[0].statements[1]
    assert (row.agent, row.verb, row.patient_key, row.negated) == (
        "Congress",
        "raise",
        "taxes",
        True,
    )
    assert (row.id, row.sentence, row.recipient, row.year) == ("a", 1, None, 1990)
    assert repr(row).startswith("Statement(id='a', sentence=1, statement=1, agent='Congress'")
    assert pickle.loads(pickle.dumps(row)).agent == "Congress" and not hasattr(row, "actor")
    assert records[1].statements == []
    assert [row.error for row in records[2].statements] == [records[2].error]


def test_rows_equal_the_commands(records, labeler):
    items = [*ITEMS, {"id": "f", "text": "Go.", "time": 3, "meta_time": 4, "Place": "Rome"}]
    written = [json.loads(line) for line in run("statements", items, "--to", "jsonl").splitlines()]
    records = [*records, *labeler.pipe(items[-1:])]
    rows = [row.to_dict() for record in records for row in record.statements]
    assert [without_nulls(row) for row in rows] == [without_nulls(row) for row in written]
    table = rolecall.statements(records)
    assert [without_nulls(row) for row in as_dicts(table)] == [without_nulls(row) for row in rows]
    assert rolecall.statements(record.to_dict() for record in records).equals(table)


def without_nulls(row):
    return {name: cell for name, cell in row.items() if cell is not None}


def test_options_equal_the_commands(records, tmp_path):
    path = tmp_path / "aliases.csv"
    path.write_text("congress,lawmakers\n")
    flags = ["--nouns", "--speaker-field", "who", "--aliases", path, "--to", "jsonl"]
    written = [json.loads(line) for line in run("statements", ITEMS, *flags).splitlines()]
    for aliases in path, {"congress": "lawmakers"}:
        table = rolecall.statements(records, nouns=True, speaker_field="who", aliases=aliases)
        assert as_dicts(table) == written
    assert {"ada", "army", "lawmakers"} <= set(table.agent_key)


def test_clusters_resolve_pronouns(labeler):
    item = {"text": "Ada arrived. She sang.", "clusters": [[(0, 3), numpy.array([13, 16])]]}
    (record,) = labeler.pipe([item])
    assert (record.statements[1].agent, record.statements[1].agent_key) == ("She", "ada")


def test_the_inputs_columns_keep_their_types(labeler):
    posts = pandas.DataFrame(
        {
            "id": pandas.to_datetime(["2020-01-01", "2020-01-02", "2020-01-03"]),
            "text": ["Ada left.", "Hello!", "Bob sang."],
            "sent": pandas.to_datetime(["2020-01-01 12:00", "2021-05-06 08:00", None], utc=True),
            "day": [datetime.date(1843, 9, 1)] * 3,
            "waited": pandas.to_timedelta([1, 2, 3], unit="h"),
            "price": [decimal.Decimal("1.50")] * 3,
            "likes": pandas.array([2**60 + 1, None, 3], "Int64"),
            "read": pandas.array([True, False, None], "boolean"),
            "share": [1.0, 2.0, float("nan")],
            "zip": ["01234", "5", None],
            "tags": [["a"], [], None],
        }
    )
    expected = posts.drop(columns="text").iloc[[0, 2]].reset_index(drop=True)
    records = pickle.loads(pickle.dumps(list(labeler.pipe(posts.to_dict("records")))))
    for table in rolecall.statements(records), rolecall.to_dataframe(records, keep="all"):
        found = table.dropna(subset="roleset").drop_duplicates("id")[expected.columns]
        pandas.testing.assert_frame_equal(found.reset_index(drop=True), expected)
    assert records[0].statements[0].day == datetime.date(1843, 9, 1)
    assert records[0].meta["day"] == "1843-09-01"
    records[0].meta["day"] = "unknown"
    assert records[0].statements[0].day == "unknown"


def test_no_records_give_the_same_columns_and_types(table):
    empty = rolecall.statements([])
    assert empty.dtypes.drop("id").equals(table.dtypes.drop(["id", "who", "year"]))
    assert (table.negated.dtype, table.parent.dtype) == ("boolean", "Int64")


def test_a_damaged_record_gives_a_row_with_an_error(records):
    table = rolecall.statements([records[0].to_dict() | {"text": "Cut."}, records[0]])
    assert list(table.error.notna()) == [True, False, False] and set(table.who) == {"Ada"}


def test_records_that_went_through_a_table_give_the_same_rows(records, table):
    stored = pandas.DataFrame(record.to_dict() for record in records)
    assert rolecall.statements(stored.to_dict("records")).equals(table)


def test_mistakes_name_their_cause(records, table):
    for wrong in ["Ada left."], ITEMS, pandas.DataFrame(ITEMS):
        with pytest.raises(TypeError, match="labeler.pipe"):
            rolecall.statements(wrong)
    with pytest.warns(UserWarning, match=r"'speaker'.*who"):
        rolecall.statements(records, speaker_field="speaker")
    with pytest.raises(rolecall.Error, match=r"decade.*year"):
        rolecall.summary(table, by="decade")
    with pytest.raises(rolecall.Error, match="who"):
        rolecall.summary(pandas.DataFrame(ITEMS))
    with pytest.raises(rolecall.OptionsError, match="asserted"):
        rolecall.summary(table, status="true")
    with pytest.raises(TypeError, match=r"rolecall\.statements"):
        rolecall.summary(records)
    with pytest.raises(FileNotFoundError, match="missing"):
        rolecall.summary("missing.csv")


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"by": "year", "about": "congress"}, "--by year --about congress"),
        ({"status": "asserted", "min_confidence": 0.1}, "--status asserted --min-confidence 0.1"),
    ],
)
def test_a_summary_equals_the_commands(table, options, flags):
    def command(kind):
        return run("summary", as_dicts(table), "--to", kind, *flags.split())

    summary = rolecall.summary(table, **options)
    assert (repr(summary), summary.to_html()) == (command("pretty"), command("html"))
    assert summary.to_graphml() == command("graphml")
    edges = [json.loads(line) for line in command("jsonl").splitlines()]
    assert edges and as_dicts(summary.to_dataframe()) == edges


def test_a_summary_takes_other_tables(records, table, tmp_path):
    expected = repr(rolecall.summary(table, by="year"))
    rows = [row for record in records for row in record.statements]
    saved = pandas.read_csv(io.StringIO(table.to_csv(index=False)))
    dated = table.assign(year=pandas.to_datetime(table.year, format="%Y"))
    table.to_parquet(path := tmp_path / "statements.parquet")
    for other in rows, pyarrow.table(table), saved, dated, table.astype({"year": float}), path:
        assert repr(rolecall.summary(other, by="year")) == expected
    assert rolecall.summary([]).to_dataframe().empty


def test_a_notebook_shows_a_summary_with_text_as_text(table):
    summary = rolecall.summary(table.assign(text="<script>alert(1)</script>"))
    html = summary._repr_html_()
    assert "congress" in html and "&lt;script" in html
    assert "<script" not in html and "<html" not in html
    assert networkx.parse_graphml(summary.to_graphml()).number_of_edges() > 0
