//! The OpenAPI document against what the Rust types serialise to.

use std::collections::BTreeSet;

use rolecall::Status;
use rolecall::internal::{ColumnKind, statement_columns};
use serde_json::{Value, json};

use super::routes::array;
use super::{Server, frame_files};

/// Checks values against the document's schemas, and notes which properties they had.
struct Checker<'a> {
    document: &'a Value,
    seen: BTreeSet<*const Value>,
}

impl Checker<'_> {
    fn conforms(&mut self, value: &Value, schema: &Value) -> bool {
        self.seen.insert(schema);
        if let Some(path) = schema["$ref"].as_str() {
            return self.conforms(value, self.document.pointer(&path[1..]).unwrap());
        }
        if let Some(choices) = schema["oneOf"].as_array() {
            return choices.iter().any(|one| self.conforms(value, one));
        }
        let allows = |name: &str| match &schema["type"] {
            Value::Array(names) => names.contains(&name.into()),
            one => one == name,
        };
        let is_listed = schema["enum"]
            .as_array()
            .is_none_or(|all| all.contains(value));
        match value {
            _ if schema["type"].is_null() => true,
            Value::Array(items) => {
                allows("array") && items.iter().all(|it| self.conforms(it, &schema["items"]))
            }
            Value::Object(fields) => {
                let mut required = schema["required"].as_array().into_iter().flatten();
                let is_open =
                    schema["properties"].is_null() || schema["additionalProperties"] == true;
                let is_known = |(key, value): (&String, _)| match schema["properties"].get(key) {
                    Some(property) => self.conforms(value, property),
                    None => is_open,
                };
                allows("object")
                    && required.all(|key| fields.contains_key(key.as_str().unwrap()))
                    && fields.iter().all(is_known)
            }
            Value::Number(number) => allows("number") || (allows("integer") && number.is_u64()),
            Value::String(_) => allows("string") && is_listed,
            Value::Bool(_) => allows("boolean"),
            Value::Null => allows("null"),
        }
    }

    fn check(&mut self, response: super::Response, operation: &Value) {
        let content_type = response.header("content-type").split(';').next().unwrap();
        let schema = &operation["responses"]["200"]["content"][content_type]["schema"];
        assert!(response.status == 200 && schema.is_object(), "{response:?}");
        if content_type == "application/json" {
            assert!(self.conforms(&response.ok(), schema), "{response:?}");
        }
    }

    /// The properties in a schema, at any depth, that no value had.
    fn unseen(&self, schema: &Value) -> Vec<String> {
        let mut names = Vec::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if !self.seen.contains(&std::ptr::from_ref(property)) {
                names.push(name.clone());
            }
            names.extend(self.unseen(property.get("items").unwrap_or(property)));
        }
        names
    }
}

#[test]
fn the_document_has_all_that_the_routes_give_and_no_more() {
    let frames = frame_files();
    let server = Server::start(&["--frames", frames.path().to_str().unwrap()]);
    let document = &server.get("/openapi.json").ok();
    let seen = BTreeSet::new();
    let mut checker = Checker { document, seen };
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 8);
    for (path, item) in paths {
        match item.pointer("/post/requestBody/content/application~1json/example") {
            Some(example) => checker.check(server.post(path, example), &item["post"]),
            None => checker.check(server.get(path), &item["get"]),
        }
    }
    let particle = json!({"text": "Ada gave up and turned the light off."}).to_string();
    for (path, query, body) in [
        ("/v1/label", "max-words=4", array()),
        ("/v1/label", "", particle.clone()),
        ("/v1/label", "engine=constituent&explain", particle),
        ("/v1/statements", "nouns", array()),
        ("/predict_batch", "", "[7]".into()),
    ] {
        let response = server.post(&format!("{path}?{query}"), body);
        checker.check(response, &paths[path]["post"]);
    }
    let schemas = &document["components"]["schemas"];
    for name in "Record Sentence Frame Predicate Argument Statement Prediction".split(' ') {
        assert_eq!(checker.unseen(&schemas[name]), [""; 0], "{name}");
    }

    for (path, parameter) in [("/v1/label", "to"), ("/v1/statements", "statements-to")] {
        let formats = &document["components"]["parameters"][parameter]["schema"]["enum"];
        for format in formats.as_array().unwrap() {
            let response = server.post(&format!("{path}?to={}", format.as_str().unwrap()), "[]");
            checker.check(response, &paths[path]["post"]);
        }
    }
    let statement = schemas["Statement"]["properties"].as_object().unwrap();
    let columns = statement_columns(ColumnKind::Text);
    assert!(statement.keys().eq(columns.iter().map(|it| &it.name)));
    let statuses = Status::ALL.into_iter().map(Some).chain([None]);
    assert_eq!(statement["status"]["enum"], json!(Vec::from_iter(statuses)));
}
