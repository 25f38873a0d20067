//! Makes the stream of an opened dump from its logs' digests, and from any other files that are asked for.

use std::io;
use std::rc::Rc;

use super::{Engine, unpack};
use crate::api::view::LogQuery;
use crate::kinds;
use crate::link::{Dump, LogId};
use crate::logs::digest::{Digest, Digester};
use crate::logs::stamp::Calendar;
use crate::logs::store;
use crate::model::origin::Origin;
use crate::model::time::Time;
use crate::query::log_stream::{LogText, Omission, Owner, Stream, StreamLog};
use crate::read::file::File;
use crate::source::bytes::Slice;

const NOT_KEPT: &str = "its text was not kept, because the storage was full";

impl Engine {
    /// The stream that a screen's query is about. It is made when it is first asked for.
    pub fn stream_for(&self, query: &LogQuery) -> &Stream {
        if query.other_texts {
            self.text_stream.get_or_init(|| self.log_stream(&|file| file.length.is_some()))
        } else {
            self.log_stream.get_or_init(|| self.log_stream(&|_| false))
        }
    }

    /// A file for which `is_wanted` holds is taken for a log where it is nothing else.
    pub fn log_stream(&self, is_wanted: &dyn Fn(&File) -> bool) -> Stream {
        let dump = &self.analysis.dump;
        let (mut logs, mut omissions) = (Vec::new(), Vec::new());
        let mut add = |file: usize, log: io::Result<StreamLog>| match log {
            Ok(log) => logs.push(log),
            Err(cause) => omissions.push(Omission { path: dump.files[file].path.clone(), cause: cause.to_string() }),
        };
        for id in dump.log_ids() {
            let origin = dump.log(id).1.origin;
            if !origin.range().is_empty() && !is_overtaken(dump, id) {
                add(origin.file, self.listed_log(id));
            }
        }
        for (position, _) in dump.files.iter().enumerate().filter(|(_, file)| is_loose(file) && is_wanted(file)) {
            add(position, self.loose_log(position));
        }
        // Text with a few binary bytes is still a log, and a picture is not.
        logs.retain(|log| dump.files[log.origin.file].length.is_some() || has_logged_lines(&log.digest));
        // Lines of one millisecond then come in the same order however the files were given.
        logs.sort_by(|one, other| order(dump, one).cmp(&order(dump, other)));
        settle_years(dump, &mut logs);
        Stream::new(logs, omissions, dump.all(kinds::NODE).map(|node| &*node.name))
    }

    fn listed_log(&self, id: LogId) -> io::Result<StreamLog> {
        let dump = &self.analysis.dump;
        let (attached, log) = dump.log(id);
        let (container, node) = (attached.container.clone(), log.clues.node.clone());
        let mut owner = Owner { container, node, previous: attached.previous, ..Owner::default() };
        if let Some(pod) = attached.pod.map(|pod| &dump[pod]) {
            owner.namespace = pod.namespace.to_string();
            owner.pod = pod.name.to_string();
            owner.node = dump.node_name(pod).into();
            owner.object = Some(pod.id);
        }
        let text = match self.bytes(log.origin) {
            _ if log.digest.bytes == 0 => return Err(io::Error::other(NOT_KEPT)),
            Ok(text) => LogText::Kept(text),
            Err(member) => {
                let member = member.ok_or_else(|| io::Error::other(NOT_KEPT))?;
                let input = self.inputs[member.input].clone();
                LogText::Packed { input, ordinal: member.ordinal, store: self.store.clone() }
            }
        };
        Ok(StreamLog { owner, is_listed: true, ..self.stream_log(log.origin, text, log.digest.clone()) })
    }

    fn loose_log(&self, file: usize) -> io::Result<StreamLog> {
        let text = match self.bytes(Origin { file, start: 0, end: u64::MAX }) {
            Ok(text) => text,
            // Of a binary file only the start was read.
            Err(Some(member)) if self.analysis.dump.files[file].length.is_none() => {
                let unpacked = unpack::to_store(&self.inputs[member.input], member.ordinal, &self.store, &|_| ());
                unpacked.ok_or_else(|| io::Error::other("it could not be unpacked again"))?
            }
            Err(_) => return Err(io::Error::other(NOT_KEPT)),
        };
        let origin = Origin { file, start: 0, end: text.length() };
        let digest = Rc::new(digest_of(&text)?);
        Ok(self.stream_log(origin, LogText::Kept(text), digest))
    }

    fn stream_log(&self, origin: Origin, text: LogText, digest: Rc<Digest>) -> StreamLog {
        // A file such as the output of `kubectl cluster-info dump` holds many logs.
        let first_line = if origin.start == 0 { None } else { self.texts[origin.file].line_at(origin.start) };
        StreamLog {
            owner: Owner::default(),
            path: self.analysis.dump.files[origin.file].path.clone(),
            origin,
            lines_before: first_line.map_or(0, |line| line - 1),
            is_listed: false,
            text,
            hidden: self.hidden_ranges(origin),
            digest,
            calendar: Calendar::default(),
        }
    }
}

fn digest_of(text: &Slice) -> io::Result<Digest> {
    let mut digester = Digester::default();
    store::each_chunk(&mut text.clone(), |chunk| digester.feed(chunk))?;
    Ok(digester.finish())
}

fn order<'a>(dump: &'a Dump, log: &'a StreamLog) -> impl Ord + 'a {
    let Owner { namespace, pod, container, previous, .. } = &log.owner;
    let last = log.digest.span.map(|span| span.last);
    (namespace, pod, container, !previous, last, &dump.files[log.origin.file].name, log.origin.start)
}

/// Text that may hold the values of a Secret is never taken for a log.
fn is_loose(file: &File) -> bool {
    let has_bytes = file.length.map_or(file.formats == ["binary"], |length| length > 0);
    has_bytes && file.records.is_empty() && file.logs.is_empty() && file.sensitive.is_empty()
}

fn has_logged_lines(digest: &Digest) -> bool {
    digest.span.is_some() || digest.levels.of(None) * 2 <= digest.levels.total()
}

/// Whether it is an older bundle's, and a newer log of its container spans all of its time. Its lines would come twice.
fn is_overtaken(dump: &Dump, id: LogId) -> bool {
    let dates = |id: LogId| dump.log(id).1.digest.span.and_then(|span| span.first.dated().zip(span.last.dated()));
    let (older, _) = dump.log(id);
    let (true, Some(pod), Some((first, last))) = (older.history, older.pod, dates(id)) else { return false };
    dump[pod].logs.iter().any(|other| {
        let (newer, _) = dump.log(*other);
        let spans_it = dates(*other).is_some_and(|(from, to)| from <= first && last <= to);
        !newer.history && newer.container == older.container && spans_it
    })
}

/// A missing year is that of the log's capture, else the one that the log tells, else that of the logs beside it.
fn settle_years(dump: &Dump, logs: &mut [StreamLog]) {
    let latest_told: Option<Time> = logs.iter().filter_map(|log| log.digest.own_date()).max();
    let elsewhere = dump.captured().filter(|time| *time > 0).or(latest_told);
    for log in logs {
        let capture = dump.clocks.get(log.origin.file).and_then(|clock| clock.capture);
        let capture = capture.filter(|capture| capture.is_dated()).map(|capture| capture.at);
        log.calendar = log.digest.calendar(capture.or(log.digest.own_date()).or(elsewhere));
    }
}
