//! A dump in the making.

use std::ops::{Deref, DerefMut};

use super::Dump;

/// It answers every question that a [`Dump`] does, from what has been linked so far.
#[derive(Default)]
pub struct Linker {
    pub dump: Dump,
}

impl Deref for Linker {
    type Target = Dump;

    fn deref(&self) -> &Dump {
        &self.dump
    }
}

impl DerefMut for Linker {
    fn deref_mut(&mut self) -> &mut Dump {
        &mut self.dump
    }
}
