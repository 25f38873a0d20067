//! The generated rule reference.

use dumpscope::diagnose::FAMILIES;

use crate::harness::*;

const INTRODUCTION: &str = "# Rules

This page is generated from `src/diagnose/rules/` by `UPDATE_DOCS=1 cargo test rule_reference`.

A fault is one finding, on the object to fix. What follows from it is folded into it as a consequence, and everything
that suffers is listed as affected. A cause is named only where the evidence supports it.

| State | Meaning |
| --- | --- |
| `active` | It holds at capture, or was last seen in the 15 minutes before. |
| `recovered` | Later evidence shows success, or a later attempt superseded it. |
| `past` | It was last seen over 15 minutes before capture, with no sign either way. |

An active finding is `critical` where it leaves a node, a workload or a service with nothing that works, `warning`
where something still does or the dump cannot tell, and `info` where its object is healthy or gone, or it may be intended.
A finding that is over is always `info`. Findings are ranked by state, then causes before symptoms, then by severity and
the number of objects affected.

A rule claims that an object is missing only where an event or a status says so. Where a complete list of that kind
lacks it and nothing else confirms it, the finding says \"likely\", because the list may have been filtered.

Evidence is a sample: a few lines from the first few objects. A finding lists all its objects, and each of those all its
events.
";

#[test]
fn the_rule_reference_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for family in FAMILIES {
        page += &format!("\n## {}\n", family.title);
        for rule in family.rules {
            page += &format!("\n### `{}`\n\n{}\n", rule.name, rule.explanation);
            if !rule.causes.is_empty() {
                page += "\n| Cause | When |\n| --- | --- |\n";
            }
            for cause in rule.causes {
                page += &format!("| `{}` | {} |\n", cause.name, cause.when);
            }
        }
    }
    let path = root().join("docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == page;
    assert!(is_current, "docs/rules.md is stale: run UPDATE_DOCS=1 cargo test rule_reference");
}
