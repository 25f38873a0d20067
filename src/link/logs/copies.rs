//! Logs that the dump holds more than once. The files stay among the sources, but only one of them counts as the log.

use rustc_hash::{FxHashMap, FxHashSet};

use super::AttachedLog;
use crate::bundle;
use crate::link::ObjectId;
use crate::read::file::File;

/// Logs shorter than this may be alike by chance.
const FEW_LINES: u64 = 100;

pub fn drop_copies(logs: &mut Vec<AttachedLog>, files: &[File]) {
    drop_repeats(logs, files);
    drop_followed_links(logs, files);
}

/// Two logs that agree in all of this are one.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    pod: Option<ObjectId>,
    container: &'a str,
    previous: bool,
    /// The end of its file's path, as far as it is needed to tell whose log it is.
    path_end: &'a str,
    length: u64,
    lines: u64,
    tail: &'a [u8],
}

/// For a dump that was given twice, and for a log that has not changed between two captures.
fn drop_repeats(logs: &mut Vec<AttachedLog>, files: &[File]) {
    let inner_paths = bundle::inner_paths(files);
    let mut newest_first: Vec<usize> = (0..logs.len()).collect();
    newest_first.sort_by_key(|index| (logs[*index].history, &files[logs[*index].file].name));
    let mut is_first = vec![false; logs.len()];
    let mut seen = FxHashSet::default();
    for index in newest_first {
        let attached = &logs[index];
        let (file, log) = (&files[attached.file], attached.log(files));
        let inner_path = inner_paths[attached.file].as_str();
        let path_end = match attached.pod {
            Some(_) if file.logs.len() > 1 => "",
            Some(_) => inner_path.rsplit('/').next().unwrap_or(inner_path),
            // Two nodes or two incidents may well have left the same few lines, and only their folders tell them apart.
            None if log.lines < FEW_LINES && !inner_path.contains('/') => with_parent(&file.path),
            None => inner_path,
        };
        is_first[index] = seen.insert(Likeness {
            pod: attached.pod,
            container: &attached.container,
            previous: attached.previous,
            path_end,
            length: log.origin.end - log.origin.start,
            lines: log.lines,
            tail: &log.tail,
        });
    }
    let mut is_first = is_first.into_iter();
    logs.retain(|_| is_first.next().unwrap_or(true));
}

/// A file's name, with that of its folder.
fn with_parent(path: &str) -> &str {
    path.rmatch_indices('/').nth(1).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// A node's `containers/` folder holds links into its `pods/`. A copy that follows them has each log twice, and a live
/// log has grown in between, so the two cannot be told alike by their text.
fn drop_followed_links(logs: &mut Vec<AttachedLog>, files: &[File]) {
    #[derive(Default)]
    struct Counts {
        originals: usize,
        links: usize,
    }
    let is_link = |attached: &AttachedLog| !attached.log(files).clues.container_id.is_empty();
    let key = |attached: &AttachedLog| (attached.pod, attached.container.clone(), attached.history);
    let mut counts = FxHashMap::<_, Counts>::default();
    for attached in logs.iter() {
        if is_link(attached) {
            counts.entry(key(attached)).or_default().links += 1;
        } else if attached.log(files).clues.attempt.is_some() && !attached.rotated {
            counts.entry(key(attached)).or_default().originals += 1;
        }
    }
    let has_original = |link: &AttachedLog| counts.get(&key(link)).is_some_and(|own| own.originals >= own.links);
    logs.retain(|attached| !(is_link(attached) && has_original(attached)));
}
