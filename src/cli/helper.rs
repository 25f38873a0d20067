//! A thread that reads a dump's logs while the main one reads its objects.

use std::rc::Rc;
use std::thread::{self, JoinHandle};

use crate::engine::Help;
use crate::engine::helper::{self, HelpedLog};
use crate::source::bytes::{Input, Store};
use crate::source::disk::{OnDisk, Temporary};

pub struct Helper(JoinHandle<Option<(Vec<HelpedLog>, Temporary)>>);

impl Helper {
    /// `None` where it could not help: on one core, or where an input is no file that it could open for itself.
    pub fn start<'a>(inputs: impl Iterator<Item = &'a Input>) -> Option<Self> {
        if !thread::available_parallelism().is_ok_and(|cores| cores.get() > 1) {
            return None;
        }
        let files = inputs.map(OnDisk::behind).collect::<Option<Vec<_>>>()?;
        thread::Builder::new().spawn(move || read_share(files)).ok().map(Self)
    }

    pub fn finish(self) -> Option<Help> {
        let (logs, store) = self.0.join().ok()??;
        Some(Help { logs, texts: Rc::new(store) })
    }
}

fn read_share(files: Vec<OnDisk>) -> Option<(Vec<HelpedLog>, Temporary)> {
    let inputs: Vec<Input> = files.into_iter().map(OnDisk::into_input).collect();
    let store = Rc::new(Temporary::default());
    let logs = helper::read_share(&inputs, &(store.clone() as Rc<dyn Store>), &|_| {});
    Some((logs, Rc::into_inner(store)?))
}
