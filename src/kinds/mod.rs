//! What we know of each kind.

pub mod health;
mod kind;
pub mod pod;
pub mod reference;

pub use kind::Kind;
