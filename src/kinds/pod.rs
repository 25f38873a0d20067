//! What kubectl prints for a pod, and typed access to its containers.

use crate::model::form::{Form, PRINTED};
use crate::model::quantity;
use crate::model::tree::Value;

/// The READY, STATUS and RESTARTS columns.
#[derive(Clone, Debug, PartialEq)]
pub struct PodSummary {
    pub ready: u32,
    pub total: u32,
    pub status: String,
    pub restarts: i64,
}

impl PodSummary {
    pub fn of(pod: Value, form: Form) -> Option<Self> {
        let has_status = form.is_complete() || form == Form::Described || pod.at("status.phase").exists();
        let computed = (has_status && pod.get("status").exists()).then(|| Self::from_status(pod));
        match (computed, Self::from_row(pod.get(PRINTED))) {
            // Restarts only grow, so a row that shows more of them is the later word.
            (Some(computed), Some(row)) if row.restarts > computed.restarts || computed.total == 0 => Some(row),
            (computed, row) => computed.or(row),
        }
    }

    fn from_row(printed: Value) -> Option<Self> {
        let (ready, total) = printed.text_at("ready").split_once('/')?;
        let status = printed.get("status").non_empty()?.into();
        Some(Self {
            ready: ready.parse().ok()?,
            total: total.parse().ok()?,
            status,
            restarts: printed.get("restarts").integer()?,
        })
    }

    /// Follows the API server's table printer of Kubernetes 1.34.
    fn from_status(pod: Value) -> Self {
        let status = pod.get("status");
        let holds = |condition: &str| pod.condition(condition).get("status").is_true();
        let phase = status.text_at("phase");
        let mut reason = status.get("reason").non_empty().unwrap_or(phase).to_owned();
        if pod.condition("PodScheduled").text_at("reason") == "SchedulingGated" {
            reason = "SchedulingGated".into();
        }
        let inits = pod.at("spec.initContainers");
        let total = pod.each("spec.containers").count() + inits.children().filter(|init| is_sidecar(*init)).count();
        let (mut ready, mut restarts, mut sidecar_restarts, mut initializing) = (0, 0, 0, false);
        for (index, init) in status.each("initContainerStatuses").enumerate() {
            let sidecar = is_sidecar(inits.find("name", init.text_at("name")));
            let count = init.get("restartCount").integer().unwrap_or(0);
            restarts += count;
            sidecar_restarts += if sidecar { count } else { 0 };
            let ended = init.at("state.terminated");
            if ended.exists() && ended.get("exitCode").integer().unwrap_or(0) == 0 {
                continue;
            }
            if sidecar && init.get("started").is_true() {
                ready += u32::from(init.get("ready").is_true());
                continue;
            }
            reason = match init.at("state.waiting.reason").non_empty() {
                _ if ended.exists() => format!("Init:{}", ending(ended)),
                Some(waiting) if waiting != "PodInitializing" => format!("Init:{waiting}"),
                _ => format!("Init:{index}/{}", inits.children().count()),
            };
            initializing = true;
            break;
        }
        if !initializing || holds("Initialized") {
            restarts = sidecar_restarts;
            let (mut running, mut first_reason) = (false, None);
            for container in status.each("containerStatuses") {
                restarts += container.get("restartCount").integer().unwrap_or(0);
                let (waiting, ended) =
                    (container.at("state.waiting.reason").non_empty(), container.at("state.terminated"));
                if waiting.is_some() || ended.exists() {
                    first_reason.get_or_insert_with(|| waiting.map_or_else(|| ending(ended), str::to_owned));
                } else if container.get("ready").is_true() && container.at("state.running").exists() {
                    running = true;
                    ready += 1;
                }
            }
            reason = first_reason.unwrap_or(reason);
            if reason == "Completed" && running {
                reason = if holds("Ready") { "Running" } else { "NotReady" }.into();
            }
        }
        if is_deleted(pod) && status.text_at("reason") == "NodeLost" {
            reason = "Unknown".into();
        } else if is_deleted(pod) && !matches!(phase, "Succeeded" | "Failed") {
            reason = "Terminating".into();
        }
        Self { ready, total: total as u32, status: reason, restarts }
    }

    pub fn ready_text(&self) -> String {
        format!("{}/{}", self.ready, self.total)
    }

    /// The status without its `Init:` prefix.
    pub fn reason(&self) -> &str {
        self.status.strip_prefix("Init:").unwrap_or(&self.status)
    }

    /// Whether the status is one that every pod passes through on its way up.
    pub fn is_starting(&self) -> bool {
        matches!(self.reason(), "Pending" | "ContainerCreating" | "PodInitializing" | "SchedulingGated")
            || self.reason().starts_with(|first: char| first.is_ascii_digit())
    }
}

fn ending(terminated: Value) -> String {
    match (terminated.get("reason").non_empty(), terminated.get("signal").integer().unwrap_or(0)) {
        (Some(reason), _) => reason.into(),
        (None, 0) => format!("ExitCode:{}", terminated.get("exitCode").integer().unwrap_or(0)),
        (None, signal) => format!("Signal:{signal}"),
    }
}

fn is_sidecar(init_container: Value) -> bool {
    init_container.text_at("restartPolicy") == "Always"
}

pub fn is_deleted(object: Value) -> bool {
    object.at("metadata.deletionTimestamp").exists() || object.get(PRINTED).get("terminating").exists()
}

/// The protocol of a container's or a service's port.
pub fn protocol(port: Value<'_>) -> &str {
    port.get("protocol").non_empty().unwrap_or("TCP")
}

/// The pod spec of a pod, or of a workload's template.
pub fn spec(object: Value) -> Value {
    let spec = object.get("spec");
    spec.at("template.spec").or(spec.at("jobTemplate.spec.template.spec")).or(spec)
}

#[derive(Clone, Copy, Default)]
pub struct Container<'a> {
    pub name: &'a str,
    pub init: bool,
    pub spec: Value<'a>,
    pub status: Value<'a>,
}

impl<'a> Container<'a> {
    /// Init containers first. A status without a spec counts, since some collectors leave the spec out.
    pub fn all(object: Value<'a>) -> impl Iterator<Item = Self> {
        let spec = spec(object);
        let lists = [("initContainers", "initContainerStatuses", true), ("containers", "containerStatuses", false)];
        lists.into_iter().flat_map(move |(specs, statuses, init)| {
            let (specs, statuses) = (spec.get(specs), object.get("status").get(statuses));
            specs.or(statuses).children().enumerate().map(move |(index, entry)| {
                let name = entry.text_at("name");
                let spec = if specs.exists() { entry } else { Value::default() };
                // A pod has a handful of containers. Past that, searching for each would be quadratic.
                let status = if index < 256 { statuses.find("name", name) } else { Value::default() };
                Self { name, init, spec, status }
            })
        })
    }

    pub fn is_sidecar(&self) -> bool {
        self.init && is_sidecar(self.spec)
    }

    pub fn restarts(&self) -> i64 {
        self.status.get("restartCount").integer().unwrap_or(0)
    }

    /// How it last ended, whether or not it has started again.
    pub fn last_end(&self) -> Value<'a> {
        self.status.at("state.terminated").or(self.status.at("lastState.terminated"))
    }

    pub fn image(&self) -> &'a str {
        self.spec.get("image").or(self.status.get("image")).text()
    }

    /// The number of a port that is given by number or by name.
    pub fn port_number(&self, port: Value) -> Option<i64> {
        port.integer().or_else(|| self.spec.get("ports").find("name", port.non_empty()?).get("containerPort").integer())
    }
}

/// What the scheduler reserves for a pod: its own request, or else its containers and sidecars together, or
/// its largest init container.
pub fn request(pod: Value, resource: &str) -> f64 {
    if let Some(stated) = quantity::parse(pod.at("spec.resources.requests").get(resource).text()) {
        return stated;
    }
    let (mut together, mut largest_init) = (0.0, 0.0_f64);
    for container in Container::all(pod) {
        let amount = quantity::parse(container.spec.at("resources.requests").get(resource).text()).unwrap_or(0.0);
        if container.init && !container.is_sidecar() {
            largest_init = largest_init.max(amount);
        } else {
            together += amount;
        }
    }
    largest_init.max(together)
}

/// A generated pod name without its random parts. It groups pods that look alike, and never proves an owner.
pub fn name_stem(name: &str) -> &str {
    // The alphabet of Kubernetes' random suffixes has no vowels, and no 0, 1 or 3.
    let random = |part: &str| part.bytes().all(|byte| b"bcdfghjklmnpqrstvwxz2456789".contains(&byte));
    let Some((stem, _)) = name.rsplit_once('-').filter(|(_, suffix)| suffix.len() == 5 && random(suffix)) else {
        return name;
    };
    stem.rsplit_once('-')
        .filter(|(_, hash)| (6..=10).contains(&hash.len()) && random(hash))
        .map_or(stem, |(stem, _)| stem)
}
