//! The container logs that `kubectl cluster-info dump` puts between its JSON documents.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Reading;
use super::file::{LOG_TAIL_BYTES, LogName};
use crate::model::limits;
use crate::model::pattern::{groups, pattern};
use crate::source::window::Window;

pub const START: &str = "==== START logs for ";
pub const END: &str = "==== END logs for ";

/// An END marker starts mid-line where the log has no final line break, and never comes where fetching it failed.
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("==== (END|START) logs for ").expect("a literal pattern compiles"));

pub fn read(window: &mut Window, reading: &mut Reading) {
    window.skip_while(|byte| byte.is_ascii_whitespace());
    let name = name_in(&String::from_utf8_lossy(window.line(limits::LINE_BYTES)));
    window.skip_line();
    let start = window.offset();
    let tail = window.skip_to(Some(&MARKER), LOG_TAIL_BYTES);
    let end = window.offset();
    if window.fill(END.len()).starts_with(END.as_bytes()) {
        window.skip_line();
    } else if window.rest().is_empty() {
        reading.damage(Some(end), "The file is cut short inside a container's log.");
    }
    if !name.pod.is_empty() {
        reading.log(name, start..end, tail);
    }
}

/// Old versions of kubectl name no container.
fn name_in(start_marker: &str) -> LogName {
    let names = pattern!(r"for (?:container (\S+) of pod )?([^/\s]+)/(\S+) ====");
    let [container, namespace, pod] = groups(names, start_marker).unwrap_or_default();
    LogName { namespace: namespace.into(), pod: pod.into(), container: container.into(), previous: false }
}
