//! The helper's side of a shared load: it digests and stores its logs, on another core.

use std::io::Read;
use std::ops::ControlFlow;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::division::{Division, is_one_log};
use super::file;
use super::intake::{Intake, Seen};
use crate::api::protocol::Packed;
use crate::bundle;
use crate::logs::digest::{Digest, Digester};
use crate::logs::store::{Blocks, Keeper};
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Store};
use crate::source::encoding;
use crate::source::failure::Failure;

/// A log that the helper has read as far as it can be read.
#[derive(Serialize, Deserialize)]
pub struct HelpedLog {
    /// Inputs are numbered from the first that the helper was given.
    pub(super) member: Packed,
    pub(super) path: String,
    pub(super) seen: Seen,
    pub(super) digest: Digest,
    /// Where its text is in the helper's store. `None` where the input itself holds that text as it is.
    pub(super) stored: Option<Blocks>,
}

/// Leaves out a log that cannot be fetched or finds no room. The other reader then meets the cause itself, and tells of it.
///
/// `progress` is given the bytes of all the inputs that have been passed.
pub fn read_share(inputs: &[Input], store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> Vec<HelpedLog> {
    let mut division = Division::default();
    let mut logs = Vec::new();
    let mut passed = 0;
    for (number, input) in inputs.iter().enumerate() {
        if division.begin_input(input.bytes.length()) {
            archive::walk(input, store, &|bytes| progress(passed + bytes), &mut |entry| {
                if let Content::File { reader, direct, estimated_bytes } = entry.content
                    && !file::is_macos_fork(entry.path)
                    && division.assign_to_helper(estimated_bytes, || is_one_log(&bundle::place(entry.path).role))
                {
                    let member = Packed { input: number, ordinal: entry.ordinal };
                    let source = if direct.is_some() { Source::Seekable } else { Source::Packed };
                    logs.extend(read_log(member, entry.path, reader, source, store));
                }
                ControlFlow::Continue(())
            });
        }
        passed += input.bytes.length();
    }
    logs
}

#[derive(PartialEq)]
enum Source {
    Seekable,
    Packed,
}

fn read_log(
    member: Packed,
    path: &str,
    bytes: &mut dyn Read,
    source: Source,
    store: &Rc<dyn Store>,
) -> Option<HelpedLog> {
    let mut decoded = encoding::decode(bytes);
    let mut intake = Intake::new(&mut decoded.reader);
    intake.digester = Some(Digester::default());
    if source == Source::Packed || !decoded.verbatim {
        intake.keeper = Some(Keeper::new(store.clone()));
    }
    intake.read_to_the_end();
    let Intake { seen, digester, keeper, .. } = intake;
    if matches!(seen.failure, Some(Failure::Ours(_))) {
        return None;
    }
    let stored = match keeper {
        Some(keeper) => Some(keeper.finish().ok()?.into_blocks()),
        None => None,
    };
    Some(HelpedLog { member, path: path.into(), seen, digest: digester?.finish(), stored })
}
