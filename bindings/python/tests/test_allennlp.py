import json
import pickle

import pytest
import spacy

import rolecall
from rolecall import allennlp
from rolecall.allennlp import Predictor

pytestmark = pytest.mark.filterwarnings("ignore:rolecall (uses|stays)")

URL = "https://example.invalid/structured-prediction-srl-bert.2020.12.15.tar.gz"
SOLD = "Ana sold the cat."


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path("embedded")


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


def test_every_call_gives_allennlps_shape(predictor, nlp):
    words = ["Ana", "sold", "the", "cat", "."]
    verb = {
        "verb": "sold",
        "description": "[ARG0: Ana] [V: sold] [ARG1: the cat] .",
        "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
    }
    results = [
        predictor.predict(sentence=SOLD),
        predictor.predict_json({"sentence": SOLD, "tokens": 5}),
        predictor.predict_tokenized(tokenized_sentence=words),
        *predictor.predict_batch_json([{"sentence": SOLD, "id": object()}]),
        predictor.predict_instances(predictor.tokens_to_instances(nlp(SOLD))),
        predictor.predict_instances(predictor.tokens_to_instances(words)),
        pickle.loads(pickle.dumps(predictor)).predict(SOLD),
    ]
    assert results == [{"verbs": [verb], "words": words}] * 7


def test_empty_input_succeeds(predictor):
    nothing = {"verbs": [], "words": []}
    assert predictor.predict("") == predictor.predict(" \n") == nothing
    assert predictor.predict_tokenized([]) == predictor.predict_instances([]) == nothing
    assert predictor.predict_batch_json([]) == []
    assert predictor.predict("The hat") == {"verbs": [], "words": ["The", "hat"]}


def test_tags_cover_spacys_tokens_of_the_whole_input(predictor, nlp, texts):
    texts.append("I can't e-mail   y'all. She has left, but he stayed.")
    results = predictor.predict_batch_json({"sentence": text} for text in texts)
    assert results == [predictor.predict(text) for text in texts]
    for text, result in zip(texts, results, strict=True):
        words = result["words"]
        assert words == [token.text for token in nlp(text) if not token.is_space]
        for verb in result["verbs"]:
            assert len(verb["tags"]) == len(words) and verb["tags"].count("B-V") == 1
            assert verb["description"] == Predictor.make_srl_string(words, verb["tags"])
    assert [verb["verb"] for verb in results[-1]["verbs"]][-3:] == ["has", "left", "stayed"]


def test_tokens_give_the_commands_result(predictor, command_json):
    words = ["They", "have", "called", "the", "match", "off", "after", "a", "discussion"]
    (expected,) = command_json([{"tokens": words}], "--to", "allennlp")
    result = predictor.predict_tokenized(words)
    assert (result["words"], result["verbs"]) == (expected["words"], expected["verbs"])


def test_parts_of_speech_choose_the_verbs(predictor, nlp):
    doc = nlp("She could start the discussion")
    doc[1].pos_, doc[1].tag_, doc[4].pos_ = "AUX", "MD", "VERB"
    instances = predictor.tokens_to_instances(doc)
    assert [instance["metadata"]["verb_index"] for instance in instances] == [4]
    assert [verb["verb"] for verb in predictor.predict_instances(instances)["verbs"]] == [
        "discussion"
    ]


def test_instances_are_answered_one_by_one(predictor, nlp):
    texts = ["Ana said that Bo left.", SOLD]
    results = [predictor.predict(text) for text in texts]
    expected = [
        {"words": result["words"], "verb": verb["verb"], "tags": verb["tags"]}
        for result in results
        for verb in result["verbs"]
    ]
    said, left, sold = [one for text in texts for one in predictor.tokens_to_instances(nlp(text))]
    assert predictor._sentence_to_srl_instances({"sentence": texts[0]}) == [said, left]
    assert [predictor.predict_instance(one) for one in (said, left, sold)] == expected
    shuffled = predictor.predict_batch_instance([left, sold, said, left])
    assert shuffled == [expected[index] for index in (1, 2, 0, 1)]
    assert predictor.predict_batch_instance([]) == []


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("Ana took a walk.", "[ARG0: Ana] [V: took] [ARG1: a walk] ."),
        ("The board made a decision.", "[ARG0: The board] [V: made] [ARG1: a decision] ."),
    ],
)
def test_a_light_verb_has_its_nouns_arguments(predictor, nlp, text, description):
    doc = nlp(text)
    doc[-4].pos_ = "VERB"
    results = [
        predictor.predict(text),
        predictor.predict_tokenized([token.text for token in doc]),
        predictor.predict_instances(predictor.tokens_to_instances(doc)),
        *predictor.predict_batch_json([{"sentence": text}]),
    ]
    for result in results:
        assert [verb["description"] for verb in result["verbs"]] == [description]


def test_the_loop_of_allennlp_predict(predictor):
    with predictor.capture_model_internals() as internals:
        result = predictor.predict_json(predictor.load_line(json.dumps({"sentence": SOLD})))
    line = predictor.dump_line(result)
    assert line.endswith("}\n") and json.loads(line) == predictor.predict(SOLD)
    assert (internals, predictor.cuda_device) == ({}, -1)


def test_what_needs_allennlp_itself_says_so(predictor):
    assert Predictor.by_name("semantic-role-labeling") is Predictor
    with pytest.raises(rolecall.ModelError, match="only semantic_role_labeling"):
        Predictor.by_name("coreference_resolution")
    with pytest.raises(NotImplementedError, match="PyTorch"):
        predictor.get_gradients([])


def test_bad_input_raises(predictor):
    with pytest.raises(TypeError, match="string"):
        predictor.predict_batch_json([{"sentence": SOLD}, {"sentence": None}])
    with pytest.raises(KeyError, match="sentence"):
        predictor.predict_json({"text": SOLD})
    with pytest.raises(rolecall.InputError, match="tokens"):
        predictor.predict_tokenized(SOLD)


def test_every_way_to_load(predictor, model_file, tmp_path):
    downloaded = tmp_path / "bert-base-srl-2020.11.19.tar.gz"
    downloaded.write_bytes(b"\x1f\x8b")
    archive = allennlp.load_archive("openie-model.2020.03.26.tar.gz", cuda_device=-1)
    loaded = [
        Predictor.from_path(URL, "semantic_role_labeling", -1, frozen=True),
        Predictor.from_path(archive_path=downloaded),
        Predictor.from_path(model_file),
        allennlp.SemanticRoleLabelerPredictor.from_archive(archive, "semantic-role-labeling"),
        allennlp.SemanticRoleLabelerPredictor(archive.model, archive.dataset_reader),
        allennlp.load_predictor("structured-prediction-srl"),
        allennlp.pretrained.load_predictor("structured-prediction-srl-bert"),
    ]
    assert [other.predict(SOLD) for other in loaded] == [predictor.predict(SOLD)] * 7


def test_no_other_model_is_replaced(model_file):
    with pytest.raises(rolecall.ModelError, match="coref"):
        Predictor.from_path("https://example.invalid/coref-spanbert-large.tar.gz")
    with pytest.raises(FileNotFoundError):
        Predictor.from_path("missing-srl.rolecall")
    damaged = model_file.with_suffix(".bin")
    damaged.write_bytes(model_file.read_bytes()[:1000])
    with pytest.raises(rolecall.ModelError, match=r"my-srl\.bin"):
        Predictor.from_path(damaged)


def test_the_model_moves_like_a_module(predictor):
    expected, model = predictor.predict(SOLD), predictor._model
    predictor._model = predictor._model.cuda().to("cuda:0").to(device="cpu").cpu().eval()
    assert predictor._model is model and predictor.predict(SOLD) == expected


def test_each_notice_comes_once(script, command_json):
    text = "I can't e-mail y'all. She left."
    (expected,) = command_json([text], "--to", "allennlp")
    done = script(f"""
        import sys, warnings
        sys.modules["spacy"] = None
        warnings.simplefilter("always")
        from rolecall.allennlp import Predictor
        for _ in range(2):
            result = Predictor.from_path({URL!r}, cuda_device=0).predict({text!r})
        assert result == {{"verbs": {expected["verbs"]!r}, "words": {expected["words"]!r}}}
        """)
    notices = ["embedded model", "stays on the CPU", "spaCy is not installed"]
    for line, notice in zip(done.stderr.splitlines(), notices, strict=True):
        assert line.startswith("<string>:") and notice in line
