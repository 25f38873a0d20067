//! Finds conditions, containers' states and a phase among entries, by the keys that stand together.

use serde_json::{Value as Json, json};

use super::entries::Entry;
use crate::kinds::printed::entries::date;
use crate::kinds::printed::fields::{number, set};
use crate::kinds::printed::verdict;
use crate::model::pattern::pattern;

const CONTAINER_STATES: [&str; 3] = ["waiting", "running", "terminated"];

/// A part of a container's status: `state` or `lastState`, and one of [`CONTAINER_STATES`] once that is known.
#[derive(Clone, Copy)]
struct Slot {
    key: &'static str,
    state: Option<&'static str>,
}

#[derive(Default)]
pub struct FoundContainer {
    pub spec: Json,
    pub status: Json,
    pub is_init: bool,
    column: Option<usize>,
}

#[derive(Default)]
pub struct Status {
    pub conditions: Vec<Json>,
    pub containers: Vec<FoundContainer>,
    /// `phase`, `reason` and `message`.
    pub own: Json,
    /// Set where the entries have gone on to another object: the line on which that starts.
    pub next_object: Option<usize>,
    /// The fields of the condition or the state that is being read, and the entry that started it.
    group: Json,
    group_start: Entry,
    slot: Option<Slot>,
    container: FoundContainer,
    is_in_init_containers: bool,
    is_in_health: bool,
    resources: Option<&'static str>,
}

impl Status {
    /// False for an entry that tells nothing.
    pub fn add(&mut self, entry: &Entry) -> bool {
        if entry.starts_item {
            self.end_group();
            if self.container.column.is_some_and(|column| entry.column <= column) {
                self.end_container();
            }
        }
        self.add_to_group(entry) || self.add_to_container(entry) || self.add_heading(entry)
    }

    pub fn finish(&mut self) {
        self.end_container();
    }

    fn add_to_group(&mut self, entry: &Entry) -> bool {
        let text = entry.value.as_str();
        let (key, value) = match entry.key.as_str() {
            _ if text.is_empty() => return false,
            "status" if verdict::truth(text).is_some() => ("status", verdict::truth(text).into()),
            "status" if self.is_in_health => ("health", text.into()),
            "healthStatus" => ("health", text.into()),
            "state" if CONTAINER_STATES.iter().any(|state| text.eq_ignore_ascii_case(state)) => return false,
            "status" | "phase" | "state" if pattern!(r"^[A-Za-z]+( \(.*\))?$").is_match(text) => {
                set(&mut self.own, "phase", text.split(' ').next());
                return true;
            }
            key @ ("type" | "reason" | "message") => (key, text.into()),
            "errorMessage" | "failureReason" | "failureMessage" => ("message", text.into()),
            key @ ("exitCode" | "signal") => (key, number(text)),
            key @ ("lastTransitionTime" | "lastHeartbeatTime" | "lastUpdateTime") => (key, date(text)),
            "started" | "startedAt" => ("startedAt", date(text)),
            "finished" | "finishedAt" => ("finishedAt", date(text)),
            _ => return false,
        };
        if self.group.get(key).is_some() || (!self.group.is_null() && entry.column < self.group_start.column) {
            self.end_group();
        }
        if self.group.is_null() {
            self.group_start = entry.clone();
        }
        set(&mut self.group, key, value);
        true
    }

    fn add_to_container(&mut self, entry: &Entry) -> bool {
        let text = entry.value.as_str();
        let state_named = |word: &str| CONTAINER_STATES.into_iter().find(|state| word.eq_ignore_ascii_case(state));
        if let Some(state) = state_named(&entry.key).filter(|_| text.is_empty()) {
            let key = self.slot.filter(|slot| slot.state.is_none()).map_or("state", |slot| slot.key);
            self.end_group();
            self.slot = Some(Slot { key, state: Some(state) });
            return true;
        }
        let (key, value) = match entry.key.as_str() {
            "state" => ("state", Json::Null),
            "lastState" => ("lastState", Json::Null),
            "restartCount" => ("restartCount", number(text)),
            "ready" => ("ready", text.eq_ignore_ascii_case("true").into()),
            "name" if !entry.is_described => ("name", text.into()),
            "image" => ("image", text.into()),
            "containerID" => ("containerID", text.into()),
            resource @ ("cpu" | "memory") if !text.is_empty() => {
                let Some(section) = self.resources else { return false };
                set(&mut self.container.spec, &format!("resources.{section}.{resource}"), text);
                return true;
            }
            _ => return false,
        };
        self.end_group();
        if self.container.status.get(key).is_some() {
            self.end_container();
        }
        self.container.column.get_or_insert(entry.column);
        self.slot = value.is_null().then(|| Slot { key, state: state_named(text) }).filter(|_| key != "restartCount");
        set(&mut self.container.status, key, value);
        true
    }

    fn add_heading(&mut self, entry: &Entry) -> bool {
        if !entry.value.is_empty() {
            return false;
        }
        self.end_group();
        self.is_in_health = entry.key == "health";
        self.resources = ["limits", "requests"].into_iter().find(|section| entry.key == *section);
        if entry.key.ends_with("ontainers") || entry.key.ends_with("ontainerStatuses") {
            self.end_container();
            self.is_in_init_containers = entry.key.starts_with("init");
            return true;
        }
        self.is_in_health || self.resources.is_some() || matches!(entry.key.as_str(), "status" | "conditions")
    }

    /// For the line on which `describe` names a container.
    pub fn start_container(&mut self, name: &str) {
        self.end_container();
        set(&mut self.container.status, "name", name);
    }

    fn end_container(&mut self) {
        self.end_group();
        let container = FoundContainer { is_init: self.is_in_init_containers, ..std::mem::take(&mut self.container) };
        if container.status.get("state").is_some() || container.status.get("lastState").is_some() {
            self.containers.push(container);
        }
    }

    fn end_group(&mut self) {
        let mut group = self.group.take();
        let slot = self.slot.take().and_then(|slot| Some((slot.key, slot.state?))).or_else(|| implied_slot(&group));
        if let Some((key, state)) = slot {
            set(&mut self.container.status, &format!("{key}.{state}"), if group.is_null() { json!({}) } else { group });
        } else if let Some(health) = group["health"].as_str() {
            self.conditions.extend(verdict::of_state(health, group["message"].as_str()));
        } else if let Some(name) =
            group["type"].as_str().filter(|name| pattern!(r"^([A-Z]\w+|\S+/\S+)$").is_match(name))
        {
            // Argo CD lists only the conditions that hold.
            if group["status"].is_null() && name.ends_with("Error") && group["message"].is_string() {
                set(&mut group, "status", "True");
            }
            self.add_condition(group);
        } else if group["status"].is_null() && !self.group_start.starts_item {
            set(&mut self.own, "reason", group["reason"].as_str());
            set(&mut self.own, "message", group["message"].as_str());
        }
    }

    fn add_condition(&mut self, condition: Json) {
        if self.conditions.iter().any(|earlier| earlier["type"] == condition["type"]) && condition["status"].is_string()
        {
            self.next_object.get_or_insert(self.group_start.line);
        } else if condition["status"].is_string() && self.next_object.is_none() {
            self.conditions.push(condition);
        }
    }
}

/// What `grep` leaves of a state has no heading. The reasons are the kubelet's.
fn implied_slot(group: &Json) -> Option<(&'static str, &'static str)> {
    let reason = group["reason"].as_str().unwrap_or("");
    let waiting =
        pattern!(r"^(CrashLoopBackOff|ImagePullBackOff|ErrImage\w+|InvalidImageName|(Create|Run)Container\w*Error)$");
    if group["type"].is_string() {
        None
    } else if group["exitCode"].is_i64() && group["reason"].is_string() || reason == "OOMKilled" {
        Some(("lastState", "terminated"))
    } else {
        waiting.is_match(reason).then_some(("state", "waiting"))
    }
}
