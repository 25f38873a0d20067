use super::prelude::*;
use crate::link::blamed;
use crate::model::quantity;
use crate::model::selector::Selector;

pub const RULE: Rule = Rule {
    name: "claim-unbound",
    explanation: "A PersistentVolumeClaim has no volume, and the pods that need it cannot be scheduled. The claim is compared with \
        the volumes in the dump, and the nearest one is named. A claim that waits for its first consumer is no fault.",
    causes: &[
        ("storage-class", "its class does not exist, or the volume that would fit has another"),
        ("capacity", "the nearest volume is too small"),
        ("access-mode", "the nearest volume lacks an access mode"),
        ("selector", "the nearest volume does not match the claim's selector"),
        ("already-bound", "the volume that would fit belongs to another claim"),
    ],
    symptom: false,
    check,
};

/// Of claims with volumes. Claims past that are still reported, without a nearest volume.
const MOST_COMPARISONS: usize = 200_000;

fn waits_for_claim(sign: &Sign) -> bool {
    sign.reason == "FailedScheduling"
        && sign.says(&[
            "unbound immediate Persistent",
            "unbound PersistentVolumeClaims",
            "persistent volumes to bind",
            "is not bound",
        ])
}

fn is_refusal(sign: &Sign) -> bool {
    sign.object.is(kinds::PERSISTENT_VOLUME_CLAIM)
        && sign.is(&["ProvisioningFailed", "FailedBinding", "VolumeMismatch", "ClaimLost"])
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let mut comparisons = MOST_COMPARISONS;
    for claim in dump.all(kinds::PERSISTENT_VOLUME_CLAIM) {
        let own = case.take_from(claim, is_refusal);
        let pending = matches!(claim.status.as_str(), "Pending" | "Lost") && !claim.former;
        let class = claim.linked(Relation::OfClass).next().map(|id| &dump[id]);
        let lazy = class.is_some_and(|class| class.at("volumeBindingMode").text() == "WaitForFirstConsumer")
            || dump
                .events_of(claim)
                .any(|event| matches!(event.reason(), "WaitForFirstConsumer" | "WaitForPodScheduled"));
        let is_only_claim = |pod: &Object| {
            pod.linked(Relation::Uses).filter(|id| dump[*id].is(kinds::PERSISTENT_VOLUME_CLAIM)).count() == 1
        };
        let pods = claim
            .linked_from(Relation::Uses)
            .map(|id| &dump[id])
            .filter(|pod| pending || own.is_some() || (claim.is_inferred() && is_only_claim(pod)));
        let is_effect = |sign: &Sign| {
            waits_for_claim(sign)
                || (pending && !lazy && sign.is(&["FailedScheduling", STARTING]) && sign.message.is_empty())
        };
        let mut waiting: Vec<Trouble> = pods.filter_map(|pod| case.take_from(pod, is_effect)).collect();
        waiting
            .iter_mut()
            .for_each(|pod| case.absorb(pod, |sign| sign.reason == "FailedScheduling" && sign.message.is_empty()));
        let young =
            dump.age(claim).is_some_and(|age| age < MINUTE) && dump.clocks[claim.file].basis != Basis::LatestDate;
        if own.is_none() && waiting.is_empty() && (!pending || lazy || young) {
            continue;
        }
        let mut trouble = own.unwrap_or(Trouble {
            outcome: waiting.first().map_or(Outcome::Active, |pod| pod.outcome),
            ..Trouble::seen(claim)
        });
        trouble.outcome = if pending { Outcome::Active } else { trouble.outcome };
        let said_missing = trouble
            .signs
            .iter()
            .any(|sign| blamed(sign.message).is_some_and(|blamed| blamed.kind == kinds::STORAGE_CLASS));
        let provisions = class
            .and_then(|class| class.at("provisioner").non_empty())
            .is_some_and(|name| !name.ends_with("no-provisioner"));
        let nearest = (pending && (!provisions || claim.at("spec.volumeName").exists()))
            .then(|| nearest_volume(dump, claim, &mut comparisons))
            .flatten();
        // Static volumes bind by a class name that no StorageClass need have.
        let has_static = nearest
            .as_ref()
            .is_some_and(|(_, differences)| differences.iter().all(|(cause, _)| *cause != "storage-class"));
        let missing_class = class.filter(|class| !has_static && (said_missing || (pending && dump.is_absent(class))));
        let (subject, cause, why) = match (missing_class, &nearest) {
            (Some(class), _) => (
                class,
                Some("storage-class"),
                format!(
                    " Its StorageClass {} {}does not exist.",
                    class.name,
                    if said_missing { "" } else { "likely " }
                ),
            ),
            (_, Some((volume, differences))) => {
                let list = words::list(differences.iter().map(|(_, text)| text));
                (
                    claim,
                    differences.first().map(|(cause, _)| *cause),
                    format!(" The nearest volume is {}, but it {list}.", volume.name),
                )
            }
            _ if trouble.message().contains("already bound") => {
                (claim, Some("already-bound"), quoted(trouble.message()))
            }
            _ if claim.is_inferred() && trouble.signs.is_empty() => {
                (claim, None, " The claim is not in the dump; its events will tell why.".into())
            }
            _ => (claim, None, quoted(trouble.message())),
        };
        let summary = format!("{} {} no volume.{why}", claim.title(), trouble.tense("has", "had"));
        let evidence =
            [Some(claim).filter(|_| pending), nearest.map(|(volume, _)| volume).filter(|_| missing_class.is_none())];
        let evidence = evidence.into_iter().flatten().filter_map(|object| {
            Evidence::of_object(dump, object, &object.status, &format!("it is {}", object.status))
        });
        let next = [command::describe(claim), command::kubectl("", "get storageclass,persistentvolume", &[])];
        case.report(
            Draft::new(trouble, summary).with(waiting).subject(subject).cause(cause).evidence(evidence).next(next),
        );
    }
    for mut trouble in case.take(waits_for_claim) {
        case.absorb(&mut trouble, |sign| sign.reason == "FailedScheduling" && sign.message.is_empty());
        let summary = format!(
            "{} {} for a claim without a volume.",
            dump.workload(trouble.object).title(),
            trouble.tense("waits", "waited")
        );
        let next = [command::kubectl(&trouble.object.namespace, "describe persistentvolumeclaims", &[])];
        case.report(Draft::new(trouble, summary).next(next));
    }
}

type Differences = Vec<(&'static str, String)>;

/// The volume that comes nearest to fitting, and in what it differs.
fn nearest_volume<'a>(dump: &'a Dump, claim: &Object, comparisons: &mut usize) -> Option<(&'a Object, Differences)> {
    let named = claim.at("spec.volumeName").non_empty();
    let volumes: Vec<&Object> = match named {
        Some(name) => dump
            .find_named(kinds::PERSISTENT_VOLUME, "", name)
            .filter(|volume| !volume.is_inferred())
            .into_iter()
            .collect(),
        None => dump.stated(kinds::PERSISTENT_VOLUME).take(*comparisons + 1).collect(),
    };

    *comparisons = comparisons.saturating_sub(volumes.len());
    let compared = volumes
        .into_iter()
        .filter(|_| named.is_some() || *comparisons > 0)
        .map(|volume| (volume, differences(claim, volume)));
    let has = |differences: &Differences, cause: &str| differences.iter().any(|difference| difference.0 == cause);
    // `describe` prints no request for a pending claim, so only a named volume can be compared with it.
    let comparable = compared.filter(|(_, found)| {
        (claim.form.is_complete() || named.is_some()) && (!has(found, "storage-class") || found.len() == 1)
    });
    let nearest =
        comparable.min_by_key(|(_, found)| (has(found, "storage-class"), has(found, "already-bound"), found.len()));
    nearest.filter(|(_, found)| !found.is_empty())
}

fn differences(claim: &Object, volume: &Object) -> Differences {
    let mut found = Differences::new();
    let (class, offered) = (claim.at("spec.storageClassName").text(), volume.at("spec.storageClassName").text());
    if class != offered {
        found.push(("storage-class", format!("has the class \"{offered}\" where the claim asks for \"{class}\"")));
    }
    let (wanted, size) =
        (claim.at("spec.resources.requests.storage").text(), volume.at("spec.capacity.storage").text());
    if quantity::parse(wanted).zip(quantity::parse(size)).is_some_and(|(wanted, size)| wanted > size) {
        found.push(("capacity", format!("holds {size} where the claim asks for {wanted}")));
    }
    let offers = |mode: &Value| volume.root().each("spec.accessModes").any(|own| own.text() == mode.text());
    if let Some(mode) = claim.root().each("spec.accessModes").find(|mode| !offers(mode)) {
        found.push(("access-mode", format!("does not offer {}", mode.text())));
    }
    if volume.labels().is_some_and(|labels| !Selector::from_fields(claim.at("spec.selector")).matches(labels)) {
        found.push(("selector", "lacks the labels that the claim selects".into()));
    }
    let holder = volume.at("spec.claimRef");
    if holder.exists()
        && ((holder.text_at("namespace"), holder.text_at("name")) != (&claim.namespace, &claim.name)
            || volume.status == "Released")
    {
        found.push((
            "already-bound",
            format!("belongs to the claim {}/{}", holder.text_at("namespace"), holder.text_at("name")),
        ));
    }
    found
}
