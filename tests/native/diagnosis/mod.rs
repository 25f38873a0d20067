//! Rules, findings and their evidence.

mod rules;
