use super::*;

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
fn an_abbreviation_keeps_its_period_unless_the_sentence_needs_it() {
    check(&[
        (
            "Dr. Li has a B.Sc. from the 80's",
            "Dr. Li has a B.Sc. from the 80's",
        ),
        (
            "J. K. Ray toured the U.S. Then she wrote.",
            "J. K. Ray toured the U.S . | Then she wrote .",
        ),
        ("1. Mix it\n2. Bake it", "1 . Mix it | 2 . Bake it"),
    ]);
}

#[test]
fn other_scripts_are_noticed() {
    assert!(is_other_script("Она ушла.") && is_other_script("你好"));
    assert!(!is_other_script("Zoë met Nguyễn in 北京 🚲") && !is_other_script("π"));
}
