//! The columns of a HorizontalPodAutoscaler.

use itertools::Itertools;

use super::printer::*;

pub(super) const FAMILY: Family = &[(kinds::HORIZONTAL_POD_AUTOSCALER, AUTOSCALER)];

const AUTOSCALER: &[Printer] = &[
    NAME,
    computed("Reference", |autoscaler| slashed(autoscaler.at("spec.scaleTargetRef"), ["kind", "name"], "")),
    computed("Targets", targets).undescribed(),
    text("MinPods", "spec.minReplicas", UNSET),
    number("MaxPods", "spec.maxReplicas"),
    number("Replicas", "status.currentReplicas").undescribed(),
    AGE,
];

const LISTED_METRICS: usize = 2;

/// Where a metric of each type keeps its details.
const METRIC_KEYS: [&str; 5] = ["resource", "containerResource", "pods", "object", "external"];

fn targets<'a>(autoscaler: &Subject<'a>) -> Cell<'a> {
    // The only metric of autoscaling/v1.
    if let Some(target) = autoscaler.at("spec.targetCPUUtilizationPercentage").non_empty() {
        return owned(format!("cpu: {}/{target}%", percent(autoscaler.at("status.currentCPUUtilizationPercentage"))));
    }
    let mut statuses = autoscaler.root.each("status.currentMetrics");
    let metrics = autoscaler.root.each("spec.metrics");
    let mut listed = metrics.clone().take(LISTED_METRICS).map(|spec| target(spec, statuses.next().unwrap_or_default()));
    let listed = listed.join(", ");
    match metrics.count().saturating_sub(LISTED_METRICS) {
        0 => or_unset(listed, NONE),
        more => owned(format!("{listed} + {more} more...")),
    }
}

/// `cpu: 45%/60%`, or `10/10 (avg)`.
fn target(spec: Value, status: Value) -> String {
    let Some(key) = METRIC_KEYS.into_iter().find(|key| spec.get(key).exists()) else { return "<unknown type>".into() };
    let (wanted, current) = (spec.get(key).get("target"), status.get(key).get("current"));
    let pair = |field: &str| format!("{}/{}", current.get(field).non_empty().unwrap_or(UNKNOWN), wanted.text_at(field));
    let resource = spec.get(key).text_at("name");
    match (key, wanted.get("averageValue").exists()) {
        ("pods", _) => pair("averageValue"),
        ("object" | "external", true) => format!("{} (avg)", pair("averageValue")),
        ("object" | "external", false) => pair("value"),
        (_, true) => format!("{resource}: {}", pair("averageValue")),
        (_, false) => {
            let target =
                wanted.get("averageUtilization").non_empty().map_or("<auto>".into(), |share| format!("{share}%"));
            format!("{resource}: {}/{target}", percent(current.get("averageUtilization")))
        }
    }
}

fn percent(share: Value) -> String {
    share.non_empty().map_or(UNKNOWN.into(), |share| format!("{share}%"))
}
