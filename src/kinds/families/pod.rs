//! Pods. What `describe` prints of one is shared with templates, and so stands in `printed::pod`.

use super::vocabulary::*;
use crate::kinds::printed::pod::{SPEC, fill_state};
use crate::kinds::printed::table::{is_placeholder, is_ratio};
use crate::kinds::reference::needs;

pub(super) const FAMILY: &[Description] = &[POD];

const POD: Description = Description {
    short_names: &["po"],
    references,
    telltale_fields: &[&["spec.containers"]],
    table: TableForm {
        signatures: &[
            Signature::including(&["READY", "STATUS", "RESTARTS"]),
            Signature::including(&["READY", "REASON", "RESTARTS"]),
        ],
        columns: &[
            column("READY", RATIO).fills("^.ready", text),
            column("STATUS", CAPITALIZED).fills("^.status", status_word),
            column("REASON", Content::Phrase).fills("^.status", status_word),
            column("RESTARTS", COUNT).fills("^.restarts", |cell| number(fields::first_word(cell))),
            column("RESTARTS", COUNT).fills("^.restartAge", |cell| between(cell, "(", " ago").into()),
            column("IP", ADDRESS).fills("status.podIP", text),
            column("NODE", NAME_OR_NONE).fills("spec.nodeName", |cell| before_slash(cell).into()),
            column("NOMINATEDNODE", NAME_OR_NONE),
            column("READINESSGATES", Content::Word(|word| is_ratio(word) || is_placeholder(word))),
        ],
        layouts: &[Layout {
            columns: "NAME READY STATUS RESTARTS AGE",
            wide: &["IP NODE NOMINATEDNODE READINESSGATES", "IP NODE NOMINATEDNODE", "IP NODE"],
            recognition: Recognition::Always,
        }],
        finish: |_, _| {},
    },
    described: DescribedForm {
        signatures: &[keys(&["Containers"]), keys(&["Node", "Status"]), keys(&["Namespace", "Priority"])],
        mapping: SPEC,
        finish: fill_state,
        ending: Ending::Key("Tolerations"),
    },
    ..Description::namespaced("v1", "Pod")
};

/// Until 1.1, the kubelet gave a sentence for why a container waits.
fn status_word(cell: &str) -> Json {
    match cell.strip_prefix("Image: ") {
        Some(rest) if rest.contains("is ready") => "ContainerCreating".into(),
        Some(_) => "Pending".into(),
        None => cell.into(),
    }
}

/// What a pod, or a workload's template, names.
pub(super) fn references(pod: Value<'_>) -> Vec<Reference<'_>> {
    let mut references = vec![Reference::new(Relation::RunsOn, kinds::NODE, pod.text_at("spec.nodeName"))];
    for need in needs(pod) {
        references.push(Reference::new(Relation::Uses, need.kind, need.name));
    }
    references
}
