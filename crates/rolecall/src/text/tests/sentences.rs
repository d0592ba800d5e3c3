use super::*;

fn sentences<'a>(text: &'a str, split: Split, own: &[&str]) -> Vec<&'a str> {
    let segments = segment(text, split, &own.iter().collect(), usize::MAX).unwrap();
    Vec::from_iter(segments.extents.into_iter().map(|extent| &text[extent]))
}

#[test]
fn sentences_end_where_people_end_them() {
    let lines = include_str!("sentences.txt").lines();
    let cases = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    let mut wrong = Vec::new();
    for case in cases {
        for line_end in ["\n", "\r\n"] {
            let marked = case.replace("\\n", line_end).replace("\\f", "\u{c}");
            let text = marked.replace('¦', "");
            let found = sentences(&text, Split::Prose, &[]);
            if found != Vec::from_iter(marked.split('¦').map(str::trim)) {
                wrong.push(found.join("¦"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_text_may_be_taken_as_one_sentence() {
    let text = "**Go.** Now.\n\nGo.[1]";
    assert_eq!(sentences(text, Split::Never, &[]), [text]);
}

#[test]
fn the_users_abbreviations_end_nothing_before_a_name() {
    for (text, entry) in [
        ("We thanked Guru. Anand smiled.", "Guru."),
        ("We thanked GURU. Anand smiled.", "guru"),
        ("It is in the Port. Rules apply.", "Port. Rules"),
        ("We met Dipl.-Kaufmann. Weber there.", "Dipl.-Kaufmann."),
        ("We saw Zap! Comics there.", "Zap!"),
    ] {
        assert_eq!(sentences(text, Split::Prose, &[]).len(), 2, "{text}");
        assert_eq!(sentences(text, Split::Prose, &[entry]), [text]);
    }
    let text = "We thanked the guru. She smiled.";
    assert_eq!(sentences(text, Split::Prose, &["guru."]).len(), 2);
}

#[test]
fn starts_count_code_points() {
    let starts = sentence_starts("Zoë left. *Léa* came.", &Abbreviations::default());
    assert_eq!(starts, [0, 10]);
}
