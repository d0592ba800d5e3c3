//! What the model sees.

use super::*;

#[test]
fn words_broken_by_a_line_are_joined() {
    check(&[
        (
            "an-\nnounced de- \r\n  stroyed with-\ndrew",
            "announced destroyed withdrew",
        ),
        (
            "phos-\nphorylated Wash-\nington AP-\nPROVED",
            "phosphorylated Washington APPROVED",
        ),
        (
            "re-\nsigned out-\nsmarted man-\naged",
            "resigned outsmarted managed",
        ),
        ("hy\u{ad}\nphen con-\n\n\u{c}firmed", "hyphen confirmed"),
        ("it was inves- tigated", "it was investigated"),
        (
            "well-\nknown long-\nterm anti-\nAmerican",
            "well - known long - term anti-American",
        ),
        (
            "pre-\nand post-war, short- term",
            "pre - and post-war , short - term",
        ),
        ("pages 10-\n12 and -\nso", "pages 10 - 12 and - so"),
    ]);
}

#[test]
fn html_is_hidden_or_decoded() {
    check(&[
        ("<p>We <B>won</B></p><p>they lost</p>", "We won | they lost"),
        (
            "a <a href=\"/x?a>b\" class=c>link</a>'s end",
            "a link 's end",
        ),
        ("<b>W</b>ord<br>more<br/><br />next", "Word more | next"),
        (
            "x<!-- a > b -->y <script>go()</script> z<img src=a>w",
            "xy z w",
        ),
        ("<note>kept</note><to>too</to>", "kept too"),
        (
            "didn&#39;t won&#x2019;t caf&eacute; AT&amp;T",
            "did n't wo n’t café AT&T",
        ),
        (
            "a&nbsp;b &amp;quot;c&amp;quot; &lt;b&gt;",
            "a b \" c \" < b >",
        ),
        (
            "9 m<sup>2</sup> of cedar<sup>3,4</sup> <sup>[5]</sup>",
            "9 m² of cedar",
        ),
    ]);
}

#[test]
fn markdown_is_hidden() {
    check(&[
        ("**a** *b c* __d__ _e_ `f` ~~g~~ ***h***", "a b c d e f g h"),
        ("**a _b_ c**, **Note:**this", "a b c , Note : this"),
        ("[a *b*](https://x.org/c_(d) \"e f\") ![g](h.png)", "a b g"),
        (
            "## Title\nbody\n> > quoted\n> text",
            "Title | body quoted text",
        ),
        (
            "Title\n=====\nbody\n```sh\nls\n```\nend",
            "Title | body | ls | end",
        ),
        ("| a | b |\n|---|---|\n| c | d |", "a | b | c | d"),
    ]);
}

#[test]
fn citation_marks_are_hidden() {
    check(&[
        (
            "a school[2] in Rome,[3][4] as said [5, 7–9].",
            "a school in Rome , as said .",
        ),
        (
            "a king[who?] of Kent[a] won[citation needed] it",
            "a king of Kent won it",
        ),
        (
            "memory¹² and sleep,3,4 but meals* too",
            "memory and sleep , but meals too",
        ),
        ("It cuts cholesterol.12", "It cuts cholesterol ."),
    ]);
}

#[test]
fn marks_that_mean_something_stay() {
    check(&[
        (
            "a < b and c > d, a<b>c, x <y and z> 1",
            "a < b and c > d , a < b > c , x < y and z > 1",
        ),
        (
            "List<String> <name> R&D &c; a & b",
            "List < String > < name > R&D & c ; a & b",
        ),
        (
            "5 * 3 * 2, 5*3*2, *.txt and *.*",
            "5 * 3 * 2 , 5 * 3 * 2 , * . txt and * . *",
        ),
        ("snake_case_name _a b *c", "snake_case_name _ a b * c"),
        ("> 5 mg, # of cases", "> 5 mg , # of cases"),
        (
            "x[1] in [3] or [0, 1], he walk[ed] [sic]",
            "x [ 1 ] in [ 3 ] or [ 0 , 1 ] , he walk [ ed ] [ sic ]",
        ),
        (
            "9 m² and 10³, apples,3 pears",
            "9 m² and 10³ , apples , 3 pears",
        ),
    ]);
}

#[test]
fn a_stored_token_is_read_as_it_was() {
    for (written, read) in [
        ("an-\nnounced", Some("announced")),
        ("man- aged", Some("managed")),
        ("n&#39;t", Some("n't")),
        ("W</b>ord", Some("Word")),
        ("New York", None),
        ("<", None),
        ("<b>", None),
    ] {
        assert_eq!(spelling(written).as_deref(), read);
    }
}
