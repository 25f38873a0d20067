//! A second pass over an input, for one file whose text was not kept.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::rc::Rc;

use super::Engine;
use crate::logs::store::{Keeper, each_chunk};
use crate::model::words;
use crate::source::archive::{self, Content};
use crate::source::bytes::{Bytes, Input, Memory, Slice, Store};
use crate::source::encoding;

/// How much memory one file may take, compressed, where the store has no room for it.
const MOST_HELD_BYTES: u64 = 128 << 20;

/// What `read` makes of the decoded text of the file with this ordinal. `None` where the input no longer has it.
fn revisit<T>(
    input: &Input,
    ordinal: usize,
    store: &Rc<dyn Store>,
    progress: &dyn Fn(u64),
    read: &dyn Fn(&mut dyn Read) -> T,
) -> Option<T> {
    let mut outcome = None;
    archive::walk(input, store, progress, &mut |entry| match entry.content {
        Content::File { reader, .. } if entry.ordinal == ordinal => {
            outcome = Some(read(&mut encoding::decode(reader).reader));
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    });
    outcome
}

/// Copies one file's text to the store. `None` where nothing of it can be read again.
///
/// It needs no dump, so a page runs it in a worker of its own, and cancels it by ending that.
pub fn to_store(input: &Input, ordinal: usize, store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> Option<Slice> {
    let (text, outcome) = revisit(input, ordinal, store, progress, &|reader| Slice::stored(store, reader))?;
    // The first pass has reported any damage, and what comes before it is wanted.
    (outcome.is_ok() || text.length() > 0).then_some(text)
}

impl Engine {
    /// Unpacks a file into memory, in place of the one that was held there. This is for when the store is full.
    pub fn hold(&mut self, file: usize, progress: &dyn Fn(u64)) -> io::Result<()> {
        if let Some(earlier) = self.held.take() {
            self.texts[earlier].ready = None;
            self.opened.take();
        }
        let gone = || io::Error::other("the archive cannot be read again, and may have been moved or changed");
        let member = self.texts.get(file).and_then(|text| text.member).ok_or_else(gone)?;
        let keep = |reader: &mut dyn Read| {
            let mut keeper = Keeper::new(Rc::new(Bounded::default()));
            // Whether all has come that came at first shows in the length.
            let _damage = each_chunk(reader, |chunk| keeper.feed(chunk));
            keeper.finish()
        };
        let text =
            revisit(&self.inputs[member.input], member.ordinal, &self.store, progress, &keep).ok_or_else(gone)??;
        if Some(text.length()) < self.analysis.dump.files[file].length {
            return Err(gone());
        }
        self.attach(file, Slice::whole(Rc::new(text)));
        self.held = Some(file);
        Ok(())
    }
}

#[derive(Default)]
struct Bounded(Memory);

impl Bytes for Bounded {
    fn length(&self) -> u64 {
        self.0.length()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(offset, buffer)
    }
}

impl Store for Bounded {
    fn append(&self, bytes: &[u8]) -> io::Result<()> {
        if self.length() + bytes.len() as u64 > MOST_HELD_BYTES {
            return Err(io::Error::other(format!("in memory it would take over {}", words::bytes(MOST_HELD_BYTES))));
        }
        self.0.append(bytes)
    }
}
