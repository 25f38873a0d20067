//! The records of all files become one dump: identity, merging, clocks, owners, selectors and references.
//!
//! Files are visited in an order that their names and dates decide, so the result does not depend on how they came.

mod adoption;
mod alert;
mod anchors;
mod blame;
mod clock;
mod clusters;
mod coverage;
mod dump;
mod environment;
mod event;
mod event_fields;
mod event_records;
mod former;
mod identity;
mod incarnations;
mod linker;
mod logs;
mod mentions;
mod merge;
mod names;
mod object;
mod owners;
mod pairing;
mod phrase;
mod platform;
mod ports;
mod readiness;
mod references;
mod release;
mod services;
mod sighting;
mod sources;
mod startup;
mod subjectless;
mod unnamed;

pub use adoption::Piece;
pub use alert::{Alert, AlertState};
pub use blame::{Blamed, blamed};
pub use clock::{Basis, Clock};
pub use dump::Dump;
pub use event::{Event, EventId};
use linker::Linker;
pub use logs::{AttachedLog, LogId};
pub use object::{Link, Object, ObjectId, RecordId};
pub use phrase::{Phrase, Wording};
pub use platform::{LostNode, lost_nodes};
pub use ports::{PortFit, port_fit};
pub use services::Backends;
pub use startup::{StartupSpan, StartupStep};

pub use crate::kinds::reference::Relation;
use crate::read::file::File;

pub fn link(mut files: Vec<File>) -> Dump {
    crate::bundle::name_files(&mut files);
    number_origins(&mut files);
    let mut dump = link_records(&files);
    dump.files = files;
    owners::note_cut_chains(&mut dump);
    release::print_statuses_as_it_did(&mut dump);
    dump
}

fn number_origins(files: &mut [File]) {
    for (index, file) in files.iter_mut().enumerate() {
        for record in &mut file.records {
            record.origin.file = index;
        }
        for log in &mut file.logs {
            log.origin.file = index;
        }
    }
}

fn link_records(files: &[File]) -> Dump {
    let mut linker = Linker::new(files);
    identity::add_objects(&mut linker);
    merge::merge_records(&mut linker);
    adoption::add_fragments(&mut linker);
    let events = event_records::add_named_events(&mut linker);
    incarnations::elect_latest(&mut linker);
    owners::link(&mut linker);
    references::link(&mut linker);

    // What files share tells their cluster, and that tells which of them are history.
    let service_links = services::find_links(&linker);
    let clusters = clusters::Clusters::of(&linker, &events.sightings, &service_links);
    let anchors = anchors::find(&linker, &events);
    linker.clocks = clock::clocks(&linker, &clusters, &anchors);
    linker.coverage = coverage::Coverage::of(&linker, &events.sightings);

    pairing::add_rows(&mut linker, &events.rows);
    subjectless::add(&mut linker, &events.subjectless);
    incarnations::place_events(&mut linker);
    event_records::index_by_time(&mut linker);
    mentions::link(&mut linker);
    adoption::link_replica_sets(&mut linker);
    former::mark(&mut linker, &clusters);
    services::connect_present(&mut linker, service_links);
    logs::attach(&mut linker, files);
    platform::link(&mut linker);
    alert::link(&mut linker);
    linker.finish()
}
