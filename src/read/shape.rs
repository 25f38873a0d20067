//! The kind of something that does not state it: an item of a typed list that lost its end, or a collector's file.

use std::rc::Rc;

use crate::kinds::Kind;
use crate::model::pattern::{groups, pattern};
use crate::model::tree::Value;

/// The ending of a plural, and that of its singular. The first that fits counts.
const ENDINGS: [(&str, &str); 4] = [("ies", "y"), ("sses", "ss"), ("ss", "ss"), ("s", "")];

pub fn kind_of(object: Value, hint: Option<&Rc<Kind>>) -> Option<Rc<Kind>> {
    kind_of_link(object.text_at("metadata.selfLink")).or_else(|| Kind::from_fields(object)).or_else(|| hint.cloned())
}

fn kind_of_link(self_link: &str) -> Option<Rc<Kind>> {
    let layout = pattern!(r"^/apis?/((?:[^/]+/)?v\d\w*)/(?:namespaces/[^/]+/)?([^/]+)/[^/]+$");
    let [api_version, plural] = groups(layout, self_link)?;
    let guess = Kind::from_word(plural).unwrap_or_else(|| Kind::from_any_word(&singular(plural)));
    Some(Kind::new(api_version, &guess.name))
}

/// The kind that a file is named after: `crd.txt`, or a whole resource name such as `docks.example.com.txt`.
/// Names lie, so this counts only where the content leaves the kind open.
pub(super) fn kind_of_file(path: &str) -> Option<Rc<Kind>> {
    let name = path.rsplit_once('/').map_or(path, |(_, name)| name);
    let stem = [".txt", ".log", ".out"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
    if let Some(known) = Kind::from_word(stem) {
        return Some(known);
    }
    let is_resource =
        pattern!(r"^[a-z][a-z0-9]+s(\.[a-z0-9-]+)+\.(io|com|org|dev|net|sh|ai|co|example)$").is_match(stem);
    is_resource.then(|| Kind::from_any_word(&singular(stem)))
}

/// A resource's name, such as `policies.example.com`, with its first part made singular.
pub fn singular(resource: &str) -> String {
    let (plural, group) = resource.split_at(resource.find('.').unwrap_or(resource.len()));
    for (plural_ending, singular_ending) in ENDINGS {
        if let Some(stem) = plural.strip_suffix(plural_ending) {
            return format!("{stem}{singular_ending}{group}");
        }
    }
    resource.into()
}
