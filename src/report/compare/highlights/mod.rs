//! What an engineer asks first of two dumps: version, platform, nodes, operators, storage, images and replicas.

mod platform;
mod workloads;

use std::collections::BTreeMap;

use super::particular::Site;
use super::{Era, Located, Relation, Side};
use crate::cluster::Cluster;
use crate::link::{Dump, Object, ObjectId};

/// Something that a dump states, under a name that the other dump would give it too.
struct Fact {
    name: String,
    value: String,
    object: Option<ObjectId>,
    is_unwell: bool,
}

impl Fact {
    fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), object: None, is_unwell: false }
    }

    fn of(object: &Object, value: String) -> Self {
        Self { name: object.title(), value, object: Some(object.id), is_unwell: object.health.is_bad() }
    }
}

/// The dump that is asked for its facts.
struct Asked<'a> {
    cluster: Cluster<'a>,
    site: &'a Site,
    other: &'a Dump,
    relation: Relation,
}

/// A way to get facts of one sort from a dump, by what it means that one of them is missing.
#[derive(Clone, Copy)]
enum Question {
    /// A dump that gives any gives them all, so the thing is not there.
    Listing(fn(&Asked) -> Vec<Fact>),
    /// The dump does not tell.
    Detail(fn(&Asked) -> Vec<Fact>),
}

const TOPICS: [(&str, &[Question]); 7] = [
    ("Version", &[Question::Detail(platform::versions), Question::Detail(platform::node_software)]),
    ("Platform", &[Question::Detail(platform::platform)]),
    (
        "Nodes",
        &[
            Question::Listing(platform::node_counts),
            Question::Detail(platform::node_sizes),
            Question::Listing(platform::node_states),
        ],
    ),
    ("Operators", &[Question::Listing(platform::operators), Question::Listing(platform::installed_operators)]),
    (
        "Storage",
        &[
            Question::Detail(platform::default_class),
            Question::Listing(platform::storage_classes),
            Question::Listing(platform::storage_drivers),
            Question::Listing(platform::claims),
        ],
    ),
    ("Images", &[Question::Detail(workloads::images)]),
    ("Replicas", &[Question::Listing(workloads::replicas)]),
];

/// A fact in which the dumps differ. A value is `None` where the thing is not there.
pub struct Contrast {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub object: Option<Located>,
    is_unwell: bool,
}

pub struct Topic {
    pub title: &'static str,
    /// Whether both dumps tell of it.
    pub is_compared: bool,
    pub contrasts: Vec<Contrast>,
}

pub(super) fn topics(before: &Side, after: &Side, relation: Relation) -> Vec<Topic> {
    let [old, new] = [(before, after), (after, before)].map(|(side, other)| Asked {
        cluster: Cluster::main(side.dump),
        site: &side.site,
        other: other.dump,
        relation,
    });
    let mut topics = Vec::new();
    for (title, questions) in TOPICS {
        let answers: Vec<Vec<Contrast>> = questions.iter().filter_map(|own| contrasts(*own, &old, &new)).collect();
        topics.push(Topic {
            title,
            is_compared: !answers.is_empty(),
            contrasts: answers.into_iter().flatten().collect(),
        });
    }
    topics
}

/// What is unwell comes first, and then what both have. `None` where the dumps cannot be compared in this.
fn contrasts(question: Question, old: &Asked, new: &Asked) -> Option<Vec<Contrast>> {
    let (Question::Listing(ask) | Question::Detail(ask)) = question;
    let mut by_name = BTreeMap::<String, [Option<Fact>; 2]>::new();
    for (position, asked) in [old, new].into_iter().enumerate() {
        let facts = ask(asked);
        if facts.is_empty() {
            return None;
        }
        for fact in facts {
            let both = by_name.entry(fact.name.clone()).or_default();
            both[position] = Some(fact);
        }
    }
    if matches!(question, Question::Detail(_)) {
        by_name.retain(|_, both| both.iter().all(Option::is_some));
    }
    if by_name.is_empty() {
        return None;
    }
    let mut contrasts: Vec<Contrast> = by_name.into_iter().map(|(name, both)| contrast(name, both)).collect();
    contrasts.retain(|contrast| contrast.before != contrast.after);
    contrasts.sort_by_key(|contrast| (!contrast.is_unwell, contrast.before.is_none() || contrast.after.is_none()));
    Some(contrasts)
}

fn contrast(name: String, [old, new]: [Option<Fact>; 2]) -> Contrast {
    let located = |era, fact: &Option<Fact>| Some(Located { era, id: fact.as_ref()?.object? });
    Contrast {
        name,
        object: located(Era::After, &new).or(located(Era::Before, &old)),
        is_unwell: old.iter().chain(&new).any(|fact| fact.is_unwell),
        before: old.map(|fact| fact.value),
        after: new.map(|fact| fact.value),
    }
}
