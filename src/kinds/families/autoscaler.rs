//! What scales a workload.

use super::vocabulary::*;
use crate::kinds::Kind;
use crate::model::time::{Age, MINUTE, Time};

pub(super) const FAMILY: &[Description] = &[AUTOSCALER];

const AUTOSCALER: Description = Description {
    short_names: &["hpa"],
    references: scaled_workload,
    table: TableForm {
        signatures: &[Signature::including(&["REFERENCE", "MINPODS"])],
        columns: &[
            column("REFERENCE", Content::Word(|word| word.contains('/')))
                .fills("spec.scaleTargetRef", fields::kind_and_name),
            column("TARGETS", Content::Phrase),
            column("MINPODS", COUNT).fills("spec.minReplicas", number),
            column("MAXPODS", COUNT).fills("spec.maxReplicas", number),
            column("REPLICAS", COUNT).fills("status.currentReplicas", number),
        ],
        layouts: &[Layout {
            columns: "NAME REFERENCE TARGETS MINPODS MAXPODS REPLICAS AGE",
            wide: &[],
            recognition: Recognition::WhenWide,
        }],
        finish: fill_missing_metric,
    },
    described: DescribedForm {
        signatures: &[keys(&["Reference", "Min replicas"])],
        mapping: &[
            field("Reference", "spec.scaleTargetRef", |entry| fields::kind_and_name(entry.value)),
            field("Metrics", "spec.metrics", |entry| entry.body.entries().filter_map(metric).collect()),
            field("Min replicas", "spec.minReplicas", NUMBER),
            field("Max replicas", "spec.maxReplicas", NUMBER),
            field("Conditions", "status.conditions", entries::conditions),
        ],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("autoscaling/v2", "HorizontalPodAutoscaler")
};

/// An autoscaler takes this long to get its first figures.
const FIRST_METRICS: Time = 2 * MINUTE;

/// `<unknown>` stands for a metric that the autoscaler cannot get.
fn fill_missing_metric(cells: &Cells, autoscaler: &mut Json) {
    let Some(targets) = cells.get("TARGETS").filter(|targets| targets.contains("<unknown>")) else { return };
    let is_new = cells.get("AGE").and_then(Age::parse).is_some_and(|age| age.least < FIRST_METRICS);
    if !is_new {
        let message = format!("TARGETS is {targets}");
        push(
            autoscaler,
            "status.conditions",
            json!({ "type": "ScalingActive", "status": "False", "message": message }),
        );
    }
}

/// `resource cpu on pods  (as a percentage of request):  <unknown> / 80%`, or `"depth" (target value):  3 / 10`.
fn metric(entry: Entry) -> Option<Json> {
    let (_, goal) = entry.value.rsplit_once(" / ")?;
    let target = match goal.strip_suffix('%') {
        Some(share) => json!({ "type": "Utilization", "averageUtilization": number(share) }),
        None if entry.key.contains("(target value)") => json!({ "type": "Value", "value": goal }),
        None => json!({ "type": "AverageValue", "averageValue": goal }),
    };
    if let Some([name, container]) = groups(pattern!(r#"^resource (\S+)(?: of container "([^"]+)")?"#), entry.key) {
        return Some(match container {
            "" => json!({ "type": "Resource", "resource": { "name": name, "target": target } }),
            _ => {
                json!({ "type": "ContainerResource", "containerResource": { "name": name, "container": container, "target": target } })
            }
        });
    }
    let [name, holder] = groups(pattern!(r#"^"([^"]+)"(?: on (\S+))?"#), entry.key)?;
    let mut source = json!({ "metric": { "name": name }, "target": target });
    set(&mut source, "describedObject", fields::kind_and_name(holder));
    Some(match holder {
        "" => json!({ "type": "External", "external": source }),
        "pods" => json!({ "type": "Pods", "pods": source }),
        _ => json!({ "type": "Object", "object": source }),
    })
}

fn scaled_workload(autoscaler: Value<'_>) -> Vec<Reference<'_>> {
    let target = autoscaler.at("spec.scaleTargetRef");
    match Kind::from_word(target.text_at("kind")) {
        Some(kind) => vec![Reference::new(Relation::Scales, kind.id(), target.text_at("name"))],
        None => Vec::new(),
    }
}
