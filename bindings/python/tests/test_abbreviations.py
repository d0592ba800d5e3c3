import pickle

import pytest
import spacy

import rolecall


def test_abbreviations_are_a_list_or_a_file(labeler, tmp_path):
    text = "We met the alderm. Smith agreed."
    path = tmp_path / "abbreviations.txt"
    path.write_bytes(b"\xef\xbb\xbfalderm.\r\n\r\n")
    loaded = pickle.loads(pickle.dumps(rolecall.load(abbreviations=path, threads=1)))
    records = [
        labeler(text),
        labeler(text, abbreviations={"alderm."}),
        *labeler.pipe([text], abbreviations=str(path)),
        loaded(text, abbreviations=["other"]),
    ]
    assert [len(record.sentences) for record in records] == [2, 1, 1, 1]
    nlp = spacy.blank("en")
    nlp.add_pipe("rolecall", config={"abbreviations": ["alderm."], "threads": 1})
    assert {row.text for row in nlp(text)._.statements} == {text}
    with pytest.raises(FileNotFoundError, match="alderm"):
        labeler(text, abbreviations="alderm.")
    with pytest.raises(TypeError, match="string, not int"):
        rolecall.load(abbreviations=[7])
