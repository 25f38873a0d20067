//! A case file: a zip with `case.json` first, and below `dump/` the dump's inputs as they were given.
//!
//! It is taken apart before the engine sees it, so that all else deals with the very inputs that were saved.

mod patched;
mod read;
mod write;

pub use read::{inputs, is_named_as_case, open, unpack};
pub use write::write;

const DUMP_FOLDER: &str = "dump";

/// A zip holds a name only once, so a second input of one path goes below `dump-2/`.
fn member_name(path: &str, repeat: usize) -> String {
    let path = path.trim_start_matches('/');
    if repeat > 1 { format!("{DUMP_FOLDER}-{repeat}/{path}") } else { format!("{DUMP_FOLDER}/{path}") }
}

/// The inverse of [`member_name`]. `None` for a member that is no part of the dump.
fn input_path(member: &str) -> Option<&str> {
    let (folder, path) = member.split_once('/')?;
    let repeat = folder.strip_prefix(DUMP_FOLDER)?;
    (repeat.is_empty() || repeat.strip_prefix('-')?.parse::<usize>().is_ok()).then_some(path)
}
