use rustc_hash::{FxHashMap, FxHashSet};

use super::volume_fit::{ACCESS_MODE, ALREADY_BOUND, CAPACITY, Misfit, Nearest, SELECTOR, STORAGE_CLASS, Volumes};
use crate::diagnose::rules::prelude::*;
use crate::link::{Basis, blamed};

pub const RULE: Rule = Rule {
    name: "claim-unbound",
    explanation: "A PersistentVolumeClaim has no volume, and the pods that need it cannot be scheduled. The claim is \
        compared with the volumes in the dump, and the nearest one is named. Where the form omits what the claim asks \
        for, the finding says what is likely. Where its provisioner's pods are failing, it is part of that finding. A \
        claim that waits for its first consumer is no fault.",
    causes: &[STORAGE_CLASS, CAPACITY, ACCESS_MODE, SELECTOR, ALREADY_BOUND, PROVISIONER],
    role: Role::Root,
    claims,
    check,
};

const PROVISIONER: Cause = Cause::new("provisioner", "its provisioner fails, or does not answer");

/// The words of the scheduler's VolumeBinding plugin.
const WAITING_FOR_CLAIM: [&str; 5] = [
    "unbound immediate Persistent",
    "unbound PersistentVolumeClaims",
    "persistent volumes to bind",
    "is not bound",
    "binding volumes: ",
];

fn claims(sign: &Sign) -> Option<Fit> {
    if sign.object.is(kinds::PERSISTENT_VOLUME_CLAIM) {
        return sign.is(&["ProvisioningFailed", "FailedBinding", "VolumeMismatch", "ClaimLost"]).then_some(Fit::Reason);
    }
    (sign.reason == "FailedScheduling" && sign.says(&WAITING_FOR_CLAIM)).then_some(Fit::Message)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut volumes = Volumes::new(dump);
    let mut drivers = FxHashMap::default();
    let mut told_pods = FxHashSet::default();
    let mut drafts = Vec::new();
    for object in dump.all(kinds::PERSISTENT_VOLUME_CLAIM) {
        let claim = Claim::new(dump, object);
        let own = case.trouble(object);
        let mut waiting = claim.waiting_pods(case, own.as_ref());
        waiting.retain(|pod| told_pods.insert(pod.object.id));
        if own.is_none() && waiting.is_empty() && !claim.is_overdue() {
            continue;
        }
        let of_pods = waiting.first().map_or(Outcome::Active, |pod| pod.outcome);
        let mut trouble = own.unwrap_or(Trouble::seen(object).with_outcome(of_pods));
        if claim.is_pending {
            trouble.outcome = Outcome::Active;
        }
        let next = [
            command::describe(object),
            command::listing(
                kinds::PERSISTENT_VOLUME,
                object,
                command::kubectl("", "get storageclass,persistentvolume", &[]),
            ),
        ];
        let provisioner = claim.provisioner().filter(|_| claim.is_pending).and_then(|name| {
            *drivers.entry(name).or_insert_with(|| case.providers.driver_controllers(name).first().copied())
        });
        drafts.push(claim.draft(trouble, &mut volumes).victims(waiting).caused_by(provisioner).next(next));
    }
    for mut trouble in case.troubles() {
        let pod = trouble.object;
        if pod.is(kinds::PERSISTENT_VOLUME_CLAIM) || told_pods.contains(&pod.id) {
            continue;
        }
        case.add_effects(&mut trouble, |sign| sign.is_bare("FailedScheduling"));
        let verb = trouble.tense("waits", "waited");
        let draft = Draft::new(trouble, format!("{} {verb} for a claim without a volume", dump.workload(pod).title()));
        drafts.push(draft.next([command::kubectl(&pod.namespace, "describe persistentvolumeclaims", &[])]));
    }
    drafts
}

struct Claim<'a> {
    dump: &'a Dump,
    object: &'a Object,
    class: Option<&'a Object>,
    is_pending: bool,
}

impl<'a> Claim<'a> {
    fn new(dump: &'a Dump, object: &'a Object) -> Self {
        let class = object.linked(Relation::OfClass).next().map(|id| &dump[id]);
        Self { dump, object, class, is_pending: matches!(object.status.as_str(), "Pending" | "Lost") && !object.former }
    }

    fn last_event(&self, reasons: &[&str]) -> Option<&'a crate::link::Event> {
        self.dump.events_of(self.object).rfind(|event| reasons.contains(&event.reason()))
    }

    /// Whether a provisioner has been told to make its volume.
    fn is_being_provisioned(&self) -> bool {
        self.object.at("metadata.annotations").get("volume.kubernetes.io/selected-node").exists()
            || self.last_event(&["ExternalProvisioning", "Provisioning"]).is_some()
    }

    fn waits_for_consumer(&self) -> bool {
        let binds_late = self.class.is_some_and(|class| class.at("volumeBindingMode").text() == "WaitForFirstConsumer")
            || self.last_event(&["WaitForFirstConsumer", "WaitForPodScheduled"]).is_some();
        binds_late && !self.is_being_provisioned()
    }

    fn is_overdue(&self) -> bool {
        let is_timed = self.dump.clocks[self.object.file].basis != Basis::LatestDate;
        let is_young = is_timed && self.dump.age(self.object).is_some_and(|age| age < MINUTE);
        self.is_pending && !is_young && !self.waits_for_consumer()
    }

    fn waiting_pods(&self, case: &Case<'a>, own: Option<&Trouble>) -> Vec<Trouble<'a>> {
        let has_one_claim = |pod: &Object| {
            pod.linked(Relation::Uses).filter(|id| self.dump[*id].is(kinds::PERSISTENT_VOLUME_CLAIM)).count() == 1
        };
        let holds_pods_back = self.is_pending && !self.waits_for_consumer();
        let waits_silently = |sign: &Sign| sign.is_bare("FailedScheduling") || sign.shows(Lapse::NotStarted);
        let mut waiting = Vec::new();
        for pod in self.object.linked_from(Relation::Uses).map(|id| &self.dump[id]) {
            if !(self.is_pending || own.is_some() || (self.object.is_inferred() && has_one_claim(pod))) {
                continue;
            }
            if let Some(mut trouble) =
                case.trouble(pod).or_else(|| case.select(pod, |sign| holds_pods_back && waits_silently(sign)))
            {
                case.add_effects(&mut trouble, waits_silently);
                waiting.push(trouble);
            }
        }
        waiting
    }

    /// The name of what makes volumes for its class.
    fn provisioner(&self) -> Option<&'a str> {
        let annotations = self.object.at("metadata.annotations");
        let of_class = self.class.map(|class| class.at("provisioner")).unwrap_or_default();
        let stated = of_class.or(annotations.get("volume.kubernetes.io/storage-provisioner")).non_empty();
        let in_event = || {
            let message = self.last_event(&["ExternalProvisioning"])?.message();
            groups(pattern!(r#"external provisioner ["']([^"']+)"#), message).map(|[name]| name)
        };
        stated.or_else(in_event).filter(|name| !name.ends_with("no-provisioner"))
    }

    /// Whether it waits for a volume that someone makes by hand.
    fn is_static(&self, is_class_missing: bool) -> bool {
        let is_tried =
            self.is_being_provisioned() || (self.last_event(&["ProvisioningFailed"]).is_some() && !is_class_missing);
        (self.provisioner().is_none() && !is_tried) || self.object.at("spec.volumeName").exists()
    }

    fn draft(&self, trouble: Trouble<'a>, volumes: &mut Volumes<'a>) -> Draft<'a> {
        let claim = self.object;
        let said_missing =
            trouble.has(|sign| blamed(sign.message).is_some_and(|named| named.kind == kinds::STORAGE_CLASS));
        let nearest =
            if self.is_pending && self.is_static(said_missing) { volumes.nearest(claim) } else { Nearest::None };
        // Static volumes bind by a class name that no StorageClass need have.
        let has_static_volume = nearest.is_of_same_class();
        let is_missing =
            |class: &&Object| !has_static_volume && (said_missing || (self.is_pending && self.dump.is_absent(class)));
        let (message, has_failed_provisioning) =
            (trouble.message(), trouble.has(|sign| sign.reason == "ProvisioningFailed"));
        let is_unknown = claim.is_inferred() && trouble.signs.is_empty();
        let headline = format!("{} {} no volume", claim.title(), trouble.tense("has", "had"));
        let status = |object: &Object| Evidence::status(object, format!("it is {}", object.status));
        let draft = Draft::new(trouble, headline).subject(claim).evidence(self.is_pending.then(|| status(claim)));
        if let Some(class) = self.class.filter(is_missing) {
            let hedge = Certainty::stated_if(said_missing).hedge();
            let detail = format!("Its StorageClass {} {hedge}does not exist", class.name);
            return draft.subject(class).cause(STORAGE_CLASS).details([detail]);
        }
        match nearest {
            Nearest::Volume(misfit) => self.with_misfit(draft, &misfit).evidence([status(misfit.volume)]),
            Nearest::Untold(volume) => draft.details([untold(volume)]).evidence([status(volume)]),
            Nearest::NotCompared => draft
                .details(quoted(message))
                .details(["The dump has too many claims and volumes to compare this one with them"]),
            Nearest::None if message.contains("already bound") => draft.cause(ALREADY_BOUND).details(quoted(message)),
            Nearest::None if has_failed_provisioning && !said_missing => {
                let named = self.provisioner().map(|name| format!("Its provisioner {name} failed"));
                draft.cause(PROVISIONER).details(named).details(quoted(message))
            }
            Nearest::None if self.is_pending && self.is_being_provisioned() => self.waiting_for_provisioner(draft),
            Nearest::None if is_unknown => draft.details(["The claim is not in the dump; its events will tell why"]),
            Nearest::None => draft.details(quoted(message)),
        }
    }

    fn with_misfit(&self, draft: Draft<'a>, misfit: &Misfit) -> Draft<'a> {
        let differences = words::list(misfit.differences.iter().map(|difference| &difference.words));
        let doubt =
            "That is likely the cause, though this form does not show the size and modes that the claim asks for";
        draft
            .cause(misfit.differences.first().map(|difference| difference.cause))
            .details([format!("The nearest volume is {}, but it {differences}", misfit.volume.name)])
            .details((!self.object.form.is_complete()).then_some(doubt))
    }

    fn waiting_for_provisioner(&self, draft: Draft<'a>) -> Draft<'a> {
        let name = self.provisioner().map_or(String::new(), |name| format!(" {name}"));
        let has_answered = self.last_event(&["Provisioning"]).is_some();
        let doubt = if has_answered { "" } else { ", which is likely not running" };
        draft
            .cause(PROVISIONER)
            .details([format!("It waits for its provisioner{name}{doubt}")])
            .evidence(self.last_event(&["ExternalProvisioning", "Provisioning"]).map(Evidence::event))
    }
}

fn untold(volume: &Object) -> String {
    format!(
        "The volume {} is free, with {} as {}. This form does not show what the claim asks for, which is likely more \
         room, another mode, or labels that the volume lacks",
        volume.name,
        volume.at("spec.capacity.storage").text(),
        words::list(volume.root().each("spec.accessModes").map(Value::text))
    )
}
