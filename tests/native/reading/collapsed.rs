//! YAML that lost its line breaks comes back whole, or says where it may not have.

use crate::harness::*;

fn rebuilt(yaml: &str) -> (Vec<Json>, Json) {
    let engine = open(&[("x", collapse(yaml))]);
    (exported(&engine).iter().map(squeezed).collect(), report(&engine))
}

fn intact(yaml: &str) -> Vec<Json> {
    exported(&open(&[("x", yaml)])).iter().map(squeezed).collect()
}

fn check(yaml: &str) -> String {
    let (objects, report) = rebuilt(yaml);
    assert!(!objects.is_empty());
    assert_eq!(objects, intact(yaml));
    assert_eq!(report["files"][0]["status"], "rebuilt");
    notes(&report)
}

#[test]
fn every_kind_of_the_demo_comes_back_whole() {
    for (_, bytes) in demo().iter().filter(|(path, _)| path.ends_with(".yaml")) {
        check(std::str::from_utf8(bytes).unwrap());
    }
}

#[test]
fn a_list_of_mixed_kinds_and_several_documents() {
    let items = |name: &str| {
        demo_file(name).split_once("items:\n").unwrap().1.split("\nkind: List").next().unwrap().to_owned() + "\n"
    };
    check(&format!(
        "apiVersion: v1\nitems:\n{}kind: List\n",
        ["pvc.yaml", "configmaps.yaml", "endpointslices.yaml", "jobs.yaml", "storageclasses.yaml"].map(items).concat()
    ));
    check(
        &[
            demo_file("pvc.yaml"),
            "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n".into(),
            demo_file("pv.yaml"),
        ]
        .join("---\n"),
    );
}

#[test]
fn a_label_named_like_a_field_stays_a_label() {
    check(
        "apiVersion: v1\nkind: Service\nmetadata:\n  labels:\n    name: a\n    type: b\n  name: web\nspec:\n  selector:\n    app: web\n    type: api\n  sessionAffinity: None\n  type: ClusterIP\n",
    );
    check(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  selector:\n    matchLabels:\n      app: a\n      name: b\n  template:\n    metadata:\n      labels:\n        app: a\n        name: b\n    spec:\n      containers:\n      - name: c\n",
    );
}

#[test]
fn yaml_inside_a_block_scalar_stays_inside_and_is_flagged() {
    let notes = check(
        "apiVersion: v1\ndata:\n  app.yaml: |\n    server:\n      port: 80\n    timeout: 5\n  more.yaml: |\n    kind: Thing\n    metadata:\n      name: x\nkind: ConfigMap\nmetadata:\n  name: config\n",
    );
    assert!(notes.contains("another reading"), "{notes}");
}

#[test]
fn a_script_in_args_is_flagged_where_a_dash_may_belong_to_it() {
    let pod = |script: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - args:\n    - -c\n    - |\n      {script}\n    image: busybox\n    name: c\n"
        )
    };
    check(&pod("echo Error: no luck; exit 1"));
    assert!(notes(&rebuilt(&pod("tar xf - -C /data")).1).contains("a dash had another reading"));
}

#[test]
fn unknown_fields_and_kinds_are_tolerated() {
    check(
        "apiVersion: v1\nkind: Pod\nmetadata:\n  name: p\nspec:\n  containers:\n  - image: a\n    name: c\n  dnsPolicy: None\n  futureThing:\n    size: 3\n  restartPolicy: Never\n",
    );
    check(
        "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\nspec:\n  size: 3\nstatus:\n  conditions:\n  - status: \"True\"\n    type: Ready\n",
    );
    let after_map = "apiVersion: v1\nkind: Service\nmetadata:\n  name: s\nspec:\n  selector:\n    app: a\n  someMode: Fast\n  type: ClusterIP\n";
    assert!(notes(&rebuilt(after_map).1).contains("`someMode` had another reading"));
}

#[test]
fn a_cut_list_keeps_its_whole_items_and_says_so() {
    let yaml = demo_file("services.yaml");
    let (objects, report) = rebuilt(&yaml[..yaml.len() / 2]);
    assert_eq!(objects[..10], intact(&yaml)[..10]);
    assert_eq!(report["files"][0]["status"], "partial");
    assert!(notes(&report).contains("cut short"));
}
