"""Data frames, and the command's output in other people's readers."""

import io

import conllu
import pandas
import pytest

import rolecall


def test_csv_loads_in_pandas_and_equals_the_data_frame(labeler, texts, command):
    items = [*texts, {"text": None}]
    table = rolecall.to_dataframe(labeler.pipe(items))
    loaded = pandas.read_csv(io.StringIO(command(items, "--to", "csv")))
    assert list(table.id.unique()) == list(range(1, len(items) + 1))
    assert table.loc[0, ["roleset", "role", "argument"]].tolist() == ["give.01", "ARG0", "Ada"]
    pandas.testing.assert_frame_equal(table, loaded.astype(table.dtypes))


def test_a_data_frame_takes_one_record_or_none(labeler):
    one, none = rolecall.to_dataframe(labeler("Ada left.")), rolecall.to_dataframe([])
    assert set(one.predicate) == {"left"}
    assert none.empty and list(none.columns) == list(one.columns)
    with pytest.raises(TypeError, match="records"):
        rolecall.to_dataframe(["Ada left."])


@pytest.mark.parametrize("keep", ["all", "function, Year", ["text", "role", "lemma"]])
def test_kept_columns_equal_the_commands(labeler, command, keep):
    items = [
        {"text": "They called it off. Ada gave Bob a book.", "year": 1843, "role": "editor"},
        {"text": None, "year": 1844, "head": "Errata"},
    ]
    table = rolecall.to_dataframe(labeler.pipe(items), keep=keep)
    names = keep if isinstance(keep, str) else ",".join(keep)
    loaded = pandas.read_csv(io.StringIO(command(items, "--to", "csv", "--keep", names)))
    assert len(table.columns) > len(rolecall.to_dataframe([]).columns)
    pandas.testing.assert_frame_equal(table, loaded.astype(table.dtypes))


def test_a_column_that_cannot_be_kept_is_named_beside_those_that_can(labeler):
    with pytest.raises(rolecall.OptionsError, match=r'"yaer".*"lemma".*"year"'):
        rolecall.to_dataframe(labeler.pipe([{"text": "Go.", "year": 1843}]), keep=["yaer"])
    assert rolecall.to_dataframe([], keep=["year", "lemma"]).columns[-1] == "lemma"


def test_conllu_loads_in_the_conllu_package(labeler, texts, command):
    loaded = conllu.parse(command(texts, "--to", "conllu"))
    sentences = [sentence for record in labeler.pipe(texts) for sentence in record.sentences]
    assert [[word["form"] for word in sentence] for sentence in loaded] == [
        [token.text for token in sentence.tokens] for sentence in sentences
    ]


def test_conllu_has_roles_on_head_words(command):
    fields = [*conllu.parser.DEFAULT_FIELDS, "roleset", "role"]
    (sentence,) = conllu.parse(command(["Ada gave Bob a book."], "--to", "conllu"), fields=fields)
    assert (sentence[0]["role"], sentence[1]["roleset"]) == ("ARG0", "give.01")
