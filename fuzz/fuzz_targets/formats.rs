//! No reader panics, nor does any writer or the scorer on what a reader accepts. The first
//! byte picks the format.
#![no_main]

use std::io::Cursor;
use std::path::Path;

use rolecall::internal::{InputFormat, ReadOptions, read_inputs};
use rolecall_corpus::Format;

const PLAIN: [InputFormat; 5] = [
    InputFormat::Text,
    InputFormat::Lines,
    InputFormat::Tokens,
    InputFormat::Jsonl,
    InputFormat::Csv,
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let mut formats = Format::ALL
        .map(InputFormat::Corpus)
        .into_iter()
        .chain(PLAIN);
    // Beyond the list, the format is guessed.
    let format = formats.nth(usize::from(choice) % 12);
    let options = ReadOptions {
        format,
        gold_predicates: true,
        ..ReadOptions::default()
    };
    if let Ok(opened) = read_inputs(
        Cursor::new(bytes.to_vec()),
        Path::new("input"),
        false,
        &options,
    ) {
        opened.inputs.map_while(Result::ok).for_each(drop);
    }
    if let Some(InputFormat::Corpus(format)) = format {
        let sentences: Vec<_> = format.read(bytes).flatten().collect();
        for other in Format::ALL {
            let _ = other.write(&mut Vec::new(), &sentences);
        }
        let scores = rolecall_corpus::score::score(&sentences, &sentences).unwrap();
        assert_eq!(scores.overall.missed + scores.overall.excess, 0);
    }
});
