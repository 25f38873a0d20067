//! Tells the page how a long request is getting on, no more often than it can use.

use std::cell::{Cell, RefCell};

use super::{encoded, memory, post};
use crate::api::protocol::{MessageKind, Notice, Progress};

/// The least time between two notices of progress that are no news.
const PROGRESS_INTERVAL_MILLISECONDS: f64 = 80.0;

thread_local! {
    /// The latest notice of the present request, posted or not, with that request's id.
    static LATEST: Cell<Option<(u32, Notice)>> = const { Cell::new(None) };
}

pub struct Notifier {
    request: u32,
    last_time: Cell<f64>,
    /// The file that the page would now name.
    watched_path: RefCell<Option<String>>,
}

impl Notifier {
    pub fn new(request: u32) -> Self {
        Self { request, last_time: Cell::default(), watched_path: RefCell::default() }
    }

    pub fn send(&self, notice: Notice) {
        if notice == Notice::Analysing {
            memory::make_room_for_analysis();
        } else {
            memory::make_room_for_reading();
        }
        let is_due = match &notice {
            Notice::Progress { progress, .. } => self.is_due(progress),
            _ => true,
        };
        if is_due {
            post_notice(self.request, &notice);
        }
        LATEST.set(Some((self.request, notice)));
    }

    fn is_due(&self, progress: &Progress) -> bool {
        let now = js_sys::Date::now();
        let watched_path = progress.is_watched.then_some(&progress.path);
        let is_news = watched_path != self.watched_path.borrow().as_ref();
        if !is_news && now - self.last_time.get() < PROGRESS_INTERVAL_MILLISECONDS {
            return false;
        }
        self.last_time.set(now);
        self.watched_path.replace(watched_path.cloned());
        true
    }
}

impl Drop for Notifier {
    fn drop(&mut self) {
        LATEST.take();
    }
}

/// For a worker that is about to abort: names the file that it was reading, however small.
pub fn name_culprit() {
    if let Some((request, Notice::Progress { progress, total })) = LATEST.take() {
        post_notice(request, &Notice::Progress { progress: Progress { is_watched: true, ..progress }, total });
    }
}

fn post_notice(request: u32, notice: &Notice) {
    post(request, MessageKind::Notice, &encoded(notice));
}
