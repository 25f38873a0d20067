//! A table's columns, and the kind that they give away.

use std::rc::Rc;

use super::cells::words;
use crate::kinds::Kind;

/// Column names of two words, which must be known because a collapsed header has one space between all words.
const TWO_WORDS: [&str; 9] = [
    "LASTSEEN",
    "FIRSTSEEN",
    "NOMINATEDNODE",
    "READINESSGATES",
    "ACCESSMODES",
    "RECLAIMPOLICY",
    "NODESELECTOR",
    "LASTSCHEDULE",
    "CREATEDAT",
];

/// The columns that each kind has, first match first. With `=` it has no others but those of `-o wide`. With `?`,
/// other kinds print the same columns, so the command line outranks it.
const SIGNATURES: &str = "\
Event REASON MESSAGE LASTSEEN|Event TYPE REASON AGE FROM MESSAGE|Pod READY STATUS RESTARTS|Service CLUSTER-IP PORT(S)
Node STATUS ROLES VERSION|Node ? = STATUS AGE VERSION|DaemonSet DESIRED CURRENT NODESELECTOR|Deployment ? UP-TO-DATE AVAILABLE
ReplicaSet ? = DESIRED CURRENT READY AGE|StatefulSet ? = READY AGE|StatefulSet ? = DESIRED CURRENT AGE|Job COMPLETIONS DURATION
Job DESIRED SUCCESSFUL|CronJob SCHEDULE SUSPEND|EndpointSlice ADDRESSTYPE|Endpoints = ENDPOINTS AGE
PersistentVolumeClaim STATUS VOLUME CAPACITY|PersistentVolume CAPACITY RECLAIMPOLICY CLAIM|StorageClass PROVISIONER
Ingress HOSTS ADDRESS PORTS|ResourceQuota REQUEST LIMIT|Secret = TYPE DATA AGE|ConfigMap = DATA AGE|ServiceAccount = SECRETS AGE
Namespace ? = STATUS AGE|Route HOST/PORT SERVICES|ClusterOperator AVAILABLE PROGRESSING DEGRADED|Lease = HOLDER AGE
ClusterVersion VERSION AVAILABLE PROGRESSING SINCE STATUS|MachineConfigPool CONFIG UPDATED UPDATING
HorizontalPodAutoscaler REFERENCE MINPODS|ClusterServiceVersion DISPLAY REPLACES PHASE";

#[derive(Clone, Debug)]
pub struct Header {
    /// Each column's name, in capitals and without spaces, and the character at which it starts.
    pub(super) columns: Vec<(String, usize)>,
    /// Whether those starts can be trusted.
    pub(super) spaced: bool,
}

impl Header {
    pub(super) fn of(names: &str) -> Self {
        Self { columns: names.split_whitespace().map(|name| (name.into(), 0)).collect(), spaced: false }
    }

    /// The header at the start of a line, and its length. Collapsed rows may follow it.
    pub fn parse(line: &str) -> Option<(Self, usize)> {
        let content = line.trim_ascii_start();
        let titled = content.starts_with("Type ") || content.starts_with("FirstSeen ");
        if !titled && !["NAME ", "NAMESPACE ", "LAST", "FIRST", "EVENT "].iter().any(|start| content.starts_with(start))
        {
            return None;
        }
        let head = &line[..line.floor_char_boundary(16 * 1024)];
        let mut header = Self { columns: Vec::new(), spaced: head.trim_ascii().contains("  ") };
        let mut length = 0;
        for word in words(head).iter().take(40) {
            let capitals = word
                .text
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"()%/_-".contains(&byte));
            let titled = titled && !header.has("MESSAGE") && word.text.is_ascii();
            if !(capitals || titled) || !word.text.starts_with(|first: char| first.is_ascii_uppercase()) {
                break;
            }
            let name = word.text.to_ascii_uppercase().replace('_', "-").replace("NODE-SELECTOR", "NODESELECTOR");
            let name = if matches!(word.text, "CONTAINER(S)" | "IMAGE(S)") { name.replace("(S)", "S") } else { name };
            let in_one_cell = header.spaced && word.start == length + 1 && !header.has("CLUSTER-IP") && name != "NAME";
            match header.columns.last_mut() {
                Some((last, _)) if in_one_cell || TWO_WORDS.contains(&format!("{last}{name}").as_str()) => {
                    last.push_str(&name)
                }
                _ => header.columns.push((name, word.start)),
            }
            length = word.end;
        }
        let repeats = header
            .columns
            .iter()
            .enumerate()
            .any(|(at, column)| header.columns[..at].iter().any(|other| other.0 == column.0));
        let is_events = header.has("REASON") && header.has("MESSAGE") && (header.has("LASTSEEN") || header.has("FROM"));
        (header.columns.len() > 1 && !repeats && (is_events || (header.has("NAME") && !titled)))
            .then_some((header, length))
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.0 == name)
    }

    /// The columns that mark the start of an event's row.
    pub(super) fn before_message(&self) -> Self {
        Self {
            columns: self.columns.iter().take_while(|column| column.0 != "MESSAGE").cloned().collect(),
            spaced: false,
        }
    }

    pub(super) fn kind(&self, hint: Option<&Rc<Kind>>) -> Option<Rc<Kind>> {
        let signed = SIGNATURES.split(['|', '\n']).find_map(|signature| {
            let (kind, columns) = signature.split_once(' ')?;
            let names = || columns.split(' ').filter(|name| !matches!(*name, "?" | "="));
            let usual =
                |name: &str| ["NAMESPACE", "NAME", "LABELS", "CONTAINERS", "IMAGES", "SELECTOR"].contains(&name);
            let no_others = !columns.contains('=')
                || self.columns.iter().all(|(name, _)| usual(name) || names().any(|known| known == name));
            (no_others && names().all(|name| self.has(name))).then(|| (Kind::named(kind), columns.contains('?')))
        });
        match signed {
            Some((kind, ambiguous)) if !ambiguous || hint.is_none_or(|hint| hint.well_known() == "Pod") => Some(kind),
            _ => hint.filter(|hint| hint.well_known() != "Event").cloned(),
        }
    }
}

/// The column sets tried on a row without a header, and whether its cells alone are enough to tell its kind.
pub(super) fn usual() -> Vec<(Header, bool)> {
    const WORKLOAD: &str = "CONTAINERS IMAGES SELECTOR";
    let sets: [(&str, &[&str], bool); 14] = [
        (
            "NAME READY STATUS RESTARTS AGE",
            &["", "IP NODE NOMINATEDNODE READINESSGATES", "IP NODE NOMINATEDNODE", "IP NODE"],
            true,
        ),
        ("NAME TYPE CLUSTER-IP EXTERNAL-IP PORT(S) AGE", &["", "SELECTOR"], true),
        ("NAME READY UP-TO-DATE AVAILABLE AGE", &["", WORKLOAD], true),
        ("NAME STATUS COMPLETIONS DURATION AGE", &["", WORKLOAD], true),
        (
            "NAME STATUS ROLES AGE VERSION",
            &["", "INTERNAL-IP EXTERNAL-IP OS-IMAGE KERNEL-VERSION CONTAINER-RUNTIME"],
            true,
        ),
        ("NAME STATUS VOLUME CAPACITY ACCESSMODES STORAGECLASS VOLUMEATTRIBUTESCLASS AGE", &["", "VOLUMEMODE"], false),
        ("NAME DESIRED CURRENT READY UP-TO-DATE AVAILABLE NODESELECTOR AGE", &["", WORKLOAD], true),
        ("NAME DESIRED CURRENT READY AGE", &["", WORKLOAD], false),
        ("NAME READY AGE", &["", "CONTAINERS IMAGES"], false),
        ("NAME COMPLETIONS DURATION AGE", &["", WORKLOAD], false),
        ("NAME ENDPOINTS AGE", &[""], false),
        ("NAME DATA AGE", &[""], false),
        ("NAME STATUS AGE", &[""], false),
        ("NAME SCHEDULE TIMEZONE SUSPEND ACTIVE LASTSCHEDULE AGE", &["", WORKLOAD], false),
    ];
    let events = [
        "LASTSEEN TYPE REASON OBJECT MESSAGE",
        "NAMESPACE LASTSEEN TYPE REASON OBJECT MESSAGE",
        "TYPE REASON AGE FROM MESSAGE",
    ];
    let old_events = ["FIRSTSEEN LASTSEEN COUNT FROM SUBOBJECTPATH TYPE REASON MESSAGE"];
    let mut headers: Vec<_> = events.into_iter().chain(old_events).map(|names| (Header::of(names), true)).collect();
    for (columns, extras, distinctive) in sets {
        for (namespace, labels) in [("", ""), ("NAMESPACE", ""), ("", "LABELS"), ("NAMESPACE", "LABELS")] {
            // A lone last cell of a service could be its selector or its labels, so it is taken for neither.
            let is_service = columns.contains("CLUSTER-IP");
            let extras = extras.iter().map(|extra| {
                if is_service && labels.is_empty() && !extra.is_empty() { "LABELS-OR-SELECTOR" } else { extra }
            });
            headers.extend(extras.map(|extra| {
                (
                    Header::of(&format!("{namespace} {columns} {extra} {labels}")),
                    distinctive || extra.contains("IMAGES") || extra == "VOLUMEMODE",
                )
            }));
        }
    }
    headers
}
