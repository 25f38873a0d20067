//! Hiding, redaction and cleaning, for every way out.

pub mod clean;
pub mod redact;
pub mod secrets;
pub mod settings;
