//! Makes the stream of an opened dump: finds its logs, digests them, and stores those that are inside archives.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::{Filter, Owner, Stream, StreamLog};
use crate::engine::Engine;
use crate::kinds;
use crate::link::Dump;
use crate::logs::digest::{Digest, Digester};
use crate::logs::stamp::Calendar;
use crate::logs::store::{self, Keeper};
use crate::model::origin::Origin;
use crate::model::time::Time;
use crate::read::file::File;
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Slice};
use crate::source::encoding;

/// A log that is not in the stream.
pub struct Omission {
    pub path: String,
    pub cause: io::Error,
}

pub struct Gathered {
    pub stream: Stream,
    pub omissions: Vec<Omission>,
    /// The files that the dump does not list as logs, and that were taken for logs because they were given by name.
    pub loose_files: Vec<usize>,
}

/// A log whose text is still to be fetched.
struct Wanted {
    owner: Owner,
    origin: Origin,
}

/// `inputs` are those of the engine, in their order. Logs of which nothing can pass `filter` are not read.
///
/// A file for which `is_named` holds is a log where it is nothing else.
pub fn gather(engine: &Engine, inputs: &[Input], filter: &Filter, is_named: &dyn Fn(&str) -> bool) -> Gathered {
    let dump = &engine.analysis.dump;
    let mut wanted = attached_logs(dump);
    wanted.retain(|log| !log.origin.range().is_empty() && filter.may_keep_owner(&log.owner));
    let loose_files: Vec<_> = (0..dump.files.len())
        .filter(|file| is_named(&dump.files[*file].path) && is_loose(&dump.files[*file]))
        .collect();
    for file in &loose_files {
        wanted.push(Wanted { owner: Owner::default(), origin: Origin { file: *file, start: 0, end: u64::MAX } });
    }

    let mut by_file = BTreeMap::<usize, Vec<Wanted>>::new();
    for log in wanted {
        by_file.entry(log.origin.file).or_default().push(log);
    }
    let mut texts = file_texts(engine, inputs, by_file.keys().copied());
    let (mut logs, mut omissions) = (Vec::new(), Vec::new());
    for (file, wanted) in by_file {
        let path = &dump.files[file].path;
        let text = texts.remove(&file).unwrap_or_else(|| Err(io::Error::other("its text was not found again")));
        match text.and_then(|text| digest_file(path, &text, wanted)) {
            Ok(found) => logs.extend(found),
            Err(cause) => omissions.push(Omission { path: path.clone(), cause }),
        }
    }
    // Text with a few binary bytes is still a log, and a picture is not.
    logs.retain(|log| dump.files[log.file].length.is_some() || has_logged_lines(&log.digest));
    // Lines of one millisecond then come in the same order however the files were given.
    logs.sort_by(|one, other| order(dump, one).cmp(&order(dump, other)));
    settle_years(dump, &mut logs);
    let loose_files = loose_files.into_iter().filter(|file| logs.iter().any(|log| log.file == *file)).collect();
    Gathered { stream: Stream::new(logs, dump.all(kinds::NODE).map(|node| &*node.name)), omissions, loose_files }
}

fn order<'a>(dump: &'a Dump, log: &'a StreamLog) -> impl Ord + 'a {
    let Owner { namespace, pod, container, previous, .. } = &log.owner;
    (
        namespace,
        pod,
        container,
        !previous,
        log.digest.span.map(|span| span.last),
        &dump.files[log.file].name,
        log.offset,
    )
}

fn attached_logs(dump: &Dump) -> Vec<Wanted> {
    let mut wanted = Vec::new();
    for id in dump.log_ids() {
        let (attached, log) = dump.log(id);
        let (container, node) = (attached.container.clone(), log.clues.node.clone());
        let mut owner = Owner { container, node, previous: attached.previous, ..Owner::default() };
        if let Some(pod) = attached.pod.map(|pod| &dump[pod]) {
            owner.namespace = pod.namespace.to_string();
            owner.pod = pod.name.to_string();
            owner.node = dump.node_name(pod).into();
        }
        wanted.push(Wanted { owner, origin: log.origin });
    }
    wanted
}

/// Text that may hold the values of a Secret is never printed as a log.
fn is_loose(file: &File) -> bool {
    let has_bytes = file.length.map_or(file.formats == ["binary"], |length| length > 0);
    has_bytes && file.records.is_empty() && file.logs.is_empty() && file.sensitive.is_empty()
}

fn has_logged_lines(digest: &Digest) -> bool {
    digest.span.is_some() || digest.levels.of(None) * 2 <= digest.levels.total()
}

/// The whole text of each file. Those that were not kept when the dump was opened take one more pass over their input.
fn file_texts(
    engine: &Engine,
    inputs: &[Input],
    files: impl Iterator<Item = usize>,
) -> BTreeMap<usize, io::Result<Slice>> {
    let mut texts = BTreeMap::new();
    // The files by their input, and by their ordinal in it.
    let mut packed = BTreeMap::<usize, BTreeMap<usize, usize>>::new();
    for file in files {
        match engine.bytes(Origin { file, start: 0, end: u64::MAX }) {
            Ok(text) => drop(texts.insert(file, Ok(text))),
            Err(Some(member)) => drop(packed.entry(member.input).or_default().insert(member.ordinal, file)),
            Err(None) => {}
        }
    }
    for (input, mut members) in packed {
        let Some(input) = inputs.get(input) else { continue };
        archive::walk(input, &engine.store, &|_| (), &mut |entry| {
            if let (Content::File { reader, .. }, Some(file)) = (entry.content, members.remove(&entry.ordinal)) {
                texts.insert(file, store_text(engine, &mut encoding::decode(reader).reader));
            }
            if members.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
    texts
}

fn store_text(engine: &Engine, reader: &mut dyn Read) -> io::Result<Slice> {
    let mut keeper = Keeper::new(engine.store.clone());
    // The first pass has reported any damage, and what comes before it is wanted.
    let _damage = store::each_chunk(reader, |chunk| keeper.feed(chunk));
    Ok(Slice::whole(Rc::new(keeper.finish()?)))
}

/// A file such as the output of `kubectl cluster-info dump` holds many logs.
fn digest_file(path: &str, whole: &Slice, mut wanted: Vec<Wanted>) -> io::Result<Vec<StreamLog>> {
    wanted.sort_by_key(|log| log.origin.start);
    let mut logs = Vec::new();
    let (mut counted_to, mut lines_before) = (0, 0);
    for Wanted { owner, origin } in wanted {
        store::each_chunk(&mut whole.part(counted_to..origin.start), |chunk| {
            lines_before += memchr::memchr_iter(b'\n', chunk).count() as u64;
        })?;
        counted_to = origin.start;
        let text = whole.part(origin.range());
        let mut digester = Digester::default();
        store::each_chunk(&mut text.clone(), |chunk| digester.feed(chunk))?;
        logs.push(StreamLog {
            owner,
            path: path.into(),
            file: origin.file,
            offset: origin.start,
            lines_before,
            text,
            digest: digester.finish(),
            calendar: Calendar::default(),
        });
    }
    Ok(logs)
}

/// A missing year is that of the log's capture, else the one that the log tells, else that of the logs beside it.
fn settle_years(dump: &Dump, logs: &mut [StreamLog]) {
    let latest_told: Option<Time> = logs.iter().filter_map(|log| log.digest.own_date()).max();
    for log in logs {
        let capture = dump.clocks.get(log.file).and_then(|clock| clock.capture).filter(|capture| capture.is_dated());
        let elsewhere = dump.captured().filter(|time| *time > 0).or(latest_told);
        log.calendar = log.digest.calendar(capture.map(|capture| capture.at).or(log.digest.own_date()).or(elsewhere));
    }
}
