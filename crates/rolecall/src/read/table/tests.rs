use serde_json::json;

use super::*;
use crate::input::json::JsonKeys;
use crate::read::tests::{read, read_with, refused, texts};
use crate::table::{Kind, Table, TableFormat};

#[test]
fn a_cell_that_says_text_does_not_make_its_row_the_header() {
    for (table, columns) in [
        (
            "ticket,channel,body\n7,email,It jammed.\n8,text,Mia left.\n",
            r#""ticket", "channel", "body""#,
        ),
        (
            "who;how;body\nAl;Text;hi\nBo;mail;bye\n",
            r#""who", "how", "body""#,
        ),
        (
            "Tickets, 2024\n\n,unit,body\n0,word,a\n\n1,sentence,b\n",
            r#""", "unit", "body""#,
        ),
        (
            "n,kinds,body\n1,voice|text,Hello\n",
            r#""n", "kinds", "body""#,
        ),
        ("7,email,It jammed.\n8,text,Mia left.\n", r#""7", "email""#),
        ("body\nIt jammed.\ntext\nMia left.\n", r#""body""#),
        ("word\nsong\nbook\ntext\nfilm\n", r#""word""#),
    ] {
        let message = refused("a.csv", table);
        assert!(
            message.contains(columns) && message.contains("--field"),
            "{message}"
        );
    }
}

#[test]
fn titles_of_every_kind_are_passed() {
    for titles in [
        "Reviews\n",
        "Reviews, 2024\n",
        "Reviews,,\n,,\n",
        "Exported by:,Ada\n",
        "Exported,2024-01-31\n",
        "# reviews,final\n",
        "Source,the shop\nRows,1\n\n",
    ] {
        assert_eq!(
            texts(&read("a.csv", format!("{titles}text,stars\nFine.,5\n"))),
            ["Fine."]
        );
    }
    assert_eq!(texts(&read("a.csv", "Reviews\ntext\nFine.\n")), ["Fine."]);
    assert_eq!(
        texts(&read(
            "a.csv",
            "Review,,Author\ntext,stars,name\nFine.,5,Al\n"
        )),
        ["Fine."]
    );
    assert_eq!(
        texts(&read("a.tsv", "```\ntext\tstars\nFine.\t5\n```\n")),
        ["Fine."]
    );
    let doubtful = "Source,the shop\ntext,stars\nFine.,5\n";
    assert!(refused("a.csv", doubtful).contains("line 2 was taken for data"));
    let keys = JsonKeys {
        text: Some("text".into()),
        id: None,
    };
    let options = ReadOptions {
        keys,
        ..ReadOptions::default()
    };
    let named = read_with("a.csv", doubtful, &options);
    assert_eq!(texts(&named.unwrap()), ["Fine."]);
}

#[test]
fn quotes_that_pair_up_across_rows_get_a_warning_and_a_flag() {
    let options = ReadOptions {
        no_quotes: true,
        ..ReadOptions::default()
    };
    for (table, rows) in [
        ("text\tnote\nWe paid.\t\"\nThey left.\t\"\n", 2),
        ("text,note\nWe paid.,\"\nThey left.,\"\n", 2),
        ("id\ttext\n1\t\"We paid.\n2\tThey left.\n3\tIt is 5\"\n", 3),
    ] {
        let warning = &read("a.tsv", table)[0]["warnings"][0];
        assert!(
            warning["message"].as_str().unwrap().contains("--no-quotes"),
            "{table}"
        );
        assert_eq!(read_with("a.tsv", table, &options).unwrap().len(), rows);
    }
    for table in [
        "id\ttext\n1\t\"We paid.\nThey left.\"\n",
        "id,text\n1,\"Hi\nBo, go\"\n",
    ] {
        assert_eq!(read("a.tsv", table)[0].get("warnings"), None);
    }
}

#[test]
fn repeated_column_names_are_numbered() {
    let records = read("a.csv", "text,note,note,note_2\nHi,a,b,c\n");
    assert_eq!(
        records[0]["meta"],
        json!({"note": "a", "note_2": "b", "note_2_2": "c"})
    );
}

fn open(bytes: &[u8], wanted: &[&str]) -> TableRows {
    let (path, options) = (Path::new("table"), ReadOptions::default());
    let contents = Contents::open(
        Box::new(io::Cursor::new(bytes.to_vec())),
        path,
        false,
        &options,
    );
    TableRows::open(contents.unwrap(), path, wanted, &options).unwrap()
}

#[test]
fn what_a_table_writes_is_read_back_in_every_format() {
    let columns = [
        ("verb", Kind::Text),
        ("negated", Kind::Boolean),
        ("n", Kind::Float),
    ];
    let rows = [
        [Cell::from("=a,\t\"b\"\nc"), true.into(), (-0.5).into()],
        [Cell::from("'tis"), false.into(), Cell::Null],
    ];
    let parquet = cfg!(feature = "parquet").then_some(TableFormat::Parquet);
    for format in [TableFormat::Csv, TableFormat::Tsv, TableFormat::Jsonl]
        .into_iter()
        .chain(parquet)
    {
        let columns = Vec::from(columns.clone().map(|(name, kind)| Column::new(name, kind)));
        let bytes = Table { format, columns }.write_all(rows.clone()).unwrap();
        let values = |row: &[Cell]| {
            (
                row[0].text().into_owned(),
                row[1].boolean(),
                row[2].number(),
            )
        };
        let back = open(&bytes, &["verb"]).map(|row| values(&row.unwrap().cells));
        assert_eq!(
            Vec::from_iter(back),
            rows.each_ref().map(|row| values(row)),
            "{format:?}"
        );

        let mut table = open(&bytes, &["verb"]);
        table.select(&[table.column("N").unwrap()]);
        assert_eq!(table.next().unwrap().unwrap().cells[2].number(), Some(-0.5));
    }
    let ragged = open(b"verb,n\ngo,1,2\n", &["verb"]).next().unwrap();
    assert!(
        ragged
            .unwrap_err()
            .to_string()
            .starts_with("table, line 2: ")
    );
    assert_eq!(
        open(b"Title\na,b\n1,2\n", &["verb"]).listing(),
        r#"the columns are "a", "b""#
    );
}

#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn fixture(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tables");
    std::fs::read(folder.join(name)).unwrap()
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_from_pyarrow_keeps_its_values_and_types() {
    let file = fixture("types.parquet");
    let records = read("a", file.clone());
    assert_eq!(
        texts(&records),
        ["Zoë paid.", "Prices rose.", "missing_text"]
    );
    let meta = json!({
        "year": 1969, "small": 255, "huge": u64::MAX, "share": 0.1, "single": 0.1, "price": 12.5,
        "open": true, "day": "1969-07-20", "clock": "12:30:01.500",
        "moment": "1969-07-20T12:30:01.500", "instant": "1969-07-20T12:30:01.500Z", "party": "a",
        "tags": ["x", null], "author": {"name": "Ada", "age": 36},
    });
    assert_eq!((&records[0]["id"], &records[0]["meta"]), (&json!(7), &meta));

    // Of a struct only the JSON is kept, so that last column is left out.
    let whole = |file: &[u8]| {
        let table = open(file, &[]);
        let columns = table.columns()[..15].to_vec();
        (
            columns,
            Vec::from_iter(table.map(|row| row.unwrap().cells[..15].to_vec())),
        )
    };
    let (columns, rows) = whole(&file);
    let table = Table {
        format: TableFormat::Parquet,
        columns: columns.clone(),
    };
    assert_eq!(
        whole(&table.write_all(rows.clone()).unwrap()),
        (columns, rows)
    );
    assert!(refused("a", &file[..900]).contains("Parquet"));
}

#[cfg(feature = "xlsx")]
#[test]
fn a_workbook_gives_the_sheet_that_has_texts_or_is_named() {
    let file = fixture("sheets.xlsx");
    let records = read("a.xlsx", file.clone());
    assert_eq!(texts(&records), ["Zoë paid.", "Prices\nrose.", ""]);
    let meta = json!({
        "year": 1969, "share": 1, "day": "1969-07-20", "moment": "1969-07-20T12:30:01.500",
        "clock": "09:05:00", "open": true, "mixed": 1,
    });
    assert_eq!((&records[0]["id"], &records[0]["meta"]), (&json!(7), &meta));
    let table = open(&file, &["text"]);
    let kind = |name| table.columns()[table.column(name).unwrap()].kind.clone();
    let moment = Kind::Timestamp {
        digits: 3,
        utc: false,
    };
    assert_eq!(
        ["year", "share", "day", "moment", "mixed"].map(kind),
        [Kind::Integer, Kind::Float, Kind::Date, moment, Kind::Text]
    );

    let sheet = |name: &str| {
        let options = ReadOptions {
            sheet: Some(name.into()),
            ..ReadOptions::default()
        };
        read_with("a.xlsx", file.clone(), &options).map_err(|error| error.to_string())
    };
    for name in ["letters", "3"] {
        assert_eq!(texts(&sheet(name).unwrap()), ["Lou ate."]);
    }
    assert!(sheet("Notes").unwrap_err().contains("--field"));
    assert!(
        sheet("4")
            .unwrap_err()
            .contains(r#""Notes", "Speeches", "Letters""#)
    );
}
