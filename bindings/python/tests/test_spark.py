"""Real Spark, with two executors in processes of their own."""

import datetime
import decimal
import json
import sys

import pytest
from pyspark.sql import SparkSession, functions

import rolecall


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "4",
        "spark.sql.warehouse.dir": str(folder),
        "spark.task.cpus": "3",
        "spark.ui.enabled": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,3,1024]").config(map=settings)
        with builder.getOrCreate() as session:
            yield session


def table(spark, texts, kind="string"):
    return spark.createDataFrame(list(enumerate(texts)), f"number int, text {kind}")


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def results(labelled, column="roles"):
    return [without_nulls(row[column].asDict(True)) for row in sorted(labelled.collect())]


def expected(records):
    return [{k: v for k, v in record.items() if k not in ("id", "text")} for record in records]


def test_the_column_equals_the_commands_output(spark, texts, command_json):
    texts = [*texts, None] * 3
    labelled = rolecall.spark.label(table(spark, texts).repartition(4), "text")
    assert labelled.columns == ["number", "text", "roles"]
    assert results(labelled) == expected(command_json([{"text": text} for text in texts]))


def test_options_and_a_model_sent_with_the_job(spark, texts, command_json, model_file, frame_files):
    spark.sparkContext.addFile(str(model_file))
    options = {"model": model_file.name, "frames": frame_files, "tokens": False, "split": False}
    labelled = rolecall.spark.label(table(spark, texts), output="srl", **options)
    flags = ["--model", model_file, "--frames", frame_files, "--no-tokens", "--no-split"]
    assert results(labelled, "srl") == expected(command_json(texts, *flags))


def test_bad_rows_become_errors_and_large_results_arrive(spark):
    texts = [b"Caf\xe9 opened.", b"a" * 10_000_001, b" " * 5_000_000 + b"Ada left.", b"Go."]
    rows = table(spark, texts, "binary").coalesce(1)
    labelled = rolecall.spark.label(rows, functions.col("text").cast("string"))
    found = labelled.select("roles.code", functions.expr("roles.sentences[0].start")).collect()
    assert [tuple(row) for row in found] == [
        ("invalid_input", None),
        ("record_too_large", None),
        (None, 5_000_000),
        (None, 0),
    ]


def test_a_worker_loads_once_with_the_tasks_cores(spark, monkeypatch):
    def report(batches, labeler, options):
        import os

        import pandas

        labeler.mark = getattr(labeler, "mark", os.urandom(8).hex())
        facts = json.dumps({"error": f"{os.getpid()} {labeler.mark}", "code": f"{labeler.threads}"})
        return (pandas.Series([facts] * len(batch)) for batch in batches)

    monkeypatch.setattr(rolecall.spark, "records_of_batches", report)
    rows = spark.range(12, numPartitions=12).select(functions.col("id").cast("string"))
    facts = [row.roles for row in rolecall.spark.label(rows, "id").collect()]
    labelers = {fact.error for fact in facts}
    assert len(labelers) == len({labeler.split()[0] for labeler in labelers}) < 12
    assert {fact.code for fact in facts} == {"3"}


def test_a_filter_does_not_label_twice(spark):
    labelled = rolecall.spark.label(table(spark, ["Ada left."])).where("roles.error is null")
    assert labelled._jdf.queryExecution().executedPlan().toString().count("ArrowEvalPython") == 1


def test_statements_equal_pythons_and_keep_the_columns_types(spark, labeler):
    day, price = datetime.date(1843, 9, 1), decimal.Decimal("1.50")
    rows = [
        (7, "I did not sell the farm. The army's attack on the town failed.", "Ada", None),
        (8, None, "Bob", None),
        (9, "Hello!", None, None),
        (10, "Eve arrived. She sang.", None, [[[0, 3], [13, 16]]]),
    ]
    schema = "id int, text string, who string, clusters array<array<array<int>>>"
    df = spark.createDataFrame(rows, schema).coalesce(1)
    items = [row.asDict() for row in df.collect()]
    df = df.withColumns({"time": functions.lit(day), "in.euros": functions.lit(price)})
    options = {"nouns": True, "speaker_field": "who", "aliases": {"farm": "land"}}
    expected = rolecall.statements(labeler.pipe(items), **options)
    expected = expected.astype(object).where(expected.notna(), None)
    assert {"ada", "army", "eve"} <= set(expected.agent_key) and "land" in set(expected.patient_key)

    for source in df, rolecall.spark.label(df, tokens=False):
        found = rolecall.spark.statements(source, **options)
        plan = found._jdf.queryExecution().executedPlan().toString()
        assert plan.count("label_batches") == 1
        assert found.columns == [*expected.columns, "meta_time", "in.euros"]
        assert found.dtypes[0] == ("id", "int")
        assert [list(row) for row in found.collect()] == [
            [*row, day, price] for row in expected.to_numpy().tolist()
        ]


def test_statements_of_one_text_share_an_id(spark):
    df = table(spark, ["Ada and Bob left.", "Eve sang."]).coalesce(1)
    first, second, third = rolecall.spark.statements(df, split=False).collect()
    assert first.id == second.id != third.id and third.number == 1
    assert rolecall.spark.statements(df, id_field="number").columns[-1] == "error"
    with pytest.raises(rolecall.OptionsError, match=r"'who'.*number"):
        rolecall.spark.statements(df, speaker_field="who")
    with pytest.raises(rolecall.OptionsError, match="labelled already"):
        rolecall.spark.statements(rolecall.spark.label(df), model="accurate")


def test_mistakes_raise_on_the_driver(spark):
    with pytest.raises(TypeError, match="strings, not int"):
        rolecall.spark.label(table(spark, []), "number")
    with pytest.raises(rolecall.OptionsError, match="decode"):
        rolecall.spark.label(table(spark, []), decode="beam")
