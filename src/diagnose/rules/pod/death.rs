//! How a container that is not restarted ended.

use crate::diagnose::excerpt::Excerpt;
use crate::diagnose::rules::prelude::*;

pub struct Death {
    /// `ended with exit code 2 after 54 s`.
    pub how: String,
    /// The sentence that quotes its log, or asks for it.
    pub last_words: String,
    pub evidence: Option<Evidence>,
}

impl Death {
    pub fn of(dump: &Dump, trouble: &Trouble) -> Self {
        let container = trouble.container();
        let end = container.last_end();
        let how = match trouble.object.status.as_str() {
            _ if end.exists() => format!("ended with {}{}", wording::exit(end), run_time(end)),
            "" => "failed".into(),
            status => format!("has the status {status}"),
        };
        let excerpt = Excerpt::of(dump, trouble.object, &container);
        Self {
            how,
            last_words: Excerpt::sentence(excerpt.as_ref()),
            evidence: excerpt.and_then(|found| found.evidence),
        }
    }
}

fn run_time(terminated: Value) -> String {
    match (terminated.get("startedAt").time(), terminated.get("finishedAt").time()) {
        (Some(started), Some(ended)) => format!(" after {}", time::duration((ended - started).max(0))),
        _ => String::new(),
    }
}
