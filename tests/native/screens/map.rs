//! The Map: what it draws, and what it draws as broken.

use dumpscope::api::view::{Map, MapQuery, Scope};
use dumpscope::screens::map::map;

use super::cluster::*;
use crate::harness::*;

fn within(namespace: &str, filter: &str) -> MapQuery {
    MapQuery { scope: Scope { namespace: namespace.into(), filter: filter.into() }, ..MapQuery::default() }
}

fn names(map: &Map, kind: &str) -> Vec<String> {
    map.boxes.iter().filter(|own| own.kind == kind).map(|own| own.name.clone()).collect()
}

fn edges(map: &Map) -> Vec<(&str, &str, bool)> {
    let mut edges: Vec<_> =
        map.edges.iter().map(|edge| (&*map.boxes[edge.from].name, &*map.boxes[edge.to].name, edge.broken)).collect();
    edges.sort();
    edges
}

#[test]
fn only_the_broken_links_of_an_ingress_are_broken() {
    let path =
        |service: &str, port: u16| json!({ "backend": { "service": { "name": service, "port": { "number": port } } } });
    let mut ingress = object("networking.k8s.io/v1", "Ingress", "door");
    ingress["spec"] =
        json!({ "rules": [{ "http": { "paths": [path("sound", 80), path("deaf", 81), path("lost", 80)] } }] });
    let engine = cluster(&[ingress, service("sound", "saw"), service("deaf", "saw"), pod("saw")]);
    let map = map(&engine.analysis, &MapQuery::default());
    let from_ingress: Vec<_> = edges(&map).into_iter().filter(|(from, ..)| *from == "door").collect();
    assert_eq!(from_ingress, [("door", "deaf", true), ("door", "lost", true), ("door", "sound", false)]);
}

#[test]
fn a_service_whose_pods_are_filtered_out_still_has_them() {
    let mut wrong_port = service("wrong-port", "saw");
    wrong_port["spec"]["ports"][0]["targetPort"] = "no-such-name".into();
    let engine = cluster(&[wrong_port, service("typo", "sawmil"), pod("saw"), pod("sawmill")]);
    let map = map(&engine.analysis, &within("", "kind:Service"));
    assert_eq!(edges(&map), [("typo", "no pod matches", true), ("wrong-port", "not drawn", true)]);
}

#[test]
fn all_namespaces_have_a_heading_and_a_folded_one_opens() {
    let mut pods: Vec<Json> = (0..46).map(|number| pod(&format!("saw{number}"))).collect();
    pods[0]["metadata"]["namespace"] = "yard".into();
    let engine = cluster(&pods);
    let drawn = |query: MapQuery| {
        let map = map(&engine.analysis, &query);
        let headings = map.boxes.iter().filter(|own| own.is_heading).map(|own| own.kind.clone());
        (headings.collect::<Vec<_>>().join(" "), names(&map, "Pod").len())
    };
    assert_eq!(drawn(MapQuery::default()), ("mill yard".into(), 45));
    assert_eq!(drawn(MapQuery { toggled: vec!["Namespace//yard".into()], ..MapQuery::default() }).1, 46);
    assert_eq!(drawn(MapQuery { selection: "Pod/yard/saw0".into(), ..MapQuery::default() }).1, 46);
}

#[test]
fn the_surroundings_follow_the_namespace_and_the_filter_and_say_so() {
    let engine = open(&demo());
    let around = |query| map(&engine.analysis, &MapQuery { centre: "Node//worker-1".into(), ..query });
    let (whole, narrowed) = (around(MapQuery::default()), around(within("kube-system", "coredns")));
    assert!(names(&whole, "Deployment").len() > 5 && whole.note.is_empty());
    assert_eq!(names(&narrowed, "Deployment"), ["coredns"]);
    assert!(narrowed.note.starts_with("The namespace or the filter hides"), "{}", narrowed.note);
    let centre = "ConfigMap/payments/refunds-config".into();
    assert_eq!(map(&engine.analysis, &MapQuery { centre, ..within("storefront", "") }).namespace, "payments");
}

#[test]
fn the_selection_is_marked_on_the_nearest_box_or_is_said_to_be_elsewhere() {
    let engine = open(&demo());
    let selecting = |key: &str| map(&engine.analysis, &MapQuery { selection: key.into(), ..within("storefront", "") });
    let chosen = |key| {
        let map = selecting(key);
        map.chosen.iter().map(|position| map.boxes[*position].kind.clone()).collect::<Vec<_>>()
    };
    assert_eq!(chosen("ReplicaSet/storefront/web-7d6b6699c5"), ["Deployment"]);
    assert_eq!(chosen("Endpoints/storefront/web"), ["Service"]);
    let elsewhere = selecting("Service/warehouse/inventory");
    assert_eq!(elsewhere.note, "Service warehouse/inventory is not on this map.");
    assert_eq!(elsewhere.next_centre.unwrap(), "Service/warehouse/inventory");
}

#[test]
fn dependencies_are_worked_out_once() {
    let engine = open(&[("demo.tar.gz", std::fs::read(root().join("public/demo.tar.gz")).unwrap())]);
    let first = engine.analysis.dependencies();
    assert!(!first.is_empty() && std::ptr::eq(first, engine.analysis.dependencies()));
}
