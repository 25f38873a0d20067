//! A link opens the same thing however the dump was packed, or else nothing.

use dumpscope::api::view::{List, MapQuery, NotInDump, Place, TextQuery};
use dumpscope::engine::Engine;
use dumpscope::model::origin::Origin;
use dumpscope::model::path::FieldPath;
use dumpscope::screens::{detail, map};

use super::cluster::*;
use crate::harness::*;

const LOG: &str = "gather/namespaces/mill/pods/saw/app/app/logs/current.log";

fn files() -> Vec<(String, String)> {
    let (saw, lathe) = (pod("saw"), pod("lathe"));
    let events = |about: &Json| [event(about, "Pulled", "09:00", "one"), event(about, "Pulled", "09:00", "two")];
    vec![
        ("gather/a/pods.json".into(), listing(&[saw.clone(), successor(&saw, "10:00")])),
        ("gather/b/pods.json".into(), listing(std::slice::from_ref(&lathe))),
        ("gather/saw-events.json".into(), listing(&events(&saw))),
        ("gather/lathe-events.json".into(), listing(&events(&lathe))),
        (LOG.into(), "blade is dull\n".into()),
    ]
}

fn archive() -> Engine {
    open(&[("case-7.tar", tar(&files()))])
}

/// The same files, in the other order and under another folder.
fn folder() -> Engine {
    open(&files().into_iter().rev().map(|(path, text)| (format!("Downloads/{path}"), text)).collect::<Vec<_>>())
}

fn keys(engine: &Engine, list: List, filter: &str) -> Vec<String> {
    let mut keys: Vec<String> = rows(engine, list, filter).rows.into_iter().map(|row| row.key).collect();
    keys.retain(|key| !key.is_empty());
    keys.sort();
    keys.dedup();
    keys
}

/// The heading, and the rows in focus or else all of them.
fn shown(engine: &Engine, place: &Place) -> (String, String) {
    let query = TextQuery { place: place.clone(), ..TextQuery::default() };
    let page = engine.open_text(&query).ok().unwrap().page(0, 1000);
    let has_focus = page.rows.iter().any(|row| row.focused);
    let spans = page.rows.iter().filter(|row| row.focused || !has_focus).flat_map(|row| &row.spans);
    (page.title.clone(), spans.map(|span| span.text.as_str()).collect())
}

#[test]
fn keys_are_the_same_for_an_archive_and_its_folder() {
    let (archive, folder) = (archive(), folder());
    for (list, filter, count) in [(List::Pods, "", 3), (List::Events, "", 4), (List::Files, "/json$|log$/", 5)] {
        let keys_in_archive = keys(&archive, list, filter);
        assert_eq!(keys_in_archive.len(), count, "{keys_in_archive:?}");
        assert_eq!(keys_in_archive, keys(&folder, list, filter));
        for key in keys_in_archive {
            let (one, other) = (panel(&archive, &key), panel(&folder, &key));
            assert_eq!(shown(&archive, &one.origins[0]).1, shown(&folder, &other.origins[0]).1, "{key}");
        }
    }
    let ids = |engine: &Engine| lanes(engine, &[]).into_iter().map(|lane| lane.id).collect::<Vec<_>>();
    assert_eq!(ids(&archive), ids(&folder));
}

#[test]
fn a_place_needs_neither_position_nor_title() {
    let log = panel(&archive(), "Pod/mill/saw").logs.remove(0);
    let link = Place { text: Origin { file: 0, ..log.text }, title: String::new(), ..log };
    assert_eq!(shown(&folder(), &link), ("mill/saw app (current)".into(), "blade is dull".into()));
}

#[test]
fn a_link_of_the_first_release_is_held_to_its_title() {
    let archive = archive();
    let record = Place { file: String::new(), ..panel(&archive, "Pod/mill/lathe").origins.remove(0) };
    let (title, text) = shown(&folder(), &record);
    assert_eq!(title, "Downloads/gather/b/pods.json");
    assert!(text.contains("Pod-lathe"), "{text}");
    let log = archive.resolve(&panel(&archive, "Pod/mill/saw").logs[0]).unwrap();
    let hit = Place { file: String::new(), ..log };
    assert_eq!(shown(&folder(), &hit).1, "blade is dull");
    assert_eq!(archive.resolve(&Place { title: "other.tar/nodes.json".into(), ..record }), Err(NotInDump));
}

#[test]
fn keys_and_lane_ids_of_the_first_release_still_open() {
    let engine = cluster(&[pod("saw"), event(&pod("saw"), "Pulled", "09:00", "one")]);
    assert_eq!(["object:0", "event:0", "file:0"].map(|key| panel(&engine, key).name), ["saw", "Pulled", "all.json"]);
    let is_open = |toggled: &[&str]| lanes(&engine, toggled)[1].open;
    assert_eq!([&["0"][..], &["Pod/mill/saw"], &["0", "Pod/mill/saw"]].map(is_open), [true, true, false].map(Some));
}

#[test]
fn what_the_dump_does_not_hold_is_not_opened() {
    let engine = cluster(&[pod("saw"), event(&pod("saw"), "Pulled", "09:00", "three")]);
    let foreign_event = keys(&archive(), List::Events, "saw").remove(0);
    for key in [&foreign_event, "Pod/mill/saw~another-uid", "file:nodes.json", "file:1", "event:1", "object:99"] {
        assert_eq!(detail::detail(&engine.analysis, key), None, "{key}");
        let map = map::map(&engine.analysis, &MapQuery { centre: key.into(), ..MapQuery::default() });
        assert!(map.not_in_dump && map.boxes.is_empty(), "{key}");
    }
    let place = panel(&engine, "Pod/mill/saw").origins.remove(0);
    assert_eq!(engine.resolve(&Place { file: "nodes.json".into(), ..place.clone() }), Err(NotInDump));
    assert_eq!(engine.resolve(&Place { text: Origin { end: 1 << 30, ..place.text }, ..place }), Err(NotInDump));
}

#[test]
fn neither_a_needle_nor_a_field_lands_in_managed_fields() {
    let yaml = "apiVersion: v1\nkind: Pod\nmetadata:\n  managedFields:\n  - fieldsV1:\n      f:spec:\n        f:nodeName: {}\n    \
        manager: m\n  name: saw\n  namespace: mill\nspec:\n  nodeName: n1\n";
    let mut pod = pod("saw");
    pod["metadata"]["managedFields"] = json!([{ "fieldsV1": { "f:spec": { "f:nodeName": {} } } }]);
    for (text, line) in [(yaml.to_owned(), "nodeName: n1"), (listing(&[pod]), "\"nodeName\": \"n1\"")] {
        let engine = open(&[("x", text)]);
        let record = panel(&engine, "Pod/mill/saw").origins.remove(0);
        let record = Place { focus: Some((record.text.start, record.text.end)), ..record };
        assert_eq!(shown(&engine, &Place { needle: "odeName".into(), ..record.clone() }).1.trim(), line);
        assert_eq!(shown(&engine, &Place { field: FieldPath::parse("spec.nodeName"), ..record }).1.trim(), line);
    }
}
