use serde_json::{Value, json};

use super::comparison::Comparison;
use super::ranking::List;
use super::*;
use crate::read::ReadOptions;
use crate::table::Cell;

const TABLE: &str = "\
id,agent_key,verb,patient_key,recipient_key,negated,status,confidence,text,date
1,congress,raise,taxes,,false,asserted,0.6,Congress raised taxes.,2019-03-01
2,congress,raise,taxes,,false,conditional,0.9,If Congress raises taxes we leave.,2019-07-01
3,congress,raise,taxes,,true,asserted,0.8,Congress refused to raise taxes.,2020-01-05
4,city,give,land,congress,false,reported,0.4,They say the city gave Congress land.,2020-02-02
5,,rise,prices,,false,asserted,0.9,Prices rose.,2020-02-03
6,,,,,,,,,2020-02-03
";

fn read(table: &str, options: Value) -> crate::Result<Summary> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.csv");
    std::fs::write(&path, table).unwrap();
    let mut counter = Counter::new(serde_json::from_value(options).unwrap())?;
    counter.read(&path, &ReadOptions::default())?;
    Ok(counter.finish())
}

fn edges(table: &str, options: Value) -> String {
    read(table, options).unwrap().render(SummaryFormat::Csv)
}

/// A summary by `group` of rows of an agent, a verb, a patient and a group.
fn of_rows(rows: impl IntoIterator<Item = [String; 4]>) -> Summary {
    let options = serde_json::from_value(json!({"by": "group"})).unwrap();
    let mut counter = Counter::new(options).unwrap();
    let names = [
        "agent_key",
        "verb",
        "patient_key",
        "group",
        "id",
        "text",
        "negated",
    ];
    counter.columns(&names.map(String::from)).unwrap();
    for row in rows {
        let cells = row
            .iter()
            .chain([&row[0], &row[0]])
            .map(|cell| Cell::from(&**cell));
        counter.add(&Vec::from_iter(cells)).unwrap();
    }
    counter.finish()
}

fn titles(summary: &Summary) -> Vec<String> {
    Vec::from_iter(
        Comparison::new(summary)
            .unwrap()
            .columns
            .into_iter()
            .map(|it| it.title),
    )
}

#[test]
fn a_negated_statement_is_an_edge_of_its_own() {
    assert_eq!(
        edges(TABLE, json!({})),
        "agent,verb,patient,negated,count,asserted,example_id,example\n\
         congress,raise,taxes,false,2,1,1,Congress raised taxes.\n\
         city,give,land,false,1,0,4,They say the city gave Congress land.\n\
         congress,raise,taxes,true,1,1,3,Congress refused to raise taxes.\n"
    );
}

#[test]
fn lists_keep_affirmed_beside_negated() {
    let summary = read(TABLE, json!({})).unwrap();
    let list = |list| {
        let line = |it: ranking::Item| {
            format!(
                "{} {}/{}",
                summary.label(it.subject),
                it.counts.affirmed,
                it.counts.negated
            )
        };
        Vec::from_iter(summary.top(list).into_iter().map(line))
    };
    assert_eq!(
        list(List::Statements),
        ["congress · raise · taxes 2/1", "city · give · land 1/0"]
    );
    assert_eq!(list(List::Agents), ["congress 2/1", "city 1/0"]);
    assert_eq!(
        list(List::Patients),
        ["taxes 2/1", "land 1/0", "prices 1/0"]
    );
    assert_eq!(list(List::Verbs), ["raise 2/1", "give 1/0", "rise 1/0"]);
    let ids = |negated| {
        Vec::from_iter(
            summary.top(List::Agents)[0]
                .examples(negated, 5)
                .iter()
                .map(|it| it.id.to_string()),
        )
    };
    assert_eq!(
        (ids(false).concat(), ids(true).concat()),
        ("12".into(), "3".into())
    );
    assert_eq!(
        summary.scope(),
        "5 statements, 1 of them negated. 1 record could not be read."
    );
    assert_eq!(
        read(TABLE, json!({"top": 1}))
            .unwrap()
            .top(List::Patients)
            .len(),
        1
    );
}

#[test]
fn filters_keep_what_they_name() {
    for (options, count) in [
        (json!({"about": "Congress"}), 4),
        (json!({"about": "prices"}), 1),
        (json!({"about": "nobody"}), 0),
        (json!({"status": ["asserted"]}), 3),
        (json!({"status": ["reported", "conditional"]}), 2),
        (json!({"min_confidence": 0.8}), 3),
    ] {
        let summary = read(TABLE, options.clone()).unwrap();
        assert_eq!(
            (summary.count(), summary.left_out),
            (count, 5 - count),
            "{options}"
        );
        assert!(
            summary
                .render(SummaryFormat::Html)
                .contains(&summary.scope())
        );
    }
}

#[test]
fn dates_are_compared_by_year_and_per_thousand() {
    let summary = read(TABLE, json!({"by": "Date"})).unwrap();
    let first = summary.render(SummaryFormat::Jsonl);
    let first: Value = serde_json::from_str(first.lines().next().unwrap()).unwrap();
    assert_eq!((&first["Date"], &first["count"]), (&json!(2019), &json!(2)));
    let report = summary.render(SummaryFormat::Pretty);
    let lines = Vec::from_iter(
        report
            .lines()
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" ")),
    );
    for line in [
        "2019 2020",
        "congress · raise · taxes 1000 0 (333)",
        "2019: 2 statements",
        "2 congress · raise · taxes",
    ] {
        assert!(lines.iter().any(|it| it == line), "{line} in {report}");
    }
}

#[test]
fn many_groups_are_merged_into_few_columns() {
    let row = |group: String| ["we".into(), "cut".into(), "taxes".into(), group];
    let years = of_rows(
        (1990..2015)
            .rev()
            .map(|year| row(format!("3/1/{year}")))
            .chain([row("".into())]),
    );
    let years = titles(&years);
    assert_eq!(
        [&years[0], &years[8], &years[9]],
        ["1990–1992", "2014", "(none)"]
    );
    let parties = of_rows(('a'..='t').chain(['t']).map(|party| row(party.into())));
    assert_eq!(titles(&parties).join(" "), "a b c d e f g h i j t 9 others");
}

#[test]
fn a_table_that_a_spreadsheet_saved_counts_the_same() {
    let saved = TABLE
        .replace(',', ";")
        .replace("false", "FALSE")
        .replace("true", "TRUE")
        .replace(";0.", ";0,");
    let saved = format!(
        "My statements\n\n{}\n;;;;;;;;;\n",
        saved.replace("agent_key", "Agent_Key")
    );
    let options = json!({"min_confidence": 0.5});
    assert_eq!(edges(&saved, options.clone()), edges(TABLE, options));
}

#[test]
fn mistakes_get_a_message_that_names_the_cause() {
    for (table, options, cause) in [
        (
            "id,text\n1,Hello\n",
            json!({}),
            r#"no column "verb"; the columns are "id", "text""#,
        ),
        (
            TABLE,
            json!({"by": "year"}),
            r#"no column is called "year"; the columns are "id", "agent_key""#,
        ),
        (
            &TABLE.replace("true", "maybe"),
            json!({}),
            r#"line 4: negated is "maybe""#,
        ),
        (
            &TABLE.replace("status", "state"),
            json!({"status": ["asserted"]}),
            r#"called "status""#,
        ),
        (TABLE, json!({"min_confidence": 80}), "from 0 to 1"),
    ] {
        let message = read(table, options).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn users_text_stays_text() {
    let text = "=1+1 <img src=x> \"&\u{1b}\u{ffff}";
    let summary = of_rows([[text; 4].map(String::from), [text; 4].map(String::from)]);
    for format in [SummaryFormat::Html, SummaryFormat::Graphml] {
        let markup = summary.render(format);
        assert!(markup.contains("&lt;img src=x&gt; &quot;&amp;"));
        assert!(!markup.contains("<img") && !markup.contains(['\u{1b}', '\u{ffff}']));
    }
    assert!(!summary.render(SummaryFormat::Pretty).contains('\u{1b}'));
    assert_eq!(
        summary.render(SummaryFormat::Csv).matches("'=1+1").count(),
        6
    );
}

#[test]
fn the_report_asks_for_nothing_outside() {
    let page = read(TABLE, json!({"by": "date"}))
        .unwrap()
        .render(SummaryFormat::Html);
    assert!(page.contains("<svg") && page.contains("not raise") && page.contains("Verbs by date"));
    for request in ["http", "<script", "src=", "url(", "@import"] {
        assert!(!page.contains(request), "{request}");
    }
}

#[test]
fn a_table_that_r_saved_counts_the_same() {
    let saved = TABLE.replace(",,", ",NA,").replace(",,", ",NA,");
    assert_eq!(edges(&saved, json!({})), edges(TABLE, json!({})));
}

#[test]
fn a_date_in_words_counts_as_its_year() {
    for date in [
        "4 March 2020",
        "Mar. 4th, 2020",
        "04-Mar-2020",
        "Wed Mar 04 20:19:24 +0000 2020",
    ] {
        assert_eq!(cells::group(date), "2020");
    }
    for other in ["March 2020", "Act 4 of 2020", "3/4/20"] {
        assert_eq!(cells::group(other), other);
    }
}

#[test]
fn a_group_does_not_replace_the_weight_of_an_edge() {
    let summary = read(&TABLE.replace("date", "weight"), json!({"by": "weight"})).unwrap();
    let graph = summary.render(SummaryFormat::Graphml);
    assert_eq!(graph.matches("attr.name=\"weight\"").count(), 1);
    assert!(graph.contains("attr.name=\"meta_weight\""));
}
