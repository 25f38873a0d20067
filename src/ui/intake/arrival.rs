//! Files on their way to the page, before the worker can read them.

use std::cell::Cell;

use leptos::prelude::*;

#[derive(Clone, PartialEq)]
pub enum Arrival {
    /// With the number of files that dropped folders have shown so far.
    Listing(usize),
    /// `total` is 0 where the server does not tell it.
    Downloading {
        address: String,
        received: u64,
        total: u64,
    },
    NotDownloaded {
        address: String,
        cause: String,
    },
}

thread_local! {
    static PRESENT: ArcRwSignal<Option<Arrival>> = ArcRwSignal::default();
    static CANCELLATIONS: Cell<u32> = const { Cell::new(0) };
}

pub fn present() -> Option<Arrival> {
    PRESENT.with(Get::get)
}

/// Lets a task tell of its arrival, until that is cancelled.
#[derive(Clone, Copy)]
pub struct Ticket(u32);

impl Ticket {
    pub fn issue() -> Self {
        Self(CANCELLATIONS.get())
    }

    pub fn is_valid(self) -> bool {
        self.0 == CANCELLATIONS.get()
    }

    pub fn show(self, arrival: Option<Arrival>) {
        if self.is_valid() {
            PRESENT.with(|present| present.set(arrival));
        }
    }
}

pub fn cancel() {
    CANCELLATIONS.set(CANCELLATIONS.get() + 1);
    PRESENT.with(|present| present.set(None));
}
