//! Tells a log from other text, where its path does not.

use crate::model::pattern::pattern;

/// Whether text that holds no objects is a log, by its file's name or by the times and levels in a sample of its lines.
pub fn looks_like_log(path: &str, sample: &[u8]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    pattern!(r"(?i)(^|[._-])logs?($|[._-])").is_match(name) || is_mostly_log_lines(&String::from_utf8_lossy(sample))
}

/// Whether a file that starts like this need not be searched for objects.
pub fn starts_like_log(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    // JSON on one line, and a table with dates, also have a time on most lines.
    let kubectl_output = pattern!(r#"apiVersion|"metadata"|^[A-Z][A-Z -]+  +[A-Z]"#);
    is_mostly_log_lines(&head) && !kubectl_output.is_match(&head)
}

fn is_mostly_log_lines(text: &str) -> bool {
    let time_or_level = pattern!(
        r"\d\d:\d\d:\d\d|\b(INFO|WARN|WARNING|ERROR|FATAL|DEBUG)\b|level.{1,3}(info|warn|error|debug)",
        r"|^(panic:|Traceback)"
    );
    text.lines().filter(|line| time_or_level.is_match(line)).count() * 2 > text.lines().count()
}

/// Whether a file's whole text is the answer that a collector got in place of a log. kubectl may first say which
/// container it chose. The answers are the kubelet's, and last the API server's where it cannot reach the kubelet.
pub fn is_refusal(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let refusals = pattern!(
        r"^(Defaulted container .*\n)?(Error from server( \(\w+\))?: )?(",
        r#"previous terminated container "\S+" in pod "\S+" not found"#,
        r#"|container "\S+" in pod "\S+" is (waiting to start|not available|terminated).*"#,
        r#"|Get "?https://\S+/containerLogs/.*"#,
        r")$"
    );
    refusals.is_match(text.trim())
}
