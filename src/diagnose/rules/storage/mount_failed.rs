use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "mount-failed",
    explanation: "A volume cannot be attached or mounted, for another reason than a missing object. \"Not registered\" \
        and \"failed to sync cache\" come from a kubelet that has just started, and do not mean that a Secret is missing.",
    causes: &[MULTI_ATTACH],
    role: Role::Root,
    claims,
    check,
};

const MULTI_ATTACH: Cause = Cause::new("multi-attach", "the volume takes one node at a time, and another node has it");

fn claims(sign: &Sign) -> Option<Fit> {
    (sign.on_pod() && sign.is(&["FailedMount", "FailedAttachVolume", "FailedMapVolume"])).then_some(Fit::Reason)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for trouble in case.troubles() {
        let pod = trouble.object;
        let exact = trouble.latest().find(|sign| !sign.is_about_all_volumes());
        let message = exact.map_or(trouble.message(), |sign| sign.message);
        let volume = between(message, "volume \"", "\"");
        let what = match volume.map(|name| (name, claim_of(dump, pod, name))) {
            Some((_, Some(claim))) => format!("the claim {}", claim.name),
            Some((name, None)) => format!("the volume {name}"),
            None => "its volumes".into(),
        };
        let mut headline =
            format!("{} {} mount {what}", dump.workload(pod).title(), trouble.tense("cannot", "could not"));
        let is_taken = message.contains("Multi-Attach error");
        if is_taken {
            headline += &format!(": it {} attached to another node", trouble.tense("is", "was"));
        }
        let detail = quoted(message.split_once(" : ").map_or(message, |(_, failure)| failure));
        let draft = Draft::new(trouble, headline).details(detail).cause(is_taken.then_some(MULTI_ATTACH));
        drafts.push(draft.caused_by(silent_drivers(case, pod, message)).next([command::describe(pod)]));
    }
    drafts
}

/// The kubelet names a claim's volume by its PersistentVolume, which people do not know.
fn claim_of<'a>(dump: &'a Dump, pod: &Object, volume: &str) -> Option<&'a Object> {
    let mut used = pod.linked(Relation::Uses).map(|id| &dump[id]);
    used.find(|claim| claim.is(kinds::PERSISTENT_VOLUME_CLAIM) && claim.at("spec.volumeName").text() == volume)
}

/// The failing pods of the driver that the kubelet cannot call, or for which the controller manager waits.
fn silent_drivers<'a>(case: &Case<'a>, pod: &Object, message: &'a str) -> Vec<&'a Object> {
    let of_node = groups(pattern!(r"(?:driver name |/plugins/)([\w-]+\.[\w.-]+)(?: not found|/\S*\.sock)"), message);
    let of_controller = groups(pattern!(r"external-attacher of (\S+) CSI driver"), message);
    match (of_node, of_controller) {
        (Some([driver]), _) => case.providers.node_drivers(pod.node(), driver).collect(),
        (_, Some([driver])) => case.providers.driver_controllers(driver),
        _ => Vec::new(),
    }
}
