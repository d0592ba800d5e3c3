import itertools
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
