//! Terms that test any field: `.spec.replicas>3`.

use super::Test;
use crate::model::json_path::Condition;
use crate::model::pattern::pattern;

/// `None` for any other term. A word such as `.svc` or `.example.com` is text, but one that starts as the fields of every
/// object do asks whether that field is set.
pub(super) fn test(term: &str) -> Option<Result<Test, String>> {
    let is_about_field = pattern!(r"^\.(?:(?:spec|status|metadata)\.|[\w.*].*[=<>\[]|[\w*][=<>\[])").is_match(term);
    is_about_field.then(|| Condition::parse(term).map(Test::Path).map_err(|error| error.to_string()))
}
