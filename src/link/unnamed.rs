//! The object of an event that does not name one: by what the event and its neighbours say, and else by what it fits.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::adoption::{Candidates, Piece, Stage, Wanted};
use super::{Linker, ObjectId, event_fields};
use crate::kinds::subject::{self, Named};
use crate::kinds::{self, Kind, KindId};
use crate::model::tree::Value;
use crate::read::record::Record;

/// The controllers that let the API server complete their pods' names.
const POD_MAKERS: [KindId; 4] = [kinds::DAEMON_SET, kinds::JOB, kinds::REPLICA_SET, kinds::REPLICATION_CONTROLLER];

/// A list, table or `Events:` section.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Listing {
    file: usize,
    number: u32,
}

impl Listing {
    fn of(record: &Record) -> Self {
        Self { file: record.origin.file, number: record.listing }
    }
}

/// Whether all that name something name the same.
#[derive(Clone, Copy, Default)]
enum Consensus<T> {
    #[default]
    Silent,
    Agreed(T),
    Divided,
}

impl<T: Copy + PartialEq> Consensus<T> {
    fn hear(&mut self, said: Option<T>) {
        match (*self, said) {
            (_, None) => {}
            (Self::Silent, Some(said)) => *self = Self::Agreed(said),
            (Self::Agreed(agreed), Some(said)) if agreed == said => {}
            _ => *self = Self::Divided,
        }
    }

    fn agreed(self) -> Option<T> {
        if let Self::Agreed(said) = self { Some(said) } else { None }
    }
}

/// What some rows reveal about all rows of their listing.
#[derive(Clone, Copy, Default)]
struct OfListing<'a> {
    /// A table without a NAMESPACE column shows one namespace, so a message that names it names it for every row.
    namespace: Consensus<&'a str>,
    kind: Consensus<&'a str>,
}

/// What some rows reveal about those of their listing that are about the same kind.
#[derive(Clone, Copy, Default)]
struct OfKind<'a> {
    name: Consensus<&'a str>,
    has_warning: bool,
    /// Of the last warning that tells one.
    stage: Option<Stage>,
    /// The object that the last row without a name got.
    object: Option<ObjectId>,
}

#[derive(Default)]
pub struct Clues<'a> {
    listings: FxHashMap<Listing, OfListing<'a>>,
    kinds: FxHashMap<(Listing, &'a str), OfKind<'a>>,
    /// The objects that each file's events are about, and that have no record.
    inferred: FxHashMap<(usize, KindId), Consensus<ObjectId>>,
    candidates: Candidates,
}

fn own_kind(event: Value<'_>) -> Option<&str> {
    let (source, reason) = (event.text_at("source.component"), event.text_at("reason"));
    let stated = event_fields::regarding(event).get("kind").non_empty();
    stated.or_else(|| subject::kind_of_event(source, reason, event_fields::message(event)))
}

fn named_in<'a>(kind: &str, event: Value<'a>) -> Option<Named<'a>> {
    subject::named_in(kind, event.text_at("reason"), event_fields::message(event))
}

/// Whether it was made from a message that stood alone.
fn is_lone(record: &Record) -> bool {
    record.printed().get("lone").is_true()
}

impl<'a> Clues<'a> {
    pub fn learn(&mut self, record: &'a Record) {
        let row = record.root();
        let regarding = event_fields::regarding(row);
        let (stated_name, reason) = (regarding.get("name").non_empty(), row.text_at("reason"));
        let lacks_namespace = !regarding.get("namespace").exists();
        if stated_name.is_some() && !is_lone(record) && !(lacks_namespace && matches!(reason, "Scheduled" | "BackOff"))
        {
            return;
        }
        let kind = own_kind(row);
        let named = named_in(kind.unwrap_or(""), row);
        let of_listing = self.listings.entry(Listing::of(record)).or_default();
        of_listing.kind.hear(kind.filter(|_| !is_lone(record)));
        of_listing
            .namespace
            .hear(named.map(|named| named.namespace).filter(|name| lacks_namespace && !name.is_empty()));
        let of_kind = self.kinds.entry((Listing::of(record), kind.unwrap_or(""))).or_default();
        // Some versions of `get events` print a kind and no name, for many objects. A section has counts.
        let is_of_many_objects = regarding.get("kind").exists() && row.get("count").integer().is_none();
        if is_lone(record) || !(is_of_many_objects || stated_name.is_some()) {
            of_kind.name.hear(stated_name.or(named.map(|named| named.name)));
        }
        if row.text_at("type") != "Normal" {
            of_kind.has_warning = true;
            of_kind.stage = Stage::of_warning(reason, event_fields::message(row)).or(of_kind.stage);
        }
    }

    /// The name of the kind that an event is about. Empty where nothing tells.
    pub fn kind(&self, record: &'a Record) -> &'a str {
        own_kind(record.root()).or_else(|| self.listings.get(&Listing::of(record))?.kind.agreed()).unwrap_or("")
    }

    pub fn namespace(&self, record: &Record) -> Option<&'a str> {
        self.listings.get(&Listing::of(record))?.namespace.agreed()
    }

    pub fn remember(&mut self, linker: &Linker, record: &Record, about: ObjectId) {
        if linker.files[record.origin.file].is_paste && linker[about].is_inferred() {
            self.inferred
                .entry((record.origin.file, linker[about].kind.id()))
                .or_insert(Consensus::Silent)
                .hear(Some(about));
        }
    }

    /// For an event without a name.
    pub fn object(&mut self, linker: &mut Linker, record: &'a Record, kind: &Rc<Kind>, namespace: &'a str) -> ObjectId {
        let file = record.origin.file;
        let key = (Listing::of(record), self.kind(record));
        let told = self.kinds.get(&key).copied().unwrap_or_default();
        let by_neighbours = told.name.agreed().map(|name| Named { namespace: "", name });
        if let Some(named) = named_in(&kind.name, record.root()).or(by_neighbours) {
            let namespace = if namespace.is_empty() { named.namespace } else { namespace };
            let known = || POD_MAKERS.iter().find_map(|maker| linker.find_named(*maker, namespace, named.name));
            let maker = if kind.name.is_empty() { known().map(|maker| maker.id) } else { None };
            return maker.unwrap_or_else(|| linker.resolve(kind, namespace, named.name, "", file));
        }
        let namespace = record.root().at("metadata.namespace").non_empty().unwrap_or(namespace);
        // Rows in a run that agree in kind and namespace share one.
        if let Some(shared) = told.object.filter(|id| namespace.is_empty() || &*linker[*id].namespace == namespace) {
            return shared;
        }
        let wanted = Wanted { kind: kind.id(), namespace, name_start: "", stage: told.stage, file };
        let may_fit = !kind.name.is_empty() && (told.has_warning || !kind.is(kinds::POD));
        let fitting = if may_fit { self.candidates.only_fit(linker, wanted) } else { None };
        let beside = || self.inferred.get(&(file, kind.id())).filter(|_| may_fit && is_lone(record))?.agreed();
        let id = fitting.or_else(beside).unwrap_or_else(|| linker.add_object(kind, namespace, "", file));
        linker.note_guess(id, Piece::Events);
        self.kinds.entry(key).or_default().object = Some(id);
        id
    }
}
