//! The records of all files become one dump: identity, merging, clocks, owners, selectors and references.

mod clock;
mod coverage;
mod dump;
mod environment;
mod event;
mod identity;
mod linker;
mod logs;
mod mentions;
mod merge;
mod object;
mod owners;
mod pairing;
mod phrase;
mod references;
mod services;
mod sighting;
mod startup;

pub use clock::{Basis, Clock};
pub use dump::Dump;
pub use event::{Event, EventId};
pub use logs::{AttachedLog, LogId};
pub use mentions::{Blamed, blamed};
pub use object::{Link, Object, ObjectId, RecordId};

pub use crate::kinds::reference::Relation;
pub use phrase::{Phrase, Wording};
pub use services::{Backends, PortFit, port_fit};
pub use startup::{StartupSpan, StartupStep};

use crate::read::file::File;
use linker::Linker;

pub fn link(mut files: Vec<File>) -> Dump {
    crate::bundle::name_files(&mut files);
    for (index, file) in files.iter_mut().enumerate() {
        let origins = file.records.iter_mut().map(|record| &mut record.origin);
        origins.chain(file.logs.iter_mut().map(|log| &mut log.origin)).for_each(|origin| origin.file = index);
    }
    let mut dump = Dump::default();
    identity::add_objects(&mut dump, &files);
    merge::merge_records(&mut dump, &files);
    let (mut pairing, sightings) = pairing::Pairing::named(&mut dump, &files);
    dump.coverage = coverage::Coverage::of(&dump, &files, &sightings);
    owners::link(&mut dump);
    references::link(&mut dump);
    services::link(&mut dump);
    dump.clocks = clock::clocks(&dump, &files, &sightings, &pairing.anchors(&dump, &files));
    pairing.finish(&mut dump, &files);
    mentions::link(&mut dump);
    let mut linker = Linker { dump };
    logs::attach(&mut linker, &files);
    let mut dump = linker.dump;
    dump.files = files;
    dump.finish();
    dump
}
