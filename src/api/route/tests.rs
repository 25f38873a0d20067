//! Routes as fragments, and back.

use super::*;
use crate::model::origin::Origin;
use crate::model::path::FieldPath;

const AWKWARD: &str = "a&b=c #?% \"<é>')";

fn understood(fragment: &str) -> Route {
    let link = ParsedLink::parse(fragment);
    assert_eq!(link.not_understood, Vec::<String>::new(), "{fragment}");
    link.route
}

#[test]
fn every_field_survives_the_fragment_whatever_its_text() {
    let route = Route {
        screen: ScreenName::TIMELINE,
        scope: Scope { namespace: "shop".into(), filter: AWKWARD.into() },
        zone: Zone::Capture,
        sort: "-Restarts".into(),
        group: "node".into(),
        columns: vec![".spec.nodeName".into(), AWKWARD.into()],
        view: ScreenView::Pulls,
        toggled: vec!["*".into(), AWKWARD.into()],
        lanes_by: LanesBy::Node,
        lane: "Pod/shop/cart".into(),
        opened: vec!["crash-loop:Pod/shop/cart".into(), AWKWARD.into()],
        range: Some((-60_000, 5)),
        level: Some(Level::Warning),
        with_events: true,
        pattern: "lost <*>".into(),
        hidden_patterns: vec!["took <*>".into(), AWKWARD.into()],
        around: "Node//one".into(),
        noise: Noise::Shown,
        earlier: Side::Compared,
        selection: "Pod/shop/web".into(),
        tab: Some(Tab::Startup),
        pick: Some(Pick::Named { file: "c:/logs/web.log".into(), start: 7 }),
        wide: true,
        open: AWKWARD.into(),
        text: Some(Place {
            file: AWKWARD.into(),
            text: Origin { file: 0, start: 10, end: 90 },
            focus: Some((20, 30)),
            field: FieldPath::parse(r#"metadata.labels["a.b/c"]"#),
            needle: AWKWARD.into(),
            is_log: true,
            ..Place::default()
        }),
    };
    assert_eq!(understood(&route.fragment()), route);
}

#[test]
fn a_fragment_holds_nothing_that_would_end_a_link() {
    let mut route = Route::default().on(ScreenName::PODS);
    assert_eq!(route.fragment(), "#/pods");
    route.scope.filter = AWKWARD.into();
    route.select("Pod/a/b");
    assert_eq!(route.fragment(), "#/pods?q=a%26b%3Dc%20%23%3F%25%20%22%3C%C3%A9%3E%27%29&sel=Pod/a/b");
    assert_eq!(understood(""), Route::default());
}

#[test]
fn a_link_names_its_file_and_not_the_files_position_or_title() {
    let place = Place {
        file: "shop/pods.yaml".into(),
        text: Origin { file: 81, start: 0, end: 40 },
        title: "case.tar/shop/pods.yaml".into(),
        ..Place::default()
    };
    let route = Route { text: Some(place), ..Route::default() };
    assert_eq!(route.fragment(), "#/overview?file=shop/pods.yaml&bytes=0-40");
}

#[test]
fn the_first_releases_json_is_upgraded() {
    let json = r#"{"text":{"file":37,"start":0,"end":115},"focus":[46,115],"needle":"x y","title":"t","is_log":true}"#;
    let route = understood(&format!("#/overview?pick=1&text={json}"));
    assert_eq!(route.fragment(), "#/overview?pick=1&nth=37&bytes=0-115&at=46-115&find=x%20y&log=1");
    assert_eq!(understood(&route.fragment()), route);
}

#[test]
fn what_is_not_understood_is_named_and_the_rest_is_kept() {
    let link = ParsedLink::parse("#/pods?q=%zz&tz=mars&from=1&to=99999999999999999&text=%7B%22te&colour=red");
    assert_eq!(link.not_understood, ["tz", "to", "colour", "text"]);
    assert_eq!(link.route.fragment(), "#/pods?q=%25zz");
    assert_eq!(ParsedLink::parse("#/timeline?from=1").not_understood, ["from"]);
    assert_eq!(ParsedLink::parse("#/pods?file=a&bytes=9-1").not_understood, ["bytes"]);
}

#[test]
fn the_object_and_the_range_carry_between_the_screens_that_share_them() {
    let carried = |fragment: &str, screen| understood(fragment).carried_to(screen).fragment();
    let timeline = "#/timeline?ns=shop&q=cart&from=1&to=9&sel=Pod/shop/web";
    assert_eq!(carried(timeline, ScreenName::LOGS), "#/logs?ns=shop&from=1&to=9&around=Pod/shop/web&sel=Pod/shop/web");
    assert_eq!(carried(timeline, ScreenName::PODS), "#/pods?ns=shop&sel=Pod/shop/web");
    assert_eq!(carried("#/map?from=1&to=9&around=Node//a", ScreenName::EVENTS), "#/events?from=1&to=9&around=Node//a");
    assert_eq!(carried("#/pods?ns=shop&sel=Node//a", ScreenName::MAP), "#/map?around=Node//a&sel=Node//a");
    assert_eq!(carried("#/sources?sel=file:a/b/c", ScreenName::LOGS), "#/logs?sel=file:a/b/c");
}

#[test]
fn an_events_key_names_its_object() {
    let named = Named::by("event:BackOff/Pod/shop/web~0a1b2c3d");
    assert_eq!(named, Some(Named { kind: "Pod", namespace: "shop", name: "web" }));
    assert_eq!(Named::by("object:12"), None);
}
