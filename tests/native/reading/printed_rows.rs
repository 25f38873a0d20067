//! An exported table row reads back as a row.

use dumpscope::model::form::{Form, PRINTED_ANNOTATION};

use crate::harness::*;

fn pod(printed: &str) -> String {
    let metadata = json!({ "name": "web", "namespace": "shop", "annotations": { PRINTED_ANNOTATION: printed } });
    let pod = json!({ "apiVersion": "v1", "kind": "Pod", "metadata": metadata });
    json!({ "apiVersion": "v1", "kind": "List", "items": [pod], "metadata": { "annotations": { "a": "b" } } })
        .to_string()
}

#[test]
fn the_printed_columns_come_back() {
    let table = "NAMESPACE   NAME   READY   STATUS             RESTARTS   AGE\nshop        web    0/1     CrashLoopBackOff   7          5m\n";
    let original = open(&[("x", table)]);
    let printed = original.analysis.dump.files[0].records[0].printed().to_json();
    let again = open(&[("x", pod(&printed.to_string()))]);
    let record = &again.analysis.dump.files[0].records[0];
    assert_eq!(record.form, Form::Row);
    assert!(!record.root().at("metadata.annotations").exists());
    assert_eq!(report(&again)["pods"], report(&original)["pods"]);
    assert_eq!(report(&again)["pods"][0]["status"], "CrashLoopBackOff");
}

#[test]
fn an_annotation_that_holds_no_columns_stays_an_annotation() {
    for printed in ["{", "[1]"] {
        let engine = open(&[("x", pod(printed))]);
        let record = &engine.analysis.dump.files[0].records[0];
        assert_eq!(record.form, Form::Whole);
        assert_eq!(record.root().at("metadata.annotations").get(PRINTED_ANNOTATION).text(), printed);
    }
}
