//! The Map draws as broken only what is.

use dumpscope::api::view::{Map, Scope};
use dumpscope::screens::map::map;

use super::cluster::*;
use crate::harness::*;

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
    let map = map(&engine.analysis, &Scope::default(), "");
    let from_ingress: Vec<_> = edges(&map).into_iter().filter(|(from, ..)| *from == "door").collect();
    assert_eq!(from_ingress, [("door", "deaf", true), ("door", "lost", true), ("door", "sound", false)]);
}

#[test]
fn a_service_whose_pods_are_filtered_out_still_has_them() {
    let mut wrong_port = service("wrong-port", "saw");
    wrong_port["spec"]["ports"][0]["targetPort"] = "no-such-name".into();
    let engine = cluster(&[wrong_port, service("typo", "sawmil"), pod("saw"), pod("sawmill")]);
    let map = map(&engine.analysis, &Scope { filter: "kind:Service".into(), ..Scope::default() }, "");
    assert_eq!(edges(&map), [("typo", "no pod matches", true), ("wrong-port", "not drawn", true)]);
}
