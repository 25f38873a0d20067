//! Pins on lines of a log, or of any other text.

use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::{Found, LINE_BYTES, MOST_LINES, quoted_line};
use crate::api::view::Place;
use crate::engine::Engine;
use crate::link::LogId;
use crate::logs::{self, colour};
use crate::model::limits;
use crate::model::origin::Origin;
use crate::model::time::{Moment, Time};
use crate::privacy::secrets;
use crate::report::case::pin::{Anchor, Pinned};
use crate::source::lines::each_line;

/// Room for the quoted part of a line and its colours.
const READ_BYTES: usize = 4 * LINE_BYTES;
/// How far back a line without a time, as in a stack trace, looks for that of its record.
const LINES_TO_A_TIME: u64 = 200;
/// A longer file is not searched for lines that have moved.
const SEARCHED_BYTES: u64 = 64 << 20;
/// The start of a quote by which it is sought.
const SOUGHT_BYTES: usize = 80;

/// Gets a line's number, its offset and its text.
type Visit<'a> = &'a mut dyn FnMut(u64, u64, &[u8]) -> ControlFlow<()>;

impl Engine {
    /// Visits each line from `first` on. Of a very long line it gets the start.
    fn visit_lines(&self, file: usize, first: u64, visit: Visit) -> Option<()> {
        // A milestone may stand in the middle of its line, so that line must be an earlier one.
        let milestones = self.texts.get(file)?.milestones.iter();
        let start = milestones.take_while(|milestone| milestone.breaks_before + 1 < first).last().copied();
        let start = start.unwrap_or_default();
        let mut text = self.bytes(Origin { file, start: start.offset, end: u64::MAX }).ok()?;
        let (mut number, mut starts_line) = (start.breaks_before + 1, true);
        let read = each_line(&mut text, |offset, piece| {
            if starts_line && number >= first {
                visit(number, start.offset + offset, piece)?;
            }
            starts_line = piece.len() < limits::LINE_BYTES;
            number += u64::from(starts_line);
            ControlFlow::Continue(())
        });
        read.ok()
    }

    /// The lines as a quote, without the values of Secrets, and their bytes in the file.
    fn quote_lines(&self, file: usize, first: u64, count: usize) -> Option<(String, Range<u64>)> {
        let (mut lines, mut end) = (Vec::new(), 0);
        self.visit_lines(file, first, &mut |_, offset, line| {
            lines.push((offset, line[..line.len().min(READ_BYTES)].to_vec()));
            end = offset + line.len().max(1) as u64;
            if lines.len() < count.min(MOST_LINES) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let start = lines.first()?.0;
        let hidden = self.hidden_ranges(Origin { file, start, end });
        let mut quoted = lines.into_iter().map(|(offset, mut line)| {
            secrets::blank(&mut line, offset, &hidden);
            quoted_line(&colour::plain(&String::from_utf8_lossy(&line)))
        });
        Some((quoted.join("\n"), start..end))
    }

    pub(super) fn found_lines(&self, file: usize, first: u64, count: usize) -> Option<Found> {
        let dump = &self.analysis.dump;
        let (quote, bytes) = self.quote_lines(file, first, count)?;
        let holds_them = |id: &LogId| {
            let origin = dump.log(*id).1.origin;
            origin.file == file && origin.range().contains(&bytes.start)
        };
        let log = dump.log_ids().find(holds_them);
        let place = match log {
            Some(log) => self.analysis.log_place(log),
            None => self.analysis.place(Origin { file, start: 0, end: dump.files[file].length? }),
        };
        let attached = log.map(|log| dump.log(log).0);
        let pod = attached.and_then(|attached| attached.pod).map(|pod| dump.reference(&dump[pod]));
        let title = match log.filter(|_| pod.is_some()) {
            Some(log) => format!("Log of {}", self.analysis.log_title(log)),
            None => format!("Text of {}", place.file),
        };
        let container = attached.map(|attached| attached.container.clone()).filter(|name| !name.is_empty());
        let anchor = Anchor::Lines { count, pod, container };
        let pinned =
            Pinned { anchor, title, quote, file: Some(place.file.clone()), line: Some(first), ..Pinned::default() };
        let time = log.and_then(|_| self.time_of_line(file, first, place.text.start));
        let place = Place { focus: Some((bytes.start, bytes.end)), ..place };
        Some(Found { pinned: pinned.at(time.map(Moment::exact)), place: Some(place), ..Found::default() })
    }

    fn time_of_line(&self, file: usize, wanted: u64, log_start: u64) -> Option<Time> {
        let (capture, mut latest) = (self.analysis.dump.captured(), None);
        self.visit_lines(file, wanted.saturating_sub(LINES_TO_A_TIME), &mut |number, offset, line| {
            if offset >= log_start {
                latest = logs::line::time(&String::from_utf8_lossy(line), capture).or(latest);
            }
            if number < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        latest
    }

    /// At their line where that still says the same, or else at the only place that does.
    pub(super) fn find_lines(&self, pinned: &Pinned, count: usize) -> Option<Found> {
        let (files, line) = (self.files_for(pinned), pinned.line?);
        let at_their_line = || files.iter().filter_map(|file| self.found_lines(*file, line, count));
        let is_same = |found: &Found| found.pinned.quote == pinned.quote;
        let moved = |file: &usize| {
            let found = self.lines_like(*file, &pinned.quote).into_iter();
            found.filter_map(|line| self.found_lines(*file, line, count)).filter(is_same).exactly_one().ok()
        };
        // As in a copy that was cleaned by itself.
        let is_reworded = |found: &Found| {
            pinned.time.is_some() && found.pinned.time == pinned.time && found.pinned.file == pinned.file
        };
        let same = at_their_line().find(is_same).or_else(|| files.iter().find_map(moved));
        same.or_else(|| at_their_line().find(is_reworded))
    }

    /// The file of that name, then those with that container's logs, and for other text those of that last name.
    fn files_for(&self, pinned: &Pinned) -> Vec<usize> {
        let dump = &self.analysis.dump;
        let name = pinned.file.as_deref().unwrap_or_default();
        let mut files: Vec<usize> = dump.files.iter().positions(|file| file.name == name).collect();
        if let Anchor::Lines { pod: Some(pod), container, .. } = &pinned.anchor {
            for (attached, log) in dump.log_ids().map(|id| dump.log(id)) {
                let is_container = container.as_ref().is_none_or(|container| *container == attached.container);
                if is_container && attached.pod.is_some_and(|own| dump.reference(&dump[own]) == *pod) {
                    files.push(log.origin.file);
                }
            }
        } else {
            let last_name = name.rsplit('/').next();
            files
                .extend(dump.files.iter().positions(|file| file.is_paste || file.name.rsplit('/').next() == last_name));
        }
        files.into_iter().unique().collect()
    }

    /// The numbers of the lines that start as a quote does. None where they are too many to tell apart.
    fn lines_like(&self, file: usize, quote: &str) -> Vec<u64> {
        let first_line = quote.lines().next().unwrap_or_default();
        let sought = &first_line.as_bytes()[..first_line.len().min(SOUGHT_BYTES)];
        let (mut numbers, mut buffer) = (Vec::new(), Vec::new());
        if self.analysis.dump.files[file].length <= Some(SEARCHED_BYTES) {
            self.visit_lines(file, 1, &mut |number, _, line| {
                if colour::strip(line, &mut buffer).starts_with(sought) {
                    numbers.push(number);
                }
                if numbers.len() > MOST_LINES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
        }
        if numbers.len() > MOST_LINES { Vec::new() } else { numbers }
    }
}
