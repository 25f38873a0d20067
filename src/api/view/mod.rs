//! What a screen asks for, and what it gets: no more than it shows. Each screen has a file.

/// Gives each type what it needs to cross between page and worker.
macro_rules! plain_data {
    ($($item:item)*) => {
        $(#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)] $item)*
    };
}

mod case;
mod cell;
mod clean;
mod cluster;
mod compare;
mod detail;
mod finding;
mod format;
mod list;
mod logs;
mod map;
mod overview;
mod scope;
mod search;
mod text;
mod timeline;

pub use case::*;
pub use cell::*;
pub use clean::*;
pub use cluster::*;
pub use compare::*;
pub use detail::*;
pub use finding::*;
pub use format::*;
pub use list::*;
pub use logs::*;
pub use map::*;
pub use overview::*;
pub use scope::*;
pub use search::*;
pub use text::*;
pub use timeline::*;

pub use crate::logs::level::{Level, Tone};
