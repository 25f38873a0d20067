//! What differs between two dumps: what an engineer asks first, the findings, the logs, and then every object.

mod changes;
mod fields;
mod findings;
mod groups;
mod headline;
mod highlights;
pub mod json;
mod kinship;
pub mod marks;
mod pairs;
mod particular;
mod patterns;
mod selection;

pub use changes::{Fate, ObjectChange, kind_of};
pub use findings::Outcome;
pub use headline::shown_value;
pub use highlights::{Contrast, Topic};
pub use kinship::{Kinship, Relation};
pub use patterns::NewPattern;
pub use selection::Selection;

use self::changes::Changes;
use self::particular::Site;
use self::patterns::NewPatterns;
use super::{facts, sources};
use crate::api::choices::Noise;
use crate::link::{Dump, Object, ObjectId};
use crate::model::words;
use crate::query::Analysis;

/// Stands for the value of a [`Contrast`] whose thing is not there.
pub const NOT_THERE: &str = "(none)";

/// Which of the two dumps.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Era {
    Before,
    After,
}

#[derive(Clone, Copy)]
pub struct Dumps<'a> {
    pub before: &'a Analysis,
    pub after: &'a Analysis,
}

/// An object of one of the dumps.
#[derive(Clone, Copy)]
pub struct Located {
    pub era: Era,
    pub id: ObjectId,
}

impl<'a> Dumps<'a> {
    pub fn of(self, era: Era) -> &'a Analysis {
        match era {
            Era::Before => self.before,
            Era::After => self.after,
        }
    }

    pub fn object(self, located: Located) -> &'a Object {
        &self.of(located.era).dump[located.id]
    }
}

/// One of the dumps, as the parts of a comparison see it.
struct Side<'a> {
    analysis: &'a Analysis,
    dump: &'a Dump,
    site: Site,
}

/// The outcome of comparing. It borrows nothing, so it can be kept while the page asks for its parts.
pub struct Compared {
    /// The names of the earlier and the later dump.
    pub titles: [String; 2],
    pub kinship: Kinship,
    /// Kinds that only one of the dumps holds.
    pub not_compared: Vec<String>,
    is_backwards: bool,
    topics: Vec<Topic>,
    findings: Vec<(Outcome, usize)>,
    patterns: NewPatterns,
    changes: Changes,
}

impl Compared {
    pub fn new(dumps: Dumps, noise: Noise) -> Self {
        let kinship = kinship::of(&dumps.before.dump, &dumps.after.dump);
        let relation = kinship.relation;
        let [before, after] = [dumps.before, dumps.after].map(|analysis| {
            let site = if relation.is_apart() { Site::of(&analysis.dump) } else { Site::default() };
            Side { analysis, dump: &analysis.dump, site }
        });
        let (old_kinds, new_kinds) = (pairs::kinds(before.dump), pairs::kinds(after.dump));
        let captures = before.dump.captured().zip(after.dump.captured());
        Self {
            titles: [label(before.dump), label(after.dump)],
            kinship,
            not_compared: old_kinds.symmetric_difference(&new_kinds).map(|kind| (*kind).into()).collect(),
            is_backwards: captures.is_some_and(|(old, new)| 0 < new && new < old) && old_kinds == new_kinds,
            topics: highlights::topics(&before, &after, relation),
            findings: findings::sort(&before, &after, relation),
            patterns: patterns::new_in(&before, &after),
            changes: changes::between(&before, &after, relation, noise),
        }
    }

    /// What a reader must know of how the dumps were compared, a sentence each.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.is_backwards && self.kinship.relation == Relation::Same {
            notes.push("The dump that counts as the later one seems to have been captured first.".into());
        }
        let Changes { particular_objects, particular_fields, .. } = self.changes;
        if particular_objects + particular_fields > 0 {
            notes.push(format!(
                "Left out as noise: {} and {} that are particular to each cluster, such as certificates, addresses \
                 and generated names.",
                words::count(particular_objects, "object"),
                words::count(particular_fields, "field"),
            ));
        }
        if !self.not_compared.is_empty() {
            notes.push(format!("Not compared, since one dump has none: {}.", self.not_compared.join(", ")));
        }
        let untold = self.topics.iter().filter(|topic| !topic.is_compared).map(|topic| topic.title.to_lowercase());
        let untold: Vec<String> = untold.collect();
        if !untold.is_empty() {
            notes.push(format!("Not told by both dumps: {}.", untold.join(", ")));
        }
        notes.extend(self.patterns.caveats.iter().cloned());
        notes
    }
}

/// A dump's name, with what tells two of one name apart.
fn label(dump: &Dump) -> String {
    // On the command line, two dumps often lie under one folder, so the first part of a path is not enough.
    let name = shared_path(dump).map_or_else(|| sources::title(dump), String::from);
    let captured = facts::captured(dump);
    if captured.is_empty() { name } else { format!("{name}, captured {captured}") }
}

/// The only file, or the deepest folder that holds them all.
fn shared_path(dump: &Dump) -> Option<&str> {
    let mut shared = dump.files.first()?.path.as_str();
    for file in &dump.files {
        while !file.path.strip_prefix(shared).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
            shared = shared.rsplit_once('/')?.0;
        }
    }
    Some(shared).filter(|path| !path.is_empty())
}
