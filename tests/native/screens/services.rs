//! A service's row: the path from its routes to its pods.

use dumpscope::api::view::{List, Table};
use dumpscope::engine::Engine;

use super::cluster::*;
use super::pods::figure;
use crate::harness::*;

/// The steps of each stage, with the health of those that have one.
fn path(engine: &Engine, name: &str) -> [String; 3] {
    let table: Table = rows(engine, List::Services, &format!("name:/^{name}$/"));
    ["Route", "Ports", "Pods"].map(|title| {
        let pieces = figure(&table, 0, title).into_iter().flat_map(|figure| &figure.pieces);
        let written = pieces.map(|piece| match piece.health {
            Some(health) => format!("{} [{}]", piece.text, health.name()),
            None => piece.text.clone(),
        });
        written.collect::<Vec<_>>().join(", ")
    })
}

fn ingress(name: &str, service: &str, port: u16) -> Json {
    let mut ingress = object("networking.k8s.io/v1", "Ingress", name);
    let backend = json!({ "service": { "name": service, "port": { "number": port } } });
    ingress["spec"] = json!({ "rules": [{ "host": "mill.example", "http": { "paths": [{ "backend": backend }] } }] });
    ingress
}

#[test]
fn a_whole_path_has_no_broken_step() {
    let engine = cluster(&[pod("saw"), service("gate", "saw"), ingress("door", "gate", 80)]);
    assert_eq!(path(&engine, "gate"), ["Ingress door", "80 → 8080", "1/1 ready [healthy]"]);
    assert_eq!(cells(&rows(&engine, List::Services, "mill.example"), "Route"), ["Ingress door (mill.example)"]);
}

#[test]
fn the_broken_step_alone_is_marked_and_says_what_is_wrong() {
    let mut misnamed = service("misnamed", "saw");
    misnamed["spec"]["ports"][0]["targetPort"] = "http".into();
    let mut stuck = pod("axe");
    stuck["status"]["containerStatuses"][0] = json!({ "name": "app", "ready": false, "restartCount": 9, "state": { "waiting": { "reason": "CrashLoopBackOff" } } });
    let engine = cluster(&[
        pod("saw"),
        stuck,
        service("gate", "saw"),
        ingress("door", "gate", 80),
        ingress("hatch", "gate", 81),
        misnamed,
        service("misspelt", "sav"),
        service("unready", "axe"),
        ingress("window", "absent", 80),
    ]);
    let routes = "no port 81: Ingress hatch [degraded], Ingress door";
    assert_eq!(path(&engine, "gate"), [routes, "80 → 8080", "1/1 ready [healthy]"]);
    assert_eq!(path(&engine, "misnamed"), ["", "no such port: 80 → http [broken]", "1/1 ready [healthy]"]);
    assert_eq!(path(&engine, "misspelt"), ["", "80 → 8080", "no pod matches [degraded]"]);
    assert_eq!(path(&engine, "unready"), ["", "80 → 8080", "0/1 ready [broken]"]);
    assert_eq!(path(&engine, "absent"), ["Ingress window", "no such service [degraded]", "no endpoints [unknown]"]);
}

#[test]
fn what_the_dump_does_not_show_is_unknown_and_not_broken() {
    let engine = cluster(&[service("gate", "saw")]);
    assert_eq!(path(&engine, "gate"), ["", "80 → 8080", "not in this dump [unknown]"]);
    let engine = cluster(&[ingress("door", "gate", 80)]);
    assert_eq!(path(&engine, "gate"), ["Ingress door", "", "not in this dump [unknown]"]);
}

#[test]
fn a_load_balancer_is_a_way_in() {
    let balanced = |name: &str, status: Json| {
        let mut service = service(name, "saw");
        service["spec"]["type"] = "LoadBalancer".into();
        service["status"] = json!({ "loadBalancer": status });
        service
    };
    let mut failure = event(&service("waiting", "saw"), "SyncLoadBalancerFailed", "10:00", "quota is used up");
    failure["type"] = "Warning".into();
    let served = balanced("served", json!({ "ingress": [{ "ip": "203.0.113.5" }] }));
    let engine = cluster(&[pod("saw"), served, balanced("waiting", json!({})), failure]);
    assert_eq!(path(&engine, "served")[0], "203.0.113.5");
    assert!(path(&engine, "waiting")[0].starts_with("no address ["), "{:?}", path(&engine, "waiting"));
}

#[test]
fn a_port_says_its_protocol_and_its_target_only_where_they_tell_something() {
    let mut names = service("names", "saw");
    names["spec"]["ports"] =
        json!([{ "port": 53, "protocol": "UDP", "targetPort": 53 }, { "port": 9153, "targetPort": 9153 }]);
    assert_eq!(path(&cluster(&[names]), "names")[1], "53/UDP, 9153");
}
