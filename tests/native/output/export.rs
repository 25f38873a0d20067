//! What an export says about itself, and what it keeps.

use dumpscope::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use dumpscope::api::view::Format;
use dumpscope::query::Item;

use crate::harness::*;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: whole\n  namespace: a\nspec:\n  nodeName: unseen\n";
const ROWS: &str = "NAME  READY  STATUS  RESTARTS  AGE\nweb  0/1  CrashLoopBackOff  7  9h\ndb  1/1  Running  0  9h\n";

fn json_export(files: &[(&str, &str)]) -> Json {
    exported_text(&open(files), Format::Json, false).parse().unwrap()
}

#[test]
fn saved_objects_say_how_many_inferred_ones_are_left_out() {
    let engine = open(&[("x", POD)]);
    let all: Vec<Item> = engine.analysis.dump.objects.iter().map(|object| Item::Object(object.id)).collect();
    let mut saved = Vec::new();
    engine.export(&all, Format::Yaml, ManagedFields::Omitted, Secrets::Hidden, &mut saved).unwrap();
    assert!(saved.starts_with(b"# Left out: 1 inferred object,"), "{}", String::from_utf8_lossy(&saved));
    assert_eq!(read(saved)["counts"], json!({ "Pod": 1 }));
}

#[test]
fn a_json_list_names_its_rebuilt_items() {
    let list = json_export(&[("x", POD), ("y", ROWS)]);
    assert_eq!(
        list["metadata"]["annotations"],
        json!({ "dumpscope/rebuilt": "items[1-2]: Rebuilt from a table's row, which carries few fields." })
    );
    assert_eq!(list["items"][0]["metadata"], json!({ "name": "whole", "namespace": "a" }));
    assert_eq!(json_export(&[("x", POD)])["metadata"], Json::Null);
}

#[test]
fn a_row_keeps_what_was_printed() {
    let list = json_export(&[("y", ROWS)]);
    let printed = text(&list["items"][0]["metadata"]["annotations"]["dumpscope/printed"]);
    assert!(
        printed.parse::<Json>().is_ok() && printed.contains("CrashLoopBackOff") && printed.contains("0/1"),
        "{printed}"
    );
}

#[test]
fn exported_rows_read_back_as_they_were() {
    for format in [Format::Yaml, Format::Json] {
        let again = read(exported_text(&open(&[("y", ROWS)]), format, false));
        let web = by_ref(&again["pods"], "Pod//web");
        assert_eq!(json!([web["status"], web["ready"], web["restarts"]]), json!(["CrashLoopBackOff", "0/1", 7]));
    }
}

#[test]
fn controls_and_direction_marks_are_escaped_and_read_back() {
    let message = "a\u{9b}2J\u{202e}b\u{7f}\u{200f}é";
    let event = json!({ "apiVersion": "v1", "kind": "Event", "metadata": { "name": "e" }, "message": message,
        "type": "Warning", "reason": "Odd", "involvedObject": { "kind": "Pod", "name": "p" } });
    let map = |value: &str| json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "m" }, "data": { "a": value } });
    let (before, after) = (open(&[("x", map("").to_string())]), open(&[("x", format!("{event}{}", map(message)))]));
    let outputs = [
        (after.report(Format::Json, Redaction::Off).unwrap(), "/events/0/message"),
        (before.diff(&after, Format::Json, Noise::Hidden, Redaction::Off).unwrap(), "/changed/0/fields/0/after"),
        (exported_text(&after, Format::Json, false), "/items/0/message"),
        (exported_text(&after, Format::Yaml, false), "/items/0/message"),
    ];
    for (output, pointer) in outputs {
        assert!(!output.contains(['\u{9b}', '\u{202e}', '\u{7f}', '\u{200f}']), "{output}");
        assert_eq!(serde_yaml::from_str::<Json>(&output).unwrap().pointer(pointer), Some(&json!(message)));
    }
}
