//! Second passes over the inputs, which can be long: unpacking one file again, and searching all logs. They need no
//! dump, so a page runs them in a worker of their own, and cancels them by ending it.

use std::io::Read;
use std::ops::ControlFlow;
use std::rc::Rc;

use regex::bytes::Regex;

use crate::api::protocol::LogTarget;
use crate::api::view::{LogHit, Place};
use crate::screens::log_line;
use crate::source::archive::{self, Content};
use crate::source::bytes::{Input, Slice, Store};
use crate::source::encoding;
use crate::source::lines::each_line;

/// Hands over the decoded text of each file with one of these ordinals, which are in order.
fn revisit(
    input: &Input,
    ordinals: &[usize],
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    visit: &mut dyn FnMut(usize, &mut dyn Read) -> ControlFlow<()>,
) {
    archive::walk(input, store, progress, &mut |entry| {
        if let (Content::File { reader, .. }, Ok(_)) = (entry.content, ordinals.binary_search(&entry.ordinal)) {
            visit(entry.ordinal, &mut encoding::decode(reader).reader)?;
        }
        if ordinals.last().is_some_and(|last| entry.ordinal < *last) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
}

/// Copies one file's text to the store.
pub fn unpack(input: &Input, ordinal: usize, store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> Option<Slice> {
    let mut text = None;
    revisit(input, &[ordinal], store, progress, &mut |_, reader| {
        // The first pass has reported any damage, and what comes before it is wanted.
        text = Some(Slice::stored(store, reader).0);
        ControlFlow::Break(())
    });
    text
}

/// Searches the targets that are in one input, until `found` breaks.
pub fn search(
    input: &Input,
    targets: &[LogTarget],
    pattern: &Regex,
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    found: &mut dyn FnMut(LogHit) -> ControlFlow<()>,
) {
    let ordinals: Vec<usize> = targets.iter().map(|target| target.member.ordinal).collect();
    revisit(input, &ordinals, store, progress, &mut |ordinal, reader| {
        let own = &targets
            [ordinals.partition_point(|other| *other < ordinal)..ordinals.partition_point(|other| *other <= ordinal)];
        let (mut current, mut number, mut flow) = (0, 0, ControlFlow::Continue(()));
        let _damage_was_reported = each_line(reader, |offset, line| {
            while own.get(current).is_some_and(|target| offset >= target.place.text.end) {
                (current, number) = (current + 1, 0);
            }
            let Some(LogTarget { place, .. }) = own.get(current) else { return ControlFlow::Break(()) };
            number += u64::from(offset >= place.text.start);
            if let Some(matched) = pattern.find(line).filter(|_| number > 0) {
                let shown = &line[matched.start().saturating_sub(70)..line.len().min(matched.start() + 400)];
                let place = Place {
                    focus: Some((offset + matched.start() as u64, offset + matched.start() as u64 + 1)),
                    ..place.clone()
                };
                flow = found(LogHit {
                    place,
                    line: number,
                    spans: log_line::spans(&String::from_utf8_lossy(shown), Some(pattern), true),
                });
            }
            flow
        });
        flow
    });
}
