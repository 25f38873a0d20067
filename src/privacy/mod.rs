//! Hiding and redaction, for every way out.

pub mod redact;
pub mod secrets;
pub mod settings;
