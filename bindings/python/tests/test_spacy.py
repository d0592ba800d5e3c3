import itertools
import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

import rolecall


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall", config={"threads": 2})
    return nlp


def roles(doc):
    return [
        (frame.predicate.label_, [(span.label_, span.text) for span in frame.arguments])
        for frame in doc._.frames
    ]


def test_spacy_finds_the_component_without_an_import(script):
    script("""
        import spacy
        nlp = spacy.blank("en")
        assert not spacy.tokens.Doc.has_extension("frames")
        nlp.add_pipe("rolecall")
        assert nlp("Ada left.")._.frames
        """)


def test_frames_are_spans_of_the_document(nlp):
    doc = nlp("  Zoë 🚲 left.\n\nAda \t gave Bob a book.")
    frame = doc._.frames[-1]
    predicate, giver, gift = frame.predicate, frame.arguments[0], frame.arguments[-1]
    assert isinstance(predicate, Span) and isinstance(giver, Span) and giver.doc is doc
    assert (predicate.text, predicate.roleset, predicate.kind) == ("gave", "give.01", "verb")
    assert (giver.text, giver.label_, giver.role, giver.head) == ("Ada", "ARG0", "ARG0", giver[0])
    assert [span.function for span in frame.arguments] == ["agent", "recipient", "patient"]
    assert gift.text == "a book" and 0 < gift.confidence <= 1
    assert not doc.has_annotation("SENT_START")


@pytest.mark.parametrize("cut", [0, 2])
def test_it_labels_the_documents_own_tokens_and_sentences(nlp, labeler, cut):
    words = ["New York", "said", "he", "left", ".", "Ada", "sold", "it"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[i in (0, cut) for i in range(len(words))]))
    assert roles(doc) == [
        (frame.predicate.roleset, [(argument.role, argument.text) for argument in frame.arguments])
        for record in labeler.pipe([words[:cut], words[cut:]])
        for frame in record.frames
    ]


def test_pipe_is_lazy_and_equals_single_calls(nlp, texts):
    texts.append(" \n")
    docs = itertools.islice(nlp.pipe(itertools.cycle(texts)), len(texts))
    assert [roles(doc) for doc in docs] == [roles(nlp(text)) for text in texts]
    assert nlp("")._.frames == [] and nlp.make_doc("Ada left.")._.frames is None


@pytest.mark.filterwarnings("ignore:.*fork")
def test_frames_survive_storage_processes_and_merging(nlp):
    doc = nlp("The old man gave Bob a book.")
    expected = roles(doc)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [*DocBin(store_user_data=True).from_bytes(stored).get_docs(nlp.vocab)]
    copies += [pickle.loads(pickle.dumps(doc)), *nlp.pipe([doc.text] * 2, n_process=2)]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert expected and [roles(copy) for copy in [*copies, doc]] == [expected] * 5


def test_a_slice_keeps_the_frames_that_lie_in_it(nlp):
    doc = nlp("The dog barked. Ada gave Bob a book. They called it off.")
    barked, gave, called = roles(doc)

    def sliced(start, end):
        return doc[start:end].as_doc(copy_user_data=True)

    assert roles(sliced(4, None)) == [gave, called]
    assert roles(sliced(0, 4)) == [barked]
    assert roles(sliced(5, 7)) == [("give.01", [("ARG2", "Bob")])]
    assert roles(sliced(6, 9)) == []
    (frame,) = sliced(10, None)._.frames
    assert ([word.i for word in frame.predicate.particles], frame.arguments[1].head.i) == ([3], 2)
    (row,) = sliced(5, 10)._.statements
    assert (row.agent, row.patient, row.start, row.text) == (None, "a book", 0, "gave Bob a book.")
    assert doc[4:].as_doc()._.frames is None
    assert roles(nlp(sliced(4, 10))) == [gave]


def test_joined_documents_keep_their_frames(nlp):
    # Sentences of one length, so that each slice's neighbour lands exactly on the other.
    first, second = nlp("Ada left. Bob sang. "), nlp("Eve fell. Max swam. ")
    parts = [first[:3].as_doc(copy_user_data=True), second[3:].as_doc(copy_user_data=True)]
    assert roles(Doc.from_docs(parts)) == [roles(first)[0], roles(second)[1]]
    assert roles(Doc.from_docs([first, second])) == roles(first) + roles(second)


def test_results_go_to_json_and_back(nlp):
    doc = nlp("Zoë 🚲 left. They called the match off.")
    data = json.loads(json.dumps(doc.to_json(underscore=["frames", "statements"])))
    frame = next(one for one in data["_"]["frames"] if one["predicate"]["text"] == "called")
    assert frame["predicate"]["particles"] == [doc.text.index("off")]
    spans = [(part["role"], doc.text[part["start"] : part["end"]]) for part in frame["arguments"]]
    assert spans == [("ARG0", "They"), ("ARG1", "the match")]
    copy = Doc(nlp.vocab).from_json(data)
    assert roles(copy) == roles(doc) and copy._.statements == doc._.statements
    called = next(one for one in copy._.frames if one.predicate.text == "called")
    assert [part.function for part in called.arguments] == ["agent", "patient"]


def test_documents_of_the_first_release_still_open(nlp):
    doc = nlp.make_doc("Then Ada left.")
    predicate = {"text": "left", "start": 9, "end": 13, "lemma": "leave", "roleset": "leave.11"}
    predicate |= {"kind": "verb", "confidence": 1.0, "particles": []}
    argument = {"role": "ARG0", "text": "Ada", "start": 5, "end": 8, "head": 5, "confidence": 1.0}
    doc.user_data["rolecall"] = [{"predicate": predicate, "arguments": [argument]}]
    assert roles(doc) == [("leave.11", [("ARG0", "Ada")])]
    assert doc[1:].as_doc(copy_user_data=True)._.frames is None


def test_statements_equal_the_records(nlp, labeler):
    text = "Prices rose.\n\nThe mayor said that Ada and Bob did not sell the farm."
    doc = nlp(text)
    assert [row | {"id": 1} for row in doc._.statements] == labeler(text).statements
    assert doc._.statements[-1].negated and nlp.make_doc(text)._.statements is None
    table = rolecall.statements([nlp(""), doc], aliases={"bob": "robert"})
    assert (set(table.id), table.agent_key.iloc[-1]) == ({2}, "robert")


def test_another_components_clusters_resolve_pronouns(nlp):
    Doc.set_extension("coref_clusters", default=None)
    try:
        doc = nlp("Ada arrived. She sold the farm.")
        doc._.coref_clusters = [[(0, 3), (13, 16)]]
        assert doc._.statements[-1].agent_key == "ada"
    finally:
        Doc.remove_extension("coref_clusters")


def test_a_saved_pipeline_keeps_its_options(tmp_path, frame_files):
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall", config={"predicates": "content", "frames": str(frame_files)})
    nlp.to_disk(tmp_path / "pipeline")
    for copy in spacy.load(tmp_path / "pipeline"), pickle.loads(pickle.dumps(nlp)):
        (frame,) = copy("Ada has given Bob a book.")._.frames
        assert frame.predicate.description == "hand over"


def test_wrong_options_raise_at_once():
    with pytest.raises(rolecall.OptionsError):
        spacy.blank("en").add_pipe("rolecall", config={"min_confidence": 2.0})
