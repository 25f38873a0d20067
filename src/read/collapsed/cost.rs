//! How implausible each choice of a candidate is. The candidate with the least sum wins.

pub type Cost = u32;

/// A map takes any key, so a struct's field of the same name is the better place.
pub const MAP_KEY: Cost = 2;
/// A top-level field that not every custom resource has.
pub const CUSTOM_FIELD: Cost = 2 * MAP_KEY;
/// A label named like a field, such as `sessionAffinity`.
pub const CAMEL_CASE_KEY: Cost = 8;
pub const OUT_OF_ORDER: Cost = 6;
pub const UNKNOWN_FIELD: Cost = 10;
pub const MISSING_FIELD: Cost = 5;
pub const WRONG_TYPE: Cost = 8;
pub const WRONG_KIND: Cost = 20;
pub const STRAY_WORD: Cost = 20;
/// Of two places that fit alike, the inner one wins.
pub const OUTER_PLACE: Cost = 1;

/// Taking a dash for text, in a block scalar that is itself a list's item.
pub const DASH_IN_ITEM_TEXT: Cost = 2;
/// Taking a key for text, in a block scalar that starts like YAML.
pub const KEY_IN_YAML_TEXT: Cost = 1;
/// Taking a key for text, in any other block scalar.
pub const KEY_IN_TEXT: Cost = 3;
/// Taking a key for text where it looks like a field, an annotation or a file's name.
pub const LIKELY_KEY_IN_TEXT: Cost = 6;

/// The most that a choice can cost and still be what kubectl would print.
pub const PLAUSIBLE: Cost = MAP_KEY;
/// A candidate this close to the best one makes a doubt.
pub const CLOSE: Cost = 3;
/// A candidate this far behind the best one is dropped.
pub const HOPELESS: Cost = 15;
