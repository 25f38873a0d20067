//! A field path names one value of an object, and survives being written down.

use dumpscope::model::path::{FieldPath, Segment};
use dumpscope::model::tree::Tree;

use crate::harness::*;

fn pod() -> Tree {
    Tree::from_json(&json!({
        "metadata": { "labels": { "app.kubernetes.io/name": "web", "": "nameless", "say \"hi\"]": "odd", "0": "digit" } },
        "spec": { "containers": [{ "image": "same" }, { "image": "same", "args": [["deep"]] }] },
    }))
}

#[test]
fn equal_values_in_different_places_have_different_paths() {
    let pod = pod();
    let images = pod.root().each("spec.containers").map(|container| container.get("image"));
    let paths: Vec<String> = images.map(|image| FieldPath::of(pod.root(), image).unwrap().to_string()).collect();
    assert_eq!(paths, ["spec.containers[0].image", "spec.containers[1].image"]);
}

#[test]
fn a_dotted_key_is_one_quoted_segment() {
    let pod = pod();
    let label = pod.root().at("metadata.labels").get("app.kubernetes.io/name");
    let path = FieldPath::of(pod.root(), label).unwrap();
    assert_eq!(path.to_string(), r#"metadata.labels["app.kubernetes.io/name"]"#);
    assert_eq!(path.segments(), ["metadata", "labels", "app.kubernetes.io/name"].map(|key| Segment::Key(key.into())));
}

#[test]
fn every_path_reads_back_and_leads_to_its_value() {
    let pod = pod();
    assert_eq!(pod.root().descendants().count(), 15);
    for value in pod.root().descendants().chain([pod.root()]) {
        let path = FieldPath::of(pod.root(), value).unwrap();
        assert_eq!(FieldPath::parse(&path.to_string()).as_ref(), Some(&path));
        assert_eq!(serde_json::from_value::<FieldPath>(json!(path)).unwrap(), path);
        assert!(path.follow(pod.root()).is_same(value), "{path}");
    }
}

#[test]
fn a_missing_value_and_another_trees_have_no_path() {
    let (pod, twin) = (pod(), pod());
    assert_eq!(FieldPath::of(pod.root(), pod.root().at("spec.nodeName")), None);
    assert_eq!(FieldPath::of(pod.root(), twin.root().get("spec")), None);
    assert!(!FieldPath::parse("spec.containers[2].image").unwrap().follow(pod.root()).exists());
}

#[test]
fn malformed_text_is_no_path() {
    for text in ["spec..image", "spec.", "spec[", "spec[x]", "spec[-1]", r#"spec["a"#, r#"spec["a""#, "a b", "é"] {
        assert_eq!(FieldPath::parse(text), None, "{text}");
    }
}
