//! support-bundle-kit's `"null"` becomes the empty value that it stands for, and nobody else's does.

use dumpscope::read::{self, EmptyValues, Hint, Reading};
use dumpscope::source::window::Window;

use crate::harness::*;

fn claim(class: &str) -> Json {
    json!({ "apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": { "name": "disk" }, "spec": { "storageClassName": class } })
}

fn list(items: &[Json], metadata: Json) -> String {
    json!({ "apiVersion": "v1", "kind": "List", "items": items, "metadata": metadata }).to_string()
}

#[test]
fn by_the_hint() {
    let text = list(&[claim("null")], json!({}));
    for (empty_values, class) in [(EmptyValues::NullStrings, ""), (EmptyValues::AsTheyAre, "null")] {
        let mut reading = Reading::new(Hint { empty_values, ..Hint::default() });
        read::read(&mut Window::new(&mut text.as_bytes(), 0), &mut reading);
        assert_eq!(reading.file.records[0].root().to_json(), claim(class));
    }
}

#[test]
fn by_the_lists_own_fields() {
    let engine = open(&[("x", list(&[claim("null")], json!({ "continue": "null" })))]);
    assert_eq!(exported(&engine), [claim("")]);
    assert_eq!(notes(&report(&engine)), "[]");
}

#[test]
fn by_a_time_that_is_a_word() {
    let pod = |none: Json, empty: &str, message: &str, copy: &str| {
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": { "name": "web", "labels": { "edge": empty }, "annotations": { "copy": copy } },
            "spec": { "containers": [{ "name": "c", "ports": none, "command": ["cat", "/dev/null"] }] },
            "status": { "conditions": [{ "type": "Ready", "lastProbeTime": none, "message": message }] },
        })
    };
    let written = pod("null".into(), "null", "no image \"web\"null", r#"{"time":"null","a":1}"#);
    let meant = pod(Json::Null, "", "no image \"web\"", r#"{"time":null,"a":1}"#);
    assert_eq!(exported(&open(&[("x", list(&[written, claim("null")], json!({})))])), [meant, claim("")]);
}
