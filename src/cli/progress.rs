//! A bar on standard error while a dump is read. It shows only on a terminal, and only once the reading has taken a while.

use std::io::{self, IsTerminal};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::api::protocol::Progress;
use crate::report::prose;
use crate::source::disk::Found;

const PATIENCE: Duration = Duration::from_millis(400);
const TEMPLATE: &str = "{bar:24} {bytes:>10} of {total_bytes}  {wide_msg}";

/// It is wiped when it is dropped.
pub struct Bar {
    bar: ProgressBar,
    is_on_terminal: bool,
    /// The bytes of the inputs before the one that is being read.
    passed: u64,
}

impl Bar {
    pub fn new(found: &[Found]) -> Self {
        let total = found.iter().filter_map(Found::input).map(|input| input.bytes.length()).sum();
        let bar = ProgressBar::with_draw_target(Some(total), ProgressDrawTarget::hidden());
        bar.set_style(ProgressStyle::with_template(TEMPLATE).unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), is_on_terminal: io::stderr().is_terminal(), passed: 0 }
    }

    pub fn show(&self, progress: &Progress) {
        if !self.is_on_terminal || self.bar.elapsed() < PATIENCE {
            return;
        }
        if self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position(self.passed + progress.bytes);
        self.bar.set_message(prose::printable(progress.path.rsplit('/').next().unwrap_or("")));
    }

    pub fn pass(&mut self, bytes: u64) {
        self.passed += bytes;
    }

    pub fn show_analysis(&self) {
        self.show(&Progress { path: "Linking and diagnosing".into(), ..Progress::default() });
        self.bar.force_draw();
    }
}
