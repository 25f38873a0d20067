//! Tells the page how a long request is getting on, no more often than it can use.

use std::cell::{Cell, RefCell};

use wasm_bindgen::UnwrapThrowExt;

use super::{memory, post};
use crate::api::protocol::{MessageKind, Notice, Progress};

/// The least time between two notices of progress within one file.
const PROGRESS_INTERVAL_MILLISECONDS: f64 = 80.0;

pub struct Notifier {
    request: u32,
    last_time: Cell<f64>,
    last_path: RefCell<String>,
}

impl Notifier {
    pub fn new(request: u32) -> Self {
        Self { request, last_time: Cell::default(), last_path: RefCell::default() }
    }

    pub fn send(&self, notice: &Notice) {
        if *notice == Notice::Analysing {
            memory::make_room_for_analysis();
        } else {
            memory::make_room_for_reading();
        }
        if let Notice::Progress { progress, .. } = notice
            && !self.is_due(progress)
        {
            return;
        }
        post(self.request, MessageKind::Notice, &serde_json::to_string(notice).unwrap_throw().into());
    }

    /// Each new file is due at once: the page must know which is being read, to name it should the worker die.
    fn is_due(&self, progress: &Progress) -> bool {
        let now = js_sys::Date::now();
        if now - self.last_time.get() < PROGRESS_INTERVAL_MILLISECONDS && progress.path == *self.last_path.borrow() {
            return false;
        }
        self.last_time.set(now);
        self.last_path.borrow_mut().clone_from(&progress.path);
        true
    }
}
