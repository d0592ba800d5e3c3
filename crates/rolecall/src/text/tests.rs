use proptest::prelude::*;

use super::normalize::{is_invisible, plain_character};
use super::*;

/// Tokens joined by spaces, and sentences by ` | `.
fn shown(text: &str, split: Split) -> String {
    let Segments {
        tokens,
        sentence_ends,
    } = segment(text, split, &Abbreviations::default(), usize::MAX).unwrap();
    let mut words = Vec::new();
    for (index, token) in tokens.into_iter().enumerate() {
        words.extend(sentence_ends.contains(&index).then_some("|"));
        words.push(&text[token]);
    }
    words.join(" ")
}

fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(shown(text, Split::Prose), *expected, "{text:?}");
    }
}

#[test]
fn words_split_as_in_the_treebank() {
    check(&[
        ("I can't, won’t and cannot", "I ca n't , wo n’t and can not"),
        (
            "you shouldn't've, dont, gonna",
            "you should n't 've , do nt , gon na",
        ),
        (
            "O'Neil's dogs' 'toys' of the '90s",
            "O'Neil 's dogs ' ' toys ' of the '90s",
        ),
        (
            "a well-known co-author's e-mail",
            "a well - known co-author 's e-mail",
        ),
        (
            "$3.50, 1,200 or 15% at 5:30pm",
            "$ 3.50 , 1,200 or 15 % at 5:30 pm",
        ),
        (
            "the 1990s, 21st, 10-12, 1/2/2020",
            "the 1990s , 21st , 10 - 12 , 1/2/2020",
        ),
        ("AT&T and/or 713-555-0142", "AT&T and / or 713-555-0142"),
        ("wait—“no”--really", "wait — “ no ” -- really"),
        ("-LRB- it 's -RRB-", "-LRB- it 's -RRB-"),
        ("DON'T PANIC", "DO N'T PANIC"),
    ]);
}

#[test]
fn addresses_and_pictures_stay_whole() {
    check(&[
        (
            "(see https://a.org/b_(c)?d=1).",
            "( see https://a.org/b_(c)?d=1 ) .",
        ),
        (
            "<jo.b-c@mail.example>, www.a.org, node.js",
            "< jo.b-c@mail.example > , www.a.org , node.js",
        ),
        ("@ada #rust :-) <3", "@ada #rust :-) <3"),
        ("a👩‍👩‍👧b👍🏽🇫🇷", "a 👩‍👩‍👧 b 👍🏽 🇫🇷"),
        ("Zoe\u{308}'s cafe\u{301}.", "Zoe\u{308} 's cafe\u{301} ."),
    ]);
}

#[test]
fn invisible_characters_make_no_tokens() {
    check(&[
        ("\u{feff}a\u{a0}b\u{0}c \u{200b} d\u{200b}", "a b c d"),
        ("hy\u{ad}phen wo\u{200b}rd", "hy\u{ad}phen wo\u{200b}rd"),
        (" \t\u{200c}\n", ""),
        ("\x1b[1;32mok\x1b[0m [0m", "ok [ 0 m"),
    ]);
}

#[test]
fn abbreviations_end_a_sentence_only_before_another() {
    check(&[
        (
            "Dr. Li left at 5 p.m. on Jan. 3. She ran.",
            "Dr. Li left at 5 p.m. on Jan. 3 . | She ran .",
        ),
        (
            "J. K. Rowling toured the U.S. Then she wrote.",
            "J. K. Rowling toured the U.S . | Then she wrote .",
        ),
        (
            "The U.S. Army, e.g. No. 5, said no. Ok.",
            "The U.S. Army , e.g. No. 5 , said no . | Ok .",
        ),
        (
            "MR. SMITH WINS. CROWD CHEERS",
            "MR. SMITH WINS . | CROWD CHEERS",
        ),
        (
            "So do I. It is plan b. see?",
            "So do I . | It is plan b . | see ?",
        ),
    ]);
}

#[test]
fn sentences_end_where_people_end_them() {
    check(&[
        ("i left. she stayed!! ok", "i left . | she stayed !! | ok"),
        (
            "He left.Then we ate.then slept",
            "He left . | Then we ate.then slept",
        ),
        (
            "\"Stop!\" she said. \"Now.\" He did.",
            "\" Stop ! \" she said . | \" Now . \" | He did .",
        ),
        (
            "Well... maybe. Great! :) Thanks",
            "Well ... maybe . | Great ! :) | Thanks",
        ),
        ("A title\r\n\r\nits body", "A title | its body"),
        (
            "Steps:\n1. Mix it\n2. Bake it\n- cool it",
            "Steps : | 1 . Mix it | 2 . Bake it | - cool it",
        ),
        (
            "Rates rise\nThe bank said so in\nThe Times",
            "Rates rise | The bank said so in The Times",
        ),
        (
            "On 01/26/2001 11:36 AM Jo wrote",
            "On 01/26/2001 11:36 AM Jo wrote",
        ),
    ]);
    assert_eq!(
        shown("He read\nThe Times", Split::Wrapped),
        "He read The Times"
    );
    assert_eq!(shown("Go. Now.\n\nGo.", Split::Never), "Go . Now . Go .");
}

#[test]
fn other_scripts_are_noticed() {
    assert!(is_other_script("Она ушла.") && is_other_script("你好"));
    assert!(!is_other_script("Zoë met Nguyễn in 北京 🚲") && !is_other_script("π"));
}

/// Each would take hours if a rule looked arbitrarily far ahead.
#[test]
fn long_repeats_are_linear() {
    for unit in [
        "a.", "a-", "a+", "co-", "1-", ")", "'", ". ", "www.", "a@", "🇫", "\u{301}", ":) ", "\n- ",
    ] {
        let text = unit.repeat(100_000);
        assert!(segment(&text, Split::Prose, &Abbreviations::default(), usize::MAX).is_some());
    }
    assert!(
        segment(
            &",;".repeat(100),
            Split::Prose,
            &Abbreviations::default(),
            199
        )
        .is_none()
    );
}

proptest! {
    #![proptest_config(crate::labeler::fake::seeded())]

    #[test]
    fn tokens_cover_all_that_is_visible(
        text in "(\\PC|[ \n\r\t\u{0}\u{200b}\u{301}.!?'’\"()@#:/,&*$-]|[aAI19s]|n't|www\\.|http://|Dr|co){0,40}",
    ) {
        let Segments { tokens, sentence_ends } = segment(&text, Split::Prose, &Abbreviations::default(), usize::MAX).unwrap();
        let is_blank = |gap: &str| gap.chars().all(|c| c.is_whitespace() || is_invisible(plain_character(c)));
        let mut end = 0;
        for token in &tokens {
            prop_assert!(is_blank(&text[end..token.start]) && !is_blank(&text[token.clone()]));
            end = token.end;
        }
        prop_assert!(is_blank(&text[end..]));
        prop_assert!(std::iter::once(&0).chain(&sentence_ends).is_sorted_by(|a, b| a < b));
        prop_assert_eq!(sentence_ends.last().copied().unwrap_or(0), tokens.len());
    }
}
