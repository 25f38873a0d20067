//! What we know of a kind, in one place. Any other kind has an id too, and is judged by what all kinds share.

mod catalog;
pub mod columns;
pub mod custom;
mod description;
mod families;
pub mod health;
mod id;
mod kind;
pub mod pod;
pub mod printed;
pub mod reference;
pub mod subject;

pub use id::*;
pub use kind::Kind;
