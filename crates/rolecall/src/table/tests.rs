use super::*;

fn table(format: TableFormat, names: &[&str]) -> Table {
    let columns = names.iter().map(|name| Column::new(*name, Kind::Text));
    let columns = columns.collect();
    Table { format, columns }
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers() {
    let row = [
        Cell::from("=1+1"),
        Cell::from("-5"),
        Cell::json("\"-5\""),
        Cell::json("\"-A1\""),
        Cell::Integer(-5),
        Cell::json("1.50"),
        Cell::from("a\t\"b\""),
        Cell::Null,
    ];
    let written = |format| {
        let table = table(format, &["@a", "b", "c", "d", "e", "f", "g", "h"]);
        String::from_utf8(table.write_all([row.clone()]).unwrap()).unwrap()
    };
    let csv = "'@a,b,c,d,e,f,g,h\n'=1+1,'-5,-5,'-A1,-5,1.50,\"a\t\"\"b\"\"\",\n";
    assert_eq!(written(TableFormat::Csv), csv);
    assert_eq!(written(TableFormat::Tsv), csv.replace(',', "\t"));
    let json =
        r#"{"@a":"=1+1","b":"-5","c":"-5","d":"-A1","e":-5,"f":1.50,"g":"a\t\"b\"","h":null}"#;
    assert_eq!(written(TableFormat::Jsonl).trim_end(), json);
}

#[test]
fn a_survey_finds_the_narrowest_kind_for_each_key() {
    let mut survey = Survey::default();
    survey.note(
        "1",
        Some(r#"{"n": 1, "x": 1, "mixed": true, "late": null}"#),
    );
    survey.note(
        "2",
        Some(r#"{"x": 0.5, "mixed": 2, "late": [1], "long": 12345678901234567890}"#),
    );
    let kinds = survey
        .carried()
        .columns
        .iter()
        .map(|it| (&*it.name, it.kind.clone()));
    let expected = [
        ("n", Kind::Integer),
        ("x", Kind::Float),
        ("mixed", Kind::Text),
        ("late", Kind::Json),
        ("long", Kind::Text),
    ];
    assert_eq!(Vec::from_iter(kinds), expected);
    let misfit = |meta, typed| survey.misfit("3", Some(meta), typed);
    assert_eq!(misfit(r#"{"x": 2, "mixed": "a", "new": null}"#, true), None);
    assert_eq!(misfit(r#"{"n": "a"}"#, false), None);
    assert_eq!(misfit(r#"{"n": "a"}"#, true).unwrap(), "n");
    assert_eq!(misfit(r#"{"new": 1}"#, false).unwrap(), "new");
}

#[test]
fn a_carried_column_never_takes_another_ones_name() {
    let carried = Carried {
        id: Kind::Text,
        columns: table(TableFormat::Csv, &["Time", "verb", "meta_verb", "year"]).columns,
    };
    let columns = carried.columns_after(&table(TableFormat::Csv, &["verb", "time"]).columns);
    assert_eq!(
        Vec::from_iter(columns.iter().map(|column| &column.name)),
        [
            "verb",
            "time",
            "meta_Time",
            "meta_meta_verb",
            "meta_verb",
            "year"
        ]
    );
    let cells = carried.cells(Some(r#"{"year": 1999, "verb": null}"#));
    assert_eq!(
        cells,
        [Cell::Null, Cell::Null, Cell::Null, Cell::json("1999")]
    );
}
