//! Where a screen shows less than there is, it says so.

use dumpscope::api::view::{List, MapQuery};
use dumpscope::screens::{jump, map};

use super::cluster::*;
use crate::harness::*;

#[test]
fn a_panel_says_how_much_of_a_long_table_it_shows() {
    let mut saw = pod("saw");
    saw["metadata"]["labels"] = (0..320).map(|number| (format!("key-{number}"), json!("value"))).collect();
    saw["spec"]["containers"][0]["args"] = (0..53).map(|number| json!(format!("--{number}"))).collect();
    let mut objects: Vec<Json> =
        (0..310).map(|number| event(&saw, "Sung", "09:00", &format!("verse {number}"))).collect();
    objects.push(saw);
    let panel = panel(&cluster(&objects), "Pod/mill/saw");
    assert!(panel.events.title.starts_with("The latest 300 of 310 events"), "{}", panel.events.title);
    assert_eq!(panel.events.rows.len(), 300);
    assert!(panel.sections.iter().any(|section| section.title == "Labels (the first 300 of 320)"));
    let mut texts = panel.sections.iter().flat_map(|section| &section.rows).flatten().map(|cell| &cell.text);
    assert!(texts.any(|text| text.ends_with("--49 … and 3 more")));
}

#[test]
fn the_map_the_jump_list_and_the_filter_say_what_they_leave_out() {
    let objects: Vec<Json> = (0..85).map(|number| service(&format!("gate-{number}"), "saw")).collect();
    let engine = cluster(&objects);
    assert!(map::map(&engine.analysis, &MapQuery::default()).note.contains("no room for 5 more services"));
    assert_eq!(jump::suggestions(&engine.analysis, "gate").pop().unwrap().object.text, "and 55 more");
    assert!(rows(&engine, List::Services, &"gate ".repeat(33)).hint.contains("first 32 terms"));
}
