use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::diagnose::rules::prelude::*;
use crate::link::ObjectId;

pub const RULE: Rule = Rule {
    name: "mount-failed",
    explanation: "A volume cannot be attached or mounted, for another reason than a missing object. \"Not registered\" \
        and \"failed to sync cache\" come from a kubelet that has just started, and do not mean that a Secret is missing. \
        Where the volume's driver is failing, or the node that still holds it is down, it is part of that finding.",
    causes: &[MULTI_ATTACH],
    role: Role::Root,
    claims,
    check,
};

const MULTI_ATTACH: Cause = Cause::new("multi-attach", "the volume takes one node at a time, and another node has it");

/// The words of the attach controller, now and until 1.10.
const TAKEN: [&str; 2] = ["Multi-Attach error", "already exclusively attached"];

fn claims(sign: &Sign) -> Option<Fit> {
    (sign.on_pod() && sign.is(&["FailedMount", "FailedAttachVolume", "FailedMapVolume"])).then_some(Fit::Reason)
}

struct Storage<'a> {
    dump: &'a Dump,
    /// By the name of their PersistentVolume, and of their node.
    attachments: FxHashMap<&'a str, BTreeMap<&'a str, &'a Object>>,
    /// For each claim, a pod that has it mounted.
    users: FxHashMap<ObjectId, Option<&'a Object>>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut attachments = FxHashMap::<_, BTreeMap<_, _>>::default();
    for attachment in dump.stated(kinds::VOLUME_ATTACHMENT) {
        attachments
            .entry(attachment.at("spec.source.persistentVolumeName").text())
            .or_default()
            .insert(attachment.at("spec.nodeName").text(), attachment);
    }
    let mut storage = Storage { dump, attachments, users: FxHashMap::default() };
    case.troubles().map(|trouble| storage.draft(case, trouble)).collect()
}

impl<'a> Storage<'a> {
    fn draft(&mut self, case: &Case<'a>, trouble: Trouble<'a>) -> Draft<'a> {
        let (dump, pod, is_active) = (self.dump, trouble.object, trouble.is_active());
        let exact = trouble.latest().find(|sign| !sign.is_about_all_volumes());
        let message = exact.map_or(trouble.message(), |sign| sign.message);
        let volume = between(message, "volume \"", "\"");
        let claim = volume.and_then(|name| claim_of(dump, pod, name));
        let what = match (claim, volume) {
            (Some(claim), _) => format!("the claim {}", claim.name),
            (None, Some(name)) => format!("the volume {name}"),
            (None, None) => "its volumes".into(),
        };
        let mut headline =
            format!("{} {} mount {what}", dump.workload(pod).title(), trouble.tense("cannot", "could not"));
        let is_taken = contains_any(message, &TAKEN);
        if is_taken {
            headline += &format!(": it {} attached to another node", trouble.tense("is", "was"));
        }
        let draft =
            Draft::new(trouble, headline).cause(is_taken.then_some(MULTI_ATTACH)).next([command::describe(pod)]);
        let quote = quoted(message.split_once(" : ").map_or(message, |(_, failure)| failure));
        let volume = volume.unwrap_or("");
        match claim.and_then(|claim| self.user(claim)).filter(|user| user.node() != pod.node()) {
            _ if !is_active => draft.details(quote),
            Some(user) if is_taken => self.with_user(draft, pod, user),
            None if is_taken => self.with_old_attachment(draft.details(quote), pod, volume),
            _ => draft
                .details(quote)
                .evidence(self.attach_error(pod, volume))
                .caused_by(silent_drivers(case, pod, message)),
        }
    }

    fn user(&mut self, claim: &Object) -> Option<&'a Object> {
        let dump = self.dump;
        let is_running =
            |pod: &&Object| pod.is(kinds::POD) && !pod.former && pod.at("status.phase").text() == "Running";
        *self
            .users
            .entry(claim.id)
            .or_insert_with(|| claim.linked_from(Relation::Uses).map(|id| &dump[id]).find(is_running))
    }

    fn with_user(&self, draft: Draft<'a>, pod: &'a Object, user: &'a Object) -> Draft<'a> {
        let dump = self.dump;
        let workload = dump.workload(pod);
        let holding = format!(
            "The volume takes one node at a time: {} has it on {}, and {} is on {}",
            user.name,
            dump.node_name(user),
            pod.name,
            dump.node_name(pod)
        );
        let is_sibling = dump.workload(user).id == workload.id;
        let advice = match user.owner() == pod.owner() {
            true => "Replicas on several nodes need a claim each, or one that is ReadWriteMany",
            false => {
                "A rolling update waits for the new pod while the old one keeps the volume; the strategy Recreate does not"
            }
        };
        draft
            .details([holding])
            .details(is_sibling.then_some(advice))
            .evidence([Evidence::field(user, user.at("spec.nodeName"), "it runs with the same claim")])
            .caused_by(user.node().map(|node| &dump[node]).filter(|node| node.health == Health::Broken))
            .caused_by(pod::is_deleted(user.root()).then_some(user))
    }

    fn with_old_attachment(&self, draft: Draft<'a>, pod: &Object, volume: &str) -> Draft<'a> {
        let dump = self.dump;
        let mut all = self.attachments.get(volume).into_iter().flatten();
        let Some((_, attachment)) = all.find(|(node, _)| **node != dump.node_name(pod)) else { return draft };
        let node = attachment.at("spec.nodeName");
        let failure = attachment.at("status.detachError.message").non_empty();
        draft
            .details([format!(
                "It is still attached to {}, where the dump shows no pod that runs with it",
                node.text()
            )])
            .details(failure.map(|failure| {
                format!("Detaching fails with “{}”", words::shorten(failure, wording::QUOTE_CHARACTERS))
            }))
            .evidence([Evidence::field(attachment, node, format!("it ties the volume to {}", node.text()))])
            .caused_by(dump.find_named(kinds::NODE, "", node.text()).filter(|node| node.health == Health::Broken))
    }

    fn attach_error(&self, pod: &Object, volume: &str) -> Option<Evidence> {
        let attachment = self.attachments.get(volume)?.get(self.dump.node_name(pod))?;
        let message = attachment.at("status.attachError.message");
        Some(Evidence::field(attachment, message, words::shorten(message.non_empty()?, wording::QUOTE_CHARACTERS)))
    }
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
