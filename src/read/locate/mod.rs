//! Finds the line of a record's text that holds one of its fields.
