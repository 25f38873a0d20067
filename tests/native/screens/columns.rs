//! kubectl's columns in the lists, added columns, and comparisons of fields.

use dumpscope::api::choices::{ManagedFields, Secrets};
use dumpscope::api::questions::GetYaml;
use dumpscope::api::view::{List, ListQuery, Table};
use dumpscope::engine::Engine;
use dumpscope::model::json_path::JsonPath;
use dumpscope::model::tree::Tree;
use proptest::prelude::*;

use super::cluster::*;
use crate::harness::*;

const MEMORY: &str = ".spec.containers[0].resources.limits.memory";

fn mill() -> Engine {
    let limited = |name: &str, memory: Option<&str>, priority: i64| {
        let mut pod = pod(name);
        pod["spec"]["containers"][0]["resources"]["limits"] = json!({ "memory": memory });
        pod["spec"]["priority"] = priority.into();
        pod["metadata"]["labels"]["mill.example/tool kind"] = format!("big {name}").into();
        pod
    };
    let saw = limited("saw", Some("1Gi"), 10);
    let mut secret = object("v1", "Secret", "key");
    secret["data"] = json!({ "word": "aHVudGVyMg==" });
    let (sung, cut) = (event(&saw, "Sung", "09:10", "la"), event(&saw, "Cut", "09:20", "ow"));
    cluster(&[
        limited("axe", Some("512Mi"), 9),
        limited("file", None, -2),
        limited("plane", Some("1Gi"), 100),
        saw,
        secret,
        sung,
        cut,
    ])
}

fn table(engine: &Engine, query: &ListQuery) -> Table {
    engine.lists.table(&engine.analysis, query, 0, 1000)
}

fn titles(table: &Table) -> Vec<&str> {
    table.columns.iter().map(|column| column.title.as_str()).collect()
}

#[test]
fn a_list_of_one_kind_has_kubectls_columns_or_its_crds() {
    let engine = open_paths(&[root().join("public/demo.tar.gz"), root().join("tests/fixtures/serve")]);
    let all = rows(&engine, List::Resources, "");
    assert!(all.kind.is_empty() && all.kinds.contains(&("kind:Dock".into(), "Dock (3)".into())));
    let docks = table(&engine, &ListQuery { sort: "Gate".into(), ..query(List::Resources, "kind:dock") });
    assert_eq!(titles(&docks), ["Name", "Namespace", "Status", "Gate", "Carrier", "Ready", "Cold", "Finding", "Age"]);
    assert_eq!((cells(&docks, "Gate"), &*docks.kind), (vec!["3", "7", "12"], "kind:Dock"));
    assert_eq!(cells(&rows(&engine, List::Resources, "kind:dock swift"), "Name"), ["dock-b"]);
    assert_eq!(cells(&rows(&engine, List::Resources, "kind:hpa importer"), "Targets"), ["10/10 (avg)"]);
    assert_eq!(cells(&rows(&engine, List::Workloads, "kind:cj backup"), "Schedule"), ["39 15 * * *"]);
    for (filter, label) in &all.kinds[1..] {
        let one = rows(&engine, List::Resources, filter);
        let count = match one.matching - one.matching_inferred {
            0 => format!("({} inferred)", one.matching),
            stated => format!("({stated})"),
        };
        assert!(one.kind == *filter && label.ends_with(&count), "{label}");
    }
}

#[test]
fn two_kinds_of_one_name_are_told_by_their_groups() {
    let engine = cluster(&[service("core", "saw"), object("serving.knative.dev/v1", "Service", "knative")]);
    let choices = rows(&engine, List::Resources, "").kinds;
    let names = |filter: &str| cells(&rows(&engine, List::Resources, filter), "Name").join(" ");
    assert_eq!(choices[1..].iter().map(|(filter, _)| names(filter)).collect::<Vec<_>>(), ["core", "knative"]);
    assert_eq!(names("kind:service"), "core knative");
}

#[test]
fn an_added_column_sorts_groups_filters_and_exports() {
    let engine = mill();
    let with =
        |filter: &str| ListQuery { columns: vec![MEMORY.into(), "spec.priority".into()], ..query(List::Pods, filter) };
    assert_eq!(
        cells(&table(&engine, &ListQuery { sort: MEMORY.into(), ..with("") }), MEMORY),
        ["512Mi", "1Gi", "1Gi", ""]
    );
    let falling = table(&engine, &ListQuery { sort: "-spec.priority".into(), ..with("") });
    assert_eq!(cells(&falling, "spec.priority"), ["100", "10", "9", "-2"]);
    let grouped = table(&engine, &ListQuery { group: MEMORY.into(), ..with("") });
    let headings = grouped
        .rows
        .iter()
        .filter(|row| row.key.is_empty())
        .map(|row| format!("{} {}", row.cells[0].text, row.cells[1].text));
    assert_eq!(headings.collect::<Vec<_>>(), ["512Mi 1", "(none) 1", "1Gi 2"]);
    assert!(grouped.groups.contains(&MEMORY.into()));
    assert_eq!((table(&engine, &with("512mi")).matching, rows(&engine, List::Pods, "512mi").matching), (1, 0));
    let csv = engine.lists.csv(&engine.analysis, &with("axe"));
    assert!(csv.contains(&format!("\"Name\",\"{MEMORY}\"")) && csv.contains("\"axe\",\"512Mi\",\"9\""), "{csv}");
}

#[test]
fn filters_compare_fields() {
    let engine = mill();
    for (filter, expected) in [
        (".spec.priority>9", "plane saw"),
        (".spec.priority <= 9 -file", "axe"),
        ("-.spec.priority=10", "axe file plane"),
        ("..limits.memory>=1024Mi", "plane saw"),
        (".spec.containers[*].resources.limits.memory", "axe plane saw"),
        (r#".spec.containers[?(@.name == "app")].resources.limits.memory!=1Gi"#, "axe"),
        (r#".metadata.labels['mill.example/tool kind']="big axe""#, "axe"),
        (".metadata.creationTimestamp<2026-03-01T10:30:00+01:00 saw", "saw"),
        (".spec.nodeName>3", ""),
        (".example.com", ""),
    ] {
        let table = rows(&engine, List::Pods, filter);
        assert_eq!((cells(&table, "Name").join(" "), &*table.hint), (expected.into(), ""), "{filter}");
    }
    assert_eq!(cells(&rows(&engine, List::Events, ".message=ow"), "Reason"), ["Cut"]);
    assert_eq!(cells(&rows(&engine, List::Search, ".spec.priority=9"), "Name"), ["axe"]);
    assert_eq!(cells(&rows(&engine, List::Search, "kind:Secret"), "Name"), ["key"]);
}

#[test]
fn a_bad_path_is_marked_where_it_goes_wrong() {
    let engine = mill();
    assert_eq!(
        rows(&engine, List::Pods, ".spec.priority>").hint,
        "`.spec.priority>▸`: expected a value at character 16."
    );
    let hint =
        table(&engine, &ListQuery { columns: vec![".spec.containers[0.image".into()], ..query(List::Pods, "") }).hint;
    assert_eq!(hint, "`.spec.containers[0▸.image`: expected `]` at character 19.");
}

#[test]
fn no_column_or_comparison_reaches_a_secrets_value() {
    let engine = mill();
    let query = ListQuery { columns: vec![".data.word".into(), "..*".into()], ..query(List::Resources, "kind:secret") };
    let csv = engine.lists.csv(&engine.analysis, &query);
    assert!(csv.contains("(hidden)") && !csv.contains("aHVudGVyMg"), "{csv}");
    assert_eq!(rows(&engine, List::Resources, r#".data.word="aHVudGVyMg==""#).matching, 0);
}

#[test]
fn every_line_of_the_yaml_gives_the_column_of_its_own_field() {
    let engine = open_paths(&[root().join("public/demo.tar.gz")]);
    let key = "Pod/orders/orders-db-0";
    let shown = GetYaml { key: key.into(), managed_fields: ManagedFields::Omitted, secrets: Secrets::Hidden };
    let yaml = engine.yaml(key, shown.managed_fields, shown.secrets).unwrap().shown;
    let root = engine.analysis.fields(engine.analysis.find(key).unwrap());
    let mut paths = Vec::new();
    for (number, line) in yaml.lines().enumerate() {
        let column = engine.field_column(&shown, number);
        let Ok(column) = column else {
            assert!(line.ends_with(": null"), "{line}");
            continue;
        };
        let [field] = JsonPath::parse(&column.path).unwrap().find(root)[..] else { panic!("{}", column.path) };
        assert!(line.contains(field.key()) && line.contains(field.text()), "{line}: {}", column.path);
        assert_eq!(column.lists, [List::Pods, List::Resources]);
        paths.push(column.path);
    }
    assert!(paths.contains(&r#".status.conditions[?(@.type=="Ready")].status"#.into()));
    assert!(paths.contains(&r".metadata.labels.statefulset\.kubernetes\.io/pod-name".into()));
    assert!(engine.field_column(&shown, yaml.lines().count()).is_err());
}

#[test]
fn paths_speak_kubectls_dialect() {
    let tree = Tree::from_json(&json!({ "a": [{ "n": 1 }, { "n": 2, "k.x": "y" }, { "n": 3 }], "b": { "n": 4 } }));
    for (path, expected) in [
        ("{.a[1].n}", "2"),
        ("$.a[-1].n", "3"),
        ("a[0,2].n", "1 3"),
        (".a[1:].n", "2 3"),
        (".a[-2:-1].n", "2"),
        (".a[::2].n", "1 3"),
        (r".a[*].k\.x", "y"),
        (".a[?(@.n>1)].n", "2 3"),
        (".a[?(@['k.x'])].n", "2"),
        ("..n", "1 2 3 4"),
        (".b.*", "4"),
        (".b[0]", ""),
        (".a[9].n", ""),
    ] {
        let found = JsonPath::parse(path).unwrap().find(tree.root());
        assert_eq!(found.iter().map(|value| value.text()).collect::<Vec<_>>().join(" "), expected, "{path}");
    }
}

proptest! {
    #[test]
    fn any_path_finds_something_or_is_marked(path in r#"[.\[\]()?@*:,'"=<>\\$ {}aé01-]{0,24}"#) {
        let tree = Tree::from_json(&json!({ "a": [{ "a": [0, 1] }, "é"] }));
        match JsonPath::parse(&path) {
            Ok(path) => prop_assert!(path.find(tree.root()).iter().all(|value| tree.root().encloses(*value))),
            Err(error) => prop_assert!(error.to_string().replacen('▸', "", 1).contains(path.trim())),
        }
    }
}
