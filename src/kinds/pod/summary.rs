//! What `kubectl get` prints for a pod. It follows `printPod` of the API server's table printer.

use rustc_hash::FxHashSet;

use super::container::{always_restarts, restart_count};
use super::is_deleted;
use crate::model::form::{Form, PRINTED};
use crate::model::tree::Value;

/// The READY, STATUS and RESTARTS columns.
#[derive(Clone, Debug, PartialEq)]
pub struct PodSummary {
    pub ready: u32,
    pub total: u32,
    pub status: String,
    /// 0 where the form does not tell. To show it, ask [`Self::known_restarts`].
    pub restarts: i64,
    tells_restarts: bool,
    /// Where servers up to 1.34 print another status: they let a completed container hide a failed one.
    pub status_until_1_34: Option<&'static str>,
}

impl PodSummary {
    pub fn of(pod: Value, form: Form) -> Option<Self> {
        let row = Self::from_row(pod.get(PRINTED));
        if form == Form::Fragment {
            // It may show one container of several, and a row counts them all.
            let tells_status =
                ["phase", "containerStatuses", "initContainerStatuses"].map(|key| pod.get("status").get(key));
            return row.or_else(|| tells_status.into_iter().any(Value::exists).then(|| Self::from_status(pod, form)));
        }
        let has_states = form == Form::Cut && pod.at("status.containerStatuses").first().get("restartCount").exists();
        let tells_status =
            has_states || form.is_complete() || form == Form::Described || pod.at("status.phase").exists();
        if !tells_status || !pod.get("status").exists() {
            return row;
        }
        let computed = Self::from_status(pod, form);
        match row {
            // Restarts only grow, so a row that shows more of them is the later word.
            Some(row) if row.restarts > computed.restarts || computed.total == 0 => Some(row),
            _ => Some(computed),
        }
    }

    fn from_row(printed: Value) -> Option<Self> {
        let (ready, total) = printed.text_at("ready").split_once('/')?;
        Some(Self {
            ready: ready.parse().ok()?,
            total: total.parse().ok()?,
            status: printed.get("status").non_empty()?.into(),
            restarts: printed.get("restarts").integer().unwrap_or(0),
            tells_restarts: printed.get("restarts").integer().is_some(),
            status_until_1_34: None,
        })
    }

    fn from_status(pod: Value, form: Form) -> Self {
        let inits = InitContainers::of(pod);
        let mut summary = Self {
            ready: inits.ready_sidecars,
            total: (pod.each("spec.containers").count() + inits.sidecars) as u32,
            status: inits.unfinished.clone().unwrap_or_else(|| own_reason(pod).into()),
            restarts: inits.restarts,
            tells_restarts: form >= Form::Described || states_restarts(pod),
            status_until_1_34: None,
        };
        if inits.unfinished.is_none() || pod.condition("Initialized").get("status").is_true() {
            summary.restarts = inits.sidecar_restarts;
            summary.add_containers(pod);
        }
        if is_deleted(pod) {
            if pod.text_at("status.reason") == "NodeLost" {
                summary = Self { status: "Unknown".into(), status_until_1_34: None, ..summary };
            } else if !matches!(pod.text_at("status.phase"), "Succeeded" | "Failed") {
                summary = Self { status: "Terminating".into(), status_until_1_34: None, ..summary };
            }
        }
        summary
    }

    fn add_containers(&mut self, pod: Value) {
        let mut any_running = false;
        let mut first_reason = None;
        let mut first_failure = None;
        for container in pod.each("status.containerStatuses") {
            self.restarts += restart_count(container);
            let terminated = container.at("state.terminated");
            if let Some(waiting) = container.at("state.waiting.reason").non_empty() {
                first_reason.get_or_insert_with(|| waiting.to_owned());
            } else if terminated.exists() {
                first_reason.get_or_insert_with(|| end_reason(terminated));
                if exit_code(terminated) != 0 {
                    first_failure.get_or_insert_with(|| end_reason(terminated));
                }
            } else if container.get("ready").is_true() && container.at("state.running").exists() {
                any_running = true;
                self.ready += 1;
            }
        }
        if let Some(reason) = first_reason {
            self.status = reason;
        }
        if self.status != "Completed" {
            return;
        }
        // One container that has completed does not speak for the others.
        if any_running && pod.condition("Ready").get("status").is_true() {
            self.status = "Running".into();
        } else if let Some(failure) = first_failure {
            self.status = failure;
            self.status_until_1_34 = Some(if any_running { "NotReady" } else { "Completed" });
        } else if any_running {
            self.status = "NotReady".into();
        }
    }

    pub fn known_restarts(&self) -> Option<i64> {
        self.tells_restarts.then_some(self.restarts)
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
        let counts_init_containers = self.reason().starts_with(|first: char| first.is_ascii_digit());
        counts_init_containers
            || matches!(self.reason(), "Pending" | "ContainerCreating" | "PodInitializing" | "SchedulingGated")
    }
}

/// A pod's init containers. Their statuses count up to the first that holds the pod back.
#[derive(Default)]
struct InitContainers {
    sidecars: usize,
    ready_sidecars: u32,
    restarts: i64,
    sidecar_restarts: i64,
    /// The pod's status while one of them holds it back.
    unfinished: Option<String>,
}

impl InitContainers {
    fn of(pod: Value) -> Self {
        let specs = pod.each("spec.initContainers");
        let sidecars: FxHashSet<&str> =
            specs.clone().filter(|spec| always_restarts(*spec)).map(|spec| spec.text_at("name")).collect();
        let mut inits = Self { sidecars: sidecars.len(), ..Self::default() };
        for (index, status) in pod.each("status.initContainerStatuses").enumerate() {
            let is_sidecar = sidecars.contains(status.text_at("name"));
            inits.restarts += restart_count(status);
            if is_sidecar {
                inits.sidecar_restarts += restart_count(status);
            }
            let terminated = status.at("state.terminated");
            if terminated.exists() && exit_code(terminated) == 0 {
                continue;
            }
            if is_sidecar && status.get("started").is_true() {
                inits.ready_sidecars += u32::from(status.get("ready").is_true());
                continue;
            }
            let reason = match status.text_at("state.waiting.reason") {
                _ if terminated.exists() => end_reason(terminated),
                "" | "PodInitializing" => format!("{index}/{}", specs.count()),
                waiting => waiting.into(),
            };
            inits.unfinished = Some(format!("Init:{reason}"));
            break;
        }
        inits
    }
}

fn states_restarts(pod: Value) -> bool {
    let mut statuses = pod.each("status.initContainerStatuses").chain(pod.each("status.containerStatuses"));
    statuses.any(|status| status.get("restartCount").exists()) || pod.get(PRINTED).get("restarts").exists()
}

/// The status of a pod whose containers have nothing to say.
fn own_reason(pod: Value<'_>) -> &str {
    if pod.condition("PodScheduled").text_at("reason") == "SchedulingGated" {
        return "SchedulingGated";
    }
    pod.at("status.reason").non_empty().unwrap_or(pod.text_at("status.phase"))
}

fn exit_code(terminated: Value) -> i64 {
    terminated.get("exitCode").integer().unwrap_or(0)
}

fn end_reason(terminated: Value) -> String {
    if let Some(reason) = terminated.get("reason").non_empty() {
        return reason.into();
    }
    match terminated.get("signal").integer().unwrap_or(0) {
        0 => format!("ExitCode:{}", exit_code(terminated)),
        signal => format!("Signal:{signal}"),
    }
}
