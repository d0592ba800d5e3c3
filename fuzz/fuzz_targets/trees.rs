//! A tree that is read has heads, and survives being written.
#![no_main]

use rolecall_corpus::Format;
use rolecall_corpus::heads::content_heads;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for sentence in Format::Ptb.read(bytes).flatten() {
        if let Some(governors) = content_heads(&sentence) {
            assert_eq!(governors.len(), sentence.words.len());
        }
        let mut written = Vec::new();
        Format::Ptb
            .write(&mut written, std::slice::from_ref(&sentence))
            .unwrap();
        let again = Format::Ptb.read(&written[..]).next().unwrap().unwrap();
        // The writer respells spaces and brackets inside a word, so only the count must hold.
        assert_eq!(again.words.len(), sentence.words.len());
    }
});
