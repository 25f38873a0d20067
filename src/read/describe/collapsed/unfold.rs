//! Puts the line breaks and the indentation back into a described pod. Its keys come in a fixed order.

use crate::model::pattern::pattern;

/// In the order in which kubectl prints them.
const POD_KEYS: &[&str] = &[
    "Name",
    "Namespace",
    "Priority",
    "Priority Class Name",
    "PriorityClassName",
    "Runtime Class Name",
    "Service Account",
    "Node",
    "Start Time",
    "Labels",
    "Annotations",
    "Status",
    "Termination Grace Period",
    "Reason",
    "Message",
    "SeccompProfile",
    "IP",
    "IPs",
    "Controlled By",
    "NominatedNodeName",
    "Resources",
    "Init Containers",
    "Containers",
    "Ephemeral Containers",
    "Readiness Gates",
    "Conditions",
    "Volumes",
    "QoS Class",
    "Node-Selectors",
    "Tolerations",
    "Topology Spread Constraints",
];

const CONTAINER_KEYS: &[&str] = &[
    "Container ID",
    "Image",
    "Image ID",
    "Port",
    "Ports",
    "Host Port",
    "Host Ports",
    "SeccompProfile",
    "Command",
    "Args",
    "State",
    "Last State",
    "Ready",
    "Restart Count",
    "Limits",
    "Requests",
    "Liveness",
    "Readiness",
    "Startup",
    "Environment Variables from",
    "Environment",
    "Mounts",
];

const STATE_KEYS: &[&str] = &["Reason", "Message", "Exit Code", "Signal", "Started", "Finished"];

/// Entries whose values may hold anything, or that have keys of their own below them. After any other, words that
/// look like a key are one, though it is new to us.
const OPEN_ENTRIES: &[&str] = &[
    "Message",
    "Annotations",
    "Volumes",
    "Resources",
    "Command",
    "Args",
    "Environment",
    "Environment Variables from",
    "Limits",
    "Requests",
    "Liveness",
    "Readiness",
    "Startup",
];

/// The most words of a key.
const KEY_WORDS: usize = 3;

/// The indentation of each level.
const POD_LEVEL: usize = 0;
const ITEM_LEVEL: usize = 2;
const CONTAINER_LEVEL: usize = 4;
const DETAIL_LEVEL: usize = 6;

pub struct RebuiltLine {
    pub indent: usize,
    pub text: String,
}

/// The start of a line, and how many words it takes.
struct Opening {
    indent: usize,
    length: usize,
}

#[derive(Default)]
struct Unfolder {
    lines: Vec<RebuiltLine>,
    /// The latest of [`POD_KEYS`].
    pod_key: &'static str,
    /// The latest of [`CONTAINER_KEYS`] within the present container.
    container_key: &'static str,
    /// Whether the latest key is new to us, so that the words after it belong to no entry that we know.
    is_in_new_entry: bool,
}

pub fn unfold(text: &str) -> Vec<RebuiltLine> {
    let all_words: Vec<&str> = text.split_ascii_whitespace().collect();
    let mut words = all_words.as_slice();
    let mut unfolder = Unfolder::default();
    while !words.is_empty() {
        let opening = unfolder.opening(words);
        let length = opening.as_ref().map_or(1, |opening| opening.length);
        let (taken, rest) = words.split_at(length.min(words.len()));
        unfolder.add(&taken.join(" "), opening);
        words = rest;
    }
    unfolder.lines
}

impl Unfolder {
    fn add(&mut self, text: &str, opening: Option<Opening>) {
        match (opening, self.lines.last_mut()) {
            (Some(opening), _) => self.lines.push(RebuiltLine { indent: opening.indent, text: text.into() }),
            (None, Some(line)) => {
                line.text.push(' ');
                line.text.push_str(text);
            }
            (None, None) => self.lines.push(RebuiltLine { indent: POD_LEVEL, text: text.into() }),
        }
    }

    fn current_line(&self) -> &str {
        self.lines.last().map_or("", |line| &line.text)
    }

    fn is_in_containers(&self) -> bool {
        self.pod_key.ends_with("Containers")
    }

    /// The line that these words start. `None` where the first one continues the present line.
    fn opening(&mut self, words: &[&str]) -> Option<Opening> {
        if let Some(opening) = self.known_opening(words) {
            self.is_in_new_entry = false;
            return Some(opening);
        }
        if let Some(opening) = self.new_key(words) {
            self.is_in_new_entry = true;
            return Some(opening);
        }
        if self.is_in_new_entry {
            return None;
        }
        let word = words.first()?;
        let next = words.get(1).copied().unwrap_or("");
        let indent = if self.is_in_containers() {
            self.starts_container_detail(word, next).then_some(DETAIL_LEVEL)
        } else {
            self.pod_item_indent(word, next)
        };
        Some(Opening { indent: indent?, length: 1 })
    }

    fn known_opening(&mut self, words: &[&str]) -> Option<Opening> {
        let length = key_length(words)?;
        let written = words.get(..length)?.join(" ");
        let among = |keys: &[&'static str]| keys.iter().copied().find(|key| written.strip_suffix(':') == Some(key));
        if let Some(key) = among(POD_KEYS).filter(|key| rank(key) > rank(self.pod_key)) {
            self.pod_key = key;
            self.container_key = "";
            return Some(Opening { indent: POD_LEVEL, length });
        }
        if !self.is_in_containers() {
            return None;
        }
        if length == 1 && self.starts_container(words) {
            self.container_key = "";
            return Some(Opening { indent: ITEM_LEVEL, length });
        }
        // A variable may be named like any key, so only the one that must follow them ends the variables.
        if let Some(key) = among(CONTAINER_KEYS).filter(|key| self.container_key != "Environment" || *key == "Mounts") {
            self.container_key = key;
            return Some(Opening { indent: CONTAINER_LEVEL, length });
        }
        among(STATE_KEYS)
            .filter(|_| self.container_key.ends_with("State"))
            .map(|_| Opening { indent: DETAIL_LEVEL, length })
    }

    fn starts_container(&self, words: &[&str]) -> bool {
        matches!(self.container_key, "" | "Mounts" | "Environment")
            && matches!(words, [name, "Container" | "Image:", ..] if *name != "ID:")
    }

    /// A key that is new to us, after a value that is complete.
    fn new_key(&self, words: &[&str]) -> Option<Opening> {
        let length = key_length(words)?;
        let is_capitalized = |word: &&str| word.starts_with(|first: char| first.is_ascii_uppercase());
        let line = self.current_line();
        let enclosing = if self.is_in_containers() { self.container_key } else { self.pod_key };
        let is_open = OPEN_ENTRIES.contains(&enclosing) || line.starts_with("Message:");
        let is_address = self.pod_key == "IPs" && words.first() == Some(&"IP:");
        // The key that ends a run of capitals is a known one, and the words before it are the present value.
        let hides_known_key =
            (1..length).any(|skipped| words.get(skipped..length).is_some_and(|end| self.is_known_key(end)));
        if is_open
            || is_address
            || hides_known_key
            || line.ends_with(':')
            || !words.iter().take(length).all(is_capitalized)
        {
            return None;
        }
        Some(Opening { indent: if self.is_in_containers() { CONTAINER_LEVEL } else { POD_LEVEL }, length })
    }

    fn is_known_key(&self, words: &[&str]) -> bool {
        let written = words.join(" ");
        let state_keys = if self.container_key.ends_with("State") { STATE_KEYS } else { &[] };
        POD_KEYS.iter().chain(CONTAINER_KEYS).chain(state_keys).any(|key| written.strip_suffix(':') == Some(key))
    }

    fn starts_container_detail(&self, word: &str, next: &str) -> bool {
        match self.container_key {
            "Command" | "Args" => true,
            "Limits" | "Requests" => word.ends_with(':'),
            "Environment" => word != "Optional:" && pattern!(r"^[A-Za-z_][\w.-]*:$").is_match(word),
            "Environment Variables from" => matches!(next, "Secret" | "ConfigMap"),
            "Mounts" => next == "from",
            _ => false,
        }
    }

    fn pod_item_indent(&self, word: &str, next: &str) -> Option<usize> {
        let line = self.current_line();
        let is_key = word.ends_with(':');
        let is_first_value = line.ends_with(':');
        let is_capitalized = word.starts_with(char::is_uppercase);
        let starts_item = match self.pod_key {
            "Labels" | "Node-Selectors" => !is_first_value,
            "Annotations" => is_key && word.contains(['/', '.']) && !word.contains('"') && line != "Annotations:",
            "Tolerations" => !is_first_value && !word.starts_with("op=") && word != "for" && !line.ends_with(" for"),
            "Conditions" | "Readiness Gates" => {
                is_first_value || matches!(next, "True" | "False" | "Unknown" | "<none>")
            }
            "IPs" => is_key,
            "Resources" if is_key => return Some(if is_capitalized { ITEM_LEVEL } else { CONTAINER_LEVEL }),
            "Volumes" if is_key => {
                return Some(if next == "Type:" && !is_capitalized { ITEM_LEVEL } else { CONTAINER_LEVEL });
            }
            _ => false,
        };
        starts_item.then_some(ITEM_LEVEL)
    }
}

/// The number of words up to a colon, where they are few enough for a key.
fn key_length(words: &[&str]) -> Option<usize> {
    Some(1 + words.iter().take(KEY_WORDS).position(|word| word.ends_with(':'))?)
}

fn rank(key: &str) -> Option<usize> {
    POD_KEYS.iter().position(|known| *known == key)
}
