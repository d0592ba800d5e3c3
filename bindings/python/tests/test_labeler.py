import datetime
import itertools
import pickle

import numpy
import pandas
import pytest

import rolecall

GIFT = "Ada gave Bob a book."


def test_a_record_has_the_names_of_the_json(labeler):
    record = labeler(GIFT)
    (sentence,) = record.sentences
    (frame,) = record.frames
    assert (record.id, record.text, record.error) == (1, GIFT, None)
    assert [token.text for token in sentence.tokens] == ["Ada", "gave", "Bob", "a", "book", "."]
    predicate, giver = frame.predicate, frame.arguments[0]
    assert (predicate.token, predicate.roleset, predicate.kind) == (1, "give.01", "verb")
    assert (giver.role, giver.text, giver.tokens, giver.head) == ("ARG0", "Ada", [0, 1], 0)
    assert repr(sentence.tokens[0]) == "Token(text='Ada', start=0, end=3)"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"predicates": "content", "decode": "viterbi"}, "--predicates content --decode viterbi"),
        ({"min_confidence": 0.9, "split": False}, "--min-confidence 0.9 --no-split"),
        ({"max_words": 3}, "--max-words 3"),
    ],
)
def test_records_equal_the_commands(labeler, texts, command_json, options, flags):
    items = [
        *texts,
        {"id": 10**30, "sentence": "She left. He stayed.", "year": 1843},
        {"id": "a", "tokens": ["Al", "co-wrote", "it"], "predicates": [1]},
        {"id": 0, "tokens": ["Al"], "predicates": [7], "kept": [None, {}]},
    ]
    records = [record.to_dict() for record in labeler.pipe(items, **options)]
    assert records == command_json(items, *flags.split())
    assert labeler(texts[3], **options).to_dict() == {**records[3], "id": 1}


def test_offsets_slice_the_text(labeler, texts):
    texts.append("Half \ud83d a pair broke it.")
    for text, record in zip(texts, labeler.pipe(texts), strict=True):
        spans = [token for sentence in record.sentences for token in sentence.tokens]
        spans += [span for frame in record.frames for span in (frame.predicate, *frame.arguments)]
        assert bool(spans) == bool(text)
        for span in spans:
            assert text[span.start : span.end].replace("\ud83d", "\ufffd") == span.text


def test_given_predicates_have_one_frame_each(labeler):
    tokens = ["She", "said", "he", "left"]
    for given in ([3, 1], [], range(2), numpy.array([2]), [numpy.int64(3)]):
        record = labeler(tokens=numpy.array(tokens), predicates=given)
        assert [frame.predicate.token for frame in record.frames] == list(given)
    assert labeler("She  said he left", tokens=tokens).sentences[0].tokens[1].start == 5
    assert next(labeler.pipe([tokens])) == labeler(tokens=tokens)


def test_a_bad_item_costs_only_its_own_record(labeler):
    circular = {"text": GIFT}
    circular["self"] = circular
    missing = [None, float("nan"), numpy.float32("nan"), pandas.NA, {"text": pandas.NA}]
    wrong = [7, b"Ada left.", object(), {"text": b"Ada left."}, ["Ada", None], circular]
    *bad, good = labeler.pipe([*missing, *wrong, GIFT])
    assert [record.code for record in bad] == ["missing_text"] * 5 + ["invalid_input"] * 6
    assert all(record.error and not record.frames for record in bad)
    assert list(bad[0].to_dict()) == ["id", "error", "code"]
    assert (good.id, good.frames) == (12, labeler(GIFT).frames)


def test_other_keys_come_back_as_json(labeler):
    item = {"text": GIFT, "id": numpy.int64(7), "day": datetime.date(1843, 9, 1), "x": pandas.NaT}
    (record,) = labeler.pipe([item])
    assert (record.id, record.meta) == (7, {"day": "1843-09-01", "x": None})


def test_pipe_is_lazy_and_ordered(labeler):
    numbers = itertools.count()
    records = labeler.pipe(f"Ada sold {number} books." for number in numbers)
    for number, record in enumerate(itertools.islice(records, 600)):
        assert (record.id, record.text) == (number + 1, f"Ada sold {number} books.")
    assert next(numbers) < 2000


def test_pipe_reads_few_empty_items_ahead(labeler):
    assert next(labeler.pipe(itertools.repeat(""))).sentences == []
    assert list(labeler.pipe([])) == []


def test_results_come_before_the_iterables_exception(labeler):
    def items():
        yield GIFT
        raise KeyError("mine")

    records = labeler.pipe(items())
    assert next(records).text == GIFT
    with pytest.raises(KeyError, match="mine"):
        next(records)


@pytest.mark.parametrize("items", [GIFT, {"text": GIFT}, pandas.DataFrame({"text": [GIFT]}), 7])
def test_pipe_refuses_what_is_not_many_items(labeler, items):
    with pytest.raises(TypeError):
        labeler.pipe(items)


@pytest.mark.parametrize("text", [None, 7, b"Ada left.", [GIFT]])
def test_a_call_refuses_what_is_not_a_text(labeler, text):
    with pytest.raises(TypeError, match="pipe"):
        labeler(text)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"tokens": ["Go"], "predicates": [1]}, "invalid_predicates"),
        ({"text": "Go", "predicates": [0]}, "invalid_predicates"),
        ({"tokens": ["Go"], "predicates": [-1]}, "invalid_input"),
        ({"tokens": "Go home"}, "invalid_input"),
        ({"text": "a" * 10_000_001}, "record_too_large"),
    ],
)
def test_a_call_raises_for_bad_input(labeler, arguments, code):
    with pytest.raises(rolecall.InputError) as raised:
        labeler(**arguments)
    assert pickle.loads(pickle.dumps(raised.value)).code == code


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decode": "beam"}, "decode: .*viterbi"),
        ({"predicates": "nouns"}, "predicates: .*verbs"),
        ({"min_confidence": 2}, "from 0 to 1"),
        ({"min_confidence": float("nan")}, "finite"),
        ({"max_words": -1}, "max_words"),
    ],
)
def test_wrong_options_raise_before_iteration(labeler, options, message):
    with pytest.raises(rolecall.OptionsError, match=message):
        labeler.pipe([GIFT], **options)


@pytest.mark.parametrize("settings", [{"threads": 0}, {"threads": -1}, {"engine": "steam"}])
def test_load_refuses_wrong_settings(settings):
    with pytest.raises(rolecall.OptionsError, match=next(iter(settings))):
        rolecall.load(**settings)


def test_the_engine_must_be_the_models(labeler, model_file):
    assert rolecall.load(engine="lexical").checksum == labeler.checksum
    with pytest.raises(rolecall.Error, match="lexical engine"):
        rolecall.load(model_file, engine="constituent")
    with pytest.raises(rolecall.OptionsError, match="constituent"):
        labeler(GIFT, explain=True)


def test_load_names_a_missing_or_damaged_model(tmp_path):
    path = tmp_path / "model.rolecall"
    with pytest.raises(FileNotFoundError, match=r"model\.rolecall"):
        rolecall.load(path)
    path.write_text("not a model")
    with pytest.raises(rolecall.ModelError, match=r"model\.rolecall"):
        rolecall.load(path)


def test_frame_files_add_descriptions(frame_files, command_json):
    (frame_files / "broken.xml").write_text("<frameset><predicate")
    with pytest.warns(UserWarning, match=r"broken\.xml"):
        record = rolecall.load(frames=frame_files)(GIFT)
    assert rolecall.to_dataframe(record).role_description[0] == "who hands over"
    assert record.frames[0].predicate.description == "hand over"
    assert record.frames[0].arguments[0].description == "who hands over"
    assert [record.to_dict()] == command_json([GIFT], "--frames", frame_files)


def test_a_notebook_shows_text_as_text(labeler):
    good, bad = labeler.pipe(["Ada gave Bob <script>alert(1)</script>.", None])
    html = pickle.loads(pickle.dumps(good))._repr_html_()
    assert "give.01" in html and "ARG0" in html
    assert "&lt;" in html and "<script" not in html
    assert "null" in bad._repr_html_()


def test_a_mistyped_numbered_name_is_a_missing_file_that_lists_the_choices():
    with pytest.raises(FileNotFoundError, match="large-1") as raised:
        rolecall.load("large-2")
    assert (raised.value.errno, raised.value.filename) == (2, "large-2")
