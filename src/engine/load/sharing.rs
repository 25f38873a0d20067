//! The engine's side of a shared load: it passes over the helper's logs, and later takes them from the helper.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::division::{Division, is_one_log};
use super::helper::HelpedLog;
use super::{Choice, Load, file};
use crate::api::protocol::{Packed, Progress};
use crate::bundle::Role;
use crate::engine::Engine;
use crate::logs::store::StoredLog;
use crate::read::file::{File, Status};
use crate::source::bytes::{Bytes, Slice};

/// What a helper has made.
pub struct Help {
    pub logs: Vec<HelpedLog>,
    /// Its store.
    pub texts: Rc<dyn Bytes>,
}

pub struct Sharing {
    pub division: Division,
    /// The number of the first input that the helper has too.
    first_input: usize,
    /// The helper's files, each with its place among the pending ones.
    owed: BTreeMap<Packed, usize>,
}

impl Sharing {
    /// Decides on the file that is about to take this `place` among the pending ones.
    pub fn choose(&mut self, member: Packed, role: &Role, estimated_bytes: u64, place: usize) -> Choice {
        if !self.division.assign_to_helper(estimated_bytes, || is_one_log(role)) {
            return Choice::Read;
        }
        self.owed.insert(member, place);
        Choice::Pass
    }
}

impl Engine {
    /// From here to [`Self::take_help`], a helper is given the same inputs in the same order.
    pub fn expect_help(&mut self) {
        let first_input = self.inputs.len();
        self.sharing = Some(Sharing { division: Division::default(), first_input, owed: BTreeMap::new() });
    }

    /// Whatever the helper has not delivered is read now, so the dump is the same even without any help.
    pub fn take_help(&mut self, help: Option<Help>, progress: &dyn Fn(&Progress)) {
        let Some(Sharing { first_input, mut owed, .. }) = self.sharing.take() else { return };
        if let Some(Help { logs, texts }) = help {
            for log in logs {
                let member = Packed { input: first_input.saturating_add(log.member.input), ..log.member };
                if owed.get(&member).is_some_and(|place| self.take_log(*place, log, &texts)) {
                    owed.remove(&member);
                }
            }
        }
        while let Some(first) = owed.keys().next() {
            let input = first.input;
            let later = owed.split_off(&Packed { input: input + 1, ordinal: 0 });
            self.read_owed(input, &std::mem::replace(&mut owed, later), progress);
        }
    }

    /// False where it is not the log that was expected, as when the input has changed between the two walks.
    fn take_log(&mut self, place: usize, log: HelpedLog, texts: &Rc<dyn Bytes>) -> bool {
        let text = &mut self.texts[self.analysis.dump.files.len() + place];
        if self.pending[place].path != log.path {
            return false;
        }
        if let Some(blocks) = log.stored {
            text.ready = Some(Slice::whole(Rc::new(StoredLog::new(texts.clone(), blocks))));
        }
        self.pending[place] = file::of_helped_log(&log.path, log.seen, log.digest, &self.store, text);
        true
    }

    fn read_owed(&mut self, number: usize, owed: &BTreeMap<Packed, usize>, report: &dyn Fn(&Progress)) {
        let first_pending = self.analysis.dump.files.len();
        let load = Load { input: &self.inputs[number], number, excluded: &[], store: &self.store, report };
        let mut choose =
            |member: Packed, _: &_, _| if owed.contains_key(&member) { Choice::Read } else { Choice::Pass };
        let mut unreached = owed.clone();
        let mut last = File::default();
        load.run(&mut choose, &mut |file, text| match text.member.and_then(|member| unreached.remove(&member)) {
            Some(place) => (self.pending[place], self.texts[first_pending + place]) = (file, text),
            None => last = file,
        });
        // A zip may pass a limit only now that more of it is unpacked. The last entry of a walk tells why it ended.
        if last.is_archive() && last.status != Status::Read {
            for place in unreached.into_values() {
                (self.pending[place].notes, self.pending[place].blame) = (last.notes.clone(), last.blame);
            }
        }
    }
}
