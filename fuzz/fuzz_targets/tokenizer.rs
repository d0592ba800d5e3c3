//! Any text is labelled, and its tokens slice it in order.
#![no_main]

use std::sync::LazyLock;

use rolecall::Labeler;

static LABELER: LazyLock<Labeler> = LazyLock::new(|| {
    let model = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../crates/rolecall/tests/fixtures/format-1/lexical.rolecall"
    );
    Labeler::builder().model(model).threads(1).build().unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let document = LABELER.label(&text).unwrap();
    let characters: Vec<char> = text.chars().collect();
    let mut end = 0;
    for token in document
        .sentences()
        .iter()
        .flat_map(|sentence| sentence.tokens())
    {
        assert!(token.bytes().start >= end && !token.text().is_empty());
        assert_eq!(token.text(), &text[token.bytes()]);
        assert_eq!(token.text(), String::from_iter(&characters[token.chars()]));
        end = token.bytes().end;
    }
});
