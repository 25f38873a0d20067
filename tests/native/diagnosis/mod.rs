//! Rules, findings and their evidence.

mod chains;
mod engine;
mod evidence;
mod last_words;
mod reference;
mod rules;
mod scene;
mod shared_cases;
