//! Second passes over the inputs, which can be long: unpacking one file again, and searching all logs. They need no
//! dump, so a page runs them in a worker of their own, and cancels them by ending it.

use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use regex::bytes::Regex;

use crate::api::protocol::LogTarget;
use crate::api::view::{LogHit, Place};
use crate::model::words;
use crate::screens::text::colours::{self, Content as LineContent};
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Slice, Store};
use crate::source::encoding;
use crate::source::lines::each_line;

/// How much of a line a hit shows before its match, and from the match on.
const BYTES_BEFORE_MATCH: usize = 70;
const BYTES_FROM_MATCH: usize = 400;

/// Hands over the decoded text of each file with one of these ordinals, which are in order.
fn revisit(
    input: &Input,
    ordinals: &[usize],
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    visit: &mut dyn FnMut(usize, &mut dyn Read) -> ControlFlow<()>,
) {
    archive::walk(input, store, progress, &mut |entry| {
        if let Content::File { reader, .. } = entry.content
            && ordinals.binary_search(&entry.ordinal).is_ok()
        {
            visit(entry.ordinal, &mut encoding::decode(reader).reader)?;
        }
        let more_are_wanted = ordinals.last().is_some_and(|last| entry.ordinal < *last);
        if more_are_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
}

/// Copies one file's text to the store. `None` where nothing of it can be read again.
pub fn unpack(input: &Input, ordinal: usize, store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> Option<Slice> {
    let mut unpacked = None;
    revisit(input, &[ordinal], store, progress, &mut |_, reader| {
        let (text, outcome) = Slice::stored(store, reader);
        // The first pass has reported any damage, and what comes before it is wanted.
        if outcome.is_ok() || text.length() > 0 {
            unpacked = Some(text);
        }
        ControlFlow::Break(())
    });
    unpacked
}

/// Searches the targets that are in one input, until `found` breaks. Gives the logs that could not be read to the end
/// that they had at first, because the input has since been moved or changed.
pub fn search(
    input: &Input,
    targets: &[LogTarget],
    pattern: &Regex,
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    found: &mut dyn FnMut(LogHit) -> ControlFlow<()>,
) -> Vec<Place> {
    let ordinals: Vec<usize> = targets.iter().map(|target| target.member.ordinal).collect();
    let mut is_searched = vec![false; targets.len()];
    let mut flow = ControlFlow::Continue(());
    revisit(input, &ordinals, store, progress, &mut |ordinal, reader| {
        let own = positions_of(&ordinals, ordinal);
        let mut counted = Counted { reader, length: 0 };
        flow = search_file(&mut counted, &targets[own.clone()], pattern, found);
        for position in own {
            is_searched[position] = targets[position].place.text.end <= counted.length;
        }
        flow
    });
    if flow.is_break() {
        return Vec::new();
    }
    let unread = targets.iter().zip(is_searched).filter(|(_, is_searched)| !is_searched);
    unread.map(|(target, _)| target.place.clone()).collect()
}

/// What to tell the user of the logs that [`search`] could not read.
pub fn unread_message(count: usize) -> String {
    format!(
        "{} could not be read again, so the search is not complete. Has the dump been moved or changed?",
        words::count(count, "log")
    )
}

fn positions_of(sorted: &[usize], wanted: usize) -> Range<usize> {
    sorted.partition_point(|other| *other < wanted)..sorted.partition_point(|other| *other <= wanted)
}

/// Searches the logs of one file, which are in order.
fn search_file(
    reader: &mut dyn Read,
    logs: &[LogTarget],
    pattern: &Regex,
    found: &mut dyn FnMut(LogHit) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut places = logs.iter().map(|log| &log.place).peekable();
    let mut number = 0;
    let mut flow = ControlFlow::Continue(());
    // An error counts only where it cuts a log short, and the caller tells that by the length that was read.
    let _ = each_line(reader, |offset, line| {
        while places.next_if(|place| offset >= place.text.end).is_some() {
            number = 0;
        }
        let Some(place) = places.peek() else { return ControlFlow::Break(()) };
        if offset < place.text.start {
            return ControlFlow::Continue(());
        }
        number += 1;
        if let Some(matched) = pattern.find(line) {
            let at = offset + matched.start() as u64;
            let from = matched.start().saturating_sub(BYTES_BEFORE_MATCH);
            let shown = String::from_utf8_lossy(&line[from..line.len().min(matched.start() + BYTES_FROM_MATCH)]);
            flow = found(LogHit {
                place: Place { focus: Some((at, at + 1)), ..(*place).clone() },
                line: number,
                spans: colours::spans(&shown, Some(pattern), LineContent::Log),
            });
        }
        flow
    });
    flow
}

/// Counts the bytes that pass.
struct Counted<'a> {
    reader: &'a mut dyn Read,
    length: u64,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.length += count as u64;
        Ok(count)
    }
}
