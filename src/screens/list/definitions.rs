//! What each list holds, and its columns.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::column::{Column, Datum, column};
use super::values::{
    conditions, count, event, images, node, pull, ratio, requested, service_pods, service_ports, text,
};
use crate::api::view::{List, Style};
use crate::kinds;
use crate::kinds::health;
use crate::link::{Event, Object, Relation};
use crate::model::health::Health;
use crate::model::{time, words};
use crate::query::{Analysis, Item};

type GroupName = for<'a> fn(&'a Analysis, Item) -> Cow<'a, str>;

pub struct Definition {
    pub items: fn(&Analysis) -> Vec<Item>,
    pub columns: &'static [Column],
    pub groups: &'static [(&'static str, GroupName)],
}

const NAME: Column = column("Name", Style::Name, -220, |analysis, item| text(analysis.object(item).display_name()));
const NAMESPACE: Column =
    column("Namespace", Style::Name, -165, |analysis, item| text(&*analysis.object(item).namespace));
const KIND: Column = column("Kind", Style::Text, 150, |analysis, item| {
    text(if event(analysis, item).is_some() { "Event" } else { &analysis.object(item).kind.name })
});
const STATUS: Column = column("Status", Style::Status, 190, |analysis, item| {
    let object = analysis.object(item);
    let missing = if object.former { "earlier, replaced" } else { "not in this dump" };
    Datum::Status(if object.is_inferred() { missing } else { &object.status }.into(), analysis.health(object))
});
const AGE: Column = column("Age", Style::Number, 66, |analysis, item| {
    analysis.dump.age(analysis.object(item)).map_or(Datum::Unknown, |age| Datum::Number(age, time::age))
});
const FINDING: Column = column("Finding", Style::Status, 140, |analysis, item| {
    analysis
        .finding_of(item)
        .map_or(Datum::Unknown, |finding| Datum::Status(finding.rule_name().into(), finding.health()))
});
const OBJECT: Column = column("Object", Style::Name, -200, |analysis, item| {
    let object = analysis.object(item);
    Datum::Object(&object.kind.name, object.display_name())
});
const LAST_SEEN: Column = column("Last seen", Style::Text, 156, |analysis, item| {
    event(analysis, item).and_then(|event| Some(Datum::When(event.last?, event.file()))).unwrap_or(Datum::Unknown)
});

/// Trouble first, then by namespace and name.
fn objects(analysis: &Analysis, wanted: impl Fn(&Object) -> bool) -> Vec<Item> {
    let listed = analysis.dump.objects.iter().filter(|object| wanted(object) && !object.name.is_empty());
    let rank = |object: &Object| {
        Some(analysis.health(object))
            .filter(|health| *health >= Health::Recovered)
            .map(|health| (health.is_bad() || !object.is_inferred(), health))
    };
    let mut objects: Vec<_> = listed
        .map(|object| {
            (
                Reverse(rank(object).filter(|rank| rank.0)),
                object.is_inferred(),
                &*object.namespace,
                &*object.name,
                object.id,
            )
        })
        .collect();
    objects.sort();
    objects.into_iter().map(|object| Item::Object(object.4)).collect()
}

/// Latest first. Times that only count back from an undated capture come after the dated ones.
fn events(analysis: &Analysis) -> Vec<Item> {
    analysis.dump.chronology.iter().rev().copied().map(Item::Event).collect()
}

const PODS: Definition = Definition {
    items: |analysis| objects(analysis, |object| object.is(kinds::POD)),
    columns: &[
        NAME,
        NAMESPACE,
        column("Ready", Style::Number, 62, |analysis, item| {
            ratio(analysis.object(item).summary.as_ref().map(|it| (it.ready.into(), it.total.into())))
        }),
        STATUS,
        column("Restarts", Style::Number, 76, |analysis, item| {
            count(analysis.object(item).summary.as_ref().map(|summary| summary.restarts))
        }),
        AGE,
        FINDING,
        column("Node", Style::Name, -150, |analysis, item| text(node(analysis, item))),
        column("IP", Style::Name, 116, |analysis, item| text(analysis.object(item).at("status.podIP").text())),
    ],
    groups: &[
        ("node", node),
        ("owner", |analysis, item| analysis.dump.workload(analysis.object(item)).title().into()),
        ("image", images),
    ],
};

const SERVICES: Definition = Definition {
    items: |analysis| objects(analysis, |object| object.is(kinds::SERVICE)),
    columns: &[
        NAME,
        NAMESPACE,
        column("Type", Style::Text, 104, |analysis, item| text(analysis.object(item).at("spec.type").text())),
        column("Ports", Style::Text, -145, |analysis, item| text(service_ports(analysis.object(item)))),
        column("Pods", Style::Status, 140, service_pods),
        FINDING,
        column("Selector", Style::Name, -150, |analysis, item| {
            text(analysis.object(item).at("spec.selector").pairs().join(","))
        }),
        column("Cluster IP", Style::Name, 120, |analysis, item| {
            text(analysis.object(item).at("spec.clusterIP").text())
        }),
        AGE,
    ],
    groups: &[],
};

const WORKLOADS: Definition = Definition {
    items: |analysis| {
        objects(analysis, |object| {
            object.kind.is_workload() && (object.is(kinds::JOB) || analysis.dump.workload(object).id == object.id)
        })
    },
    columns: &[
        NAME,
        KIND,
        NAMESPACE,
        column("Ready", Style::Number, 62, |analysis, item| {
            ratio(health::replicas(analysis.object(item).kind.id(), analysis.object(item).root()))
        }),
        STATUS,
        FINDING,
        AGE,
        column("Images", Style::Name, -180, |analysis, item| text(images(analysis, item))),
    ],
    groups: &[],
};

const NODES: Definition = Definition {
    items: |analysis| objects(analysis, |object| object.is(kinds::NODE)),
    columns: &[
        Column { width: -160, ..NAME },
        Column { width: 140, ..STATUS },
        column("Pods", Style::Number, 54, |analysis, item| {
            count(Some(
                analysis
                    .object(item)
                    .linked_from(Relation::RunsOn)
                    .filter(|pod| !analysis.dump.is_absent(&analysis.dump[*pod]))
                    .count() as i64,
            ))
        }),
        column("CPU requests", Style::Text, 140, |analysis, item| requested(analysis, item, "cpu")),
        column("Memory requests", Style::Text, 196, |analysis, item| requested(analysis, item, "memory")),
        column("Conditions", Style::Text, -120, |analysis, item| text(conditions(analysis.object(item)))),
        column("Taints", Style::Name, -150, |analysis, item| {
            let taints = analysis
                .object(item)
                .root()
                .each("spec.taints")
                .map(|taint| format!("{}:{}", taint.text_at("key"), taint.text_at("effect")));
            text(taints.collect::<Vec<_>>().join(", "))
        }),
        Column { width: 130, ..FINDING },
        column("Version", Style::Text, 90, |analysis, item| {
            text(analysis.object(item).at("status.nodeInfo.kubeletVersion").text())
        }),
    ],
    groups: &[],
};

const EVENTS: Definition = Definition {
    items: events,
    columns: &[
        LAST_SEEN,
        column("Type", Style::Status, 160, |analysis, item| {
            let Some(event) = event(analysis, item) else { return Datum::Unknown };
            let (health, is_past) = (
                analysis.event_health(event),
                analysis.finding_of(item).is_some_and(|finding| finding.label() == "past"),
            );
            Datum::Status(
                if health != Health::Recovered {
                    event.event_type()
                } else if is_past {
                    "Warning, past"
                } else {
                    "Warning, recovered"
                }
                .into(),
                health,
            )
        }),
        column("Reason", Style::Text, 150, |analysis, item| text(event(analysis, item).map_or("", Event::reason))),
        OBJECT,
        column("Count", Style::Number, 60, |analysis, item| count(event(analysis, item).and_then(|event| event.count))),
        column("Message", Style::Text, -290, |analysis, item| text(event(analysis, item).map_or("", Event::message))),
        Column { width: 120, ..NAMESPACE },
    ],
    groups: &[
        ("reason", |analysis, item| event(analysis, item).map_or("", Event::reason).into()),
        ("object", |analysis, item| analysis.object(item).title().into()),
    ],
};

const RESOURCES: Definition = Definition {
    items: |analysis| objects(analysis, |_| true),
    columns: &[
        NAME,
        Column { width: 190, ..KIND },
        NAMESPACE,
        STATUS,
        FINDING,
        AGE,
        column("Conditions", Style::Text, -180, |analysis, item| text(conditions(analysis.object(item)))),
    ],
    groups: &[("kind", |analysis, item| (*analysis.object(item).kind.name).into())],
};

const PULLS: Definition = Definition {
    items: |analysis| {
        let mut pulls: Vec<_> =
            analysis.dump.events.iter().filter_map(|event| Some((Reverse(event.pull()?.0), event.id))).collect();
        pulls.sort();
        pulls.into_iter().map(|(_, id)| Item::Event(id)).collect()
    },
    columns: &[
        column("Image", Style::Name, -320, |analysis, item| {
            text(event(analysis, item).and_then(Event::image).unwrap_or(""))
        }),
        column("Took", Style::Number, 90, |analysis, item| {
            pull(analysis, item).map_or(Datum::Unknown, |(took, _)| Datum::Number(took, time::duration))
        }),
        column("Size", Style::Number, 96, |analysis, item| {
            pull(analysis, item)
                .and_then(|pull| pull.1)
                .map_or(Datum::Unknown, |size| Datum::Number(size as i64, |size| words::bytes(size as u64)))
        }),
        OBJECT,
        column("Node", Style::Name, -150, |analysis, item| text(node(analysis, item))),
        LAST_SEEN,
    ],
    groups: &[("node", node)],
};

const SEARCH: Definition = Definition {
    items: |analysis| objects(analysis, |object| !object.is_inferred()).into_iter().chain(events(analysis)).collect(),
    // The last cell is filled in by the search.
    columns: &[NAME, KIND, NAMESPACE, column("Match", Style::Text, -420, |_, _| Datum::Unknown)],
    groups: &[],
};

pub fn of(list: List) -> &'static Definition {
    match list {
        List::Pods => &PODS,
        List::Services => &SERVICES,
        List::Workloads => &WORKLOADS,
        List::Nodes => &NODES,
        List::Events => &EVENTS,
        List::Pulls => &PULLS,
        List::Search => &SEARCH,
        List::Resources | List::Files => &RESOURCES,
    }
}
