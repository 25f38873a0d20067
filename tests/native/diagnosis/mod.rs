//! Rules, findings and their evidence.

mod chains;
mod changes;
mod depot;
mod engine;
mod evidence;
mod last_words;
mod policies;
mod quiet;
mod reference;
mod rules;
mod scene;
mod shared_cases;
