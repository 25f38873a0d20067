//! A case as it leaves the product: in `case.json`, and as the one-page report.

pub mod brief;
pub mod document;
pub mod pin;
