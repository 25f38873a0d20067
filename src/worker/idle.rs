//! Rehearses while the worker waits for its first request. A worker that is asked at once never does.

use std::cell::Cell;

use gloo::timers::callback::Timeout;

use super::memory;
use crate::engine::rehearsal::Rehearsal;

const FIRST_PAUSE_MILLISECONDS: u32 = 100;
/// A round is short, since a request that comes meanwhile waits for its end.
const WORKLOADS: usize = 150;
const ROUNDS: u32 = 48;

thread_local! {
    static NEXT_ROUND: Cell<Option<Timeout>> = const { Cell::new(None) };
}

pub fn start() {
    NEXT_ROUND.set(Some(Timeout::new(FIRST_PAUSE_MILLISECONDS, || {
        memory::touch_first_room();
        schedule(Rehearsal::new(WORKLOADS), ROUNDS);
    })));
}

pub fn stop() {
    NEXT_ROUND.take();
}

fn schedule(mut rehearsal: Rehearsal, rounds_left: u32) {
    if rounds_left == 0 {
        return stop();
    }
    NEXT_ROUND.set(Some(Timeout::new(0, move || {
        rehearsal.round();
        schedule(rehearsal, rounds_left - 1);
    })));
}
