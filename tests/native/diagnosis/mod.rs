//! Rules, findings and their evidence.

mod engine;
mod evidence;
mod reference;
mod rules;
mod shared_cases;
