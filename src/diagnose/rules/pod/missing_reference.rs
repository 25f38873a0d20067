use crate::diagnose::rules::prelude::*;
use crate::diagnose::spelling::{ObjectNames, near_miss};
use crate::kinds::reference::needs;
use crate::link::{Blamed, blamed};

pub const RULE: Rule = Rule {
    name: "missing-reference",
    explanation: "A pod needs an object, or a key in one, that does not exist. An event or a status must say so; or \
        the pod must be stuck while a complete list of that kind lacks the object, and then the finding says \"likely\".",
    causes: &[SECRET, CONFIG_MAP, KEY, SERVICE_ACCOUNT, CLAIM, PRIORITY_CLASS, RUNTIME_CLASS],
    role: Role::Root,
    claims: |sign| stated(sign).map(|_| Fit::Culprit),
    check,
};

const SECRET: Cause = Cause::new("secret", "a Secret is missing");
const CONFIG_MAP: Cause = Cause::new("config-map", "a ConfigMap is missing");
const KEY: Cause = Cause::new("key", "the object exists without the key");
const SERVICE_ACCOUNT: Cause = Cause::new("service-account", "a ServiceAccount is missing");
const CLAIM: Cause = Cause::new("claim", "a PersistentVolumeClaim is missing");
const PRIORITY_CLASS: Cause = Cause::new("priority-class", "a PriorityClass is missing");
const RUNTIME_CLASS: Cause = Cause::new("runtime-class", "a RuntimeClass is missing");

fn cause(missing: &Blamed) -> Option<Cause> {
    match missing.kind {
        _ if missing.key.is_some() => Some(KEY),
        kinds::SECRET => Some(SECRET),
        kinds::CONFIG_MAP => Some(CONFIG_MAP),
        kinds::SERVICE_ACCOUNT => Some(SERVICE_ACCOUNT),
        kinds::PERSISTENT_VOLUME_CLAIM => Some(CLAIM),
        kinds::PRIORITY_CLASS => Some(PRIORITY_CLASS),
        kinds::RUNTIME_CLASS => Some(RUNTIME_CLASS),
        _ => None,
    }
}

/// What a sign says is missing.
fn stated<'a>(sign: &Sign<'a>) -> Option<Blamed<'a>> {
    if !sign.on_pod() && sign.reason != "FailedCreate" {
        return None;
    }
    blamed(sign.message).or_else(|| key_of_volume(sign)).filter(|missing| cause(missing).is_some())
}

/// The kubelet names the volume, and only the pod's spec tells its source.
fn key_of_volume<'a>(sign: &Sign<'a>) -> Option<Blamed<'a>> {
    if !sign.says(&["non-existent"]) {
        return None;
    }
    let [volume, key] =
        groups(pattern!(r#"volume "([^"]+)".*non-existent (?:config|secret) key: (\S+)"#), sign.message)?;
    let volume = sign.object.at("spec.volumes").find("name", volume);
    Some(match volume.at("secret.secretName").non_empty() {
        Some(name) => Blamed::local(kinds::SECRET, name, Some(key)),
        None => Blamed::local(kinds::CONFIG_MAP, volume.text_at("configMap.name"), Some(key)),
    })
}

/// What a stuck pod needs and the dump shows to be missing.
fn deduced<'a>(dump: &'a Dump, pod: &'a Object) -> Option<Blamed<'a>> {
    for need in needs(pod.root()) {
        // The API server admits no pod without its service account, and the cluster itself publishes its root.
        if need.optional || need.kind == kinds::SERVICE_ACCOUNT || need.name == "kube-root-ca.crt" {
            continue;
        }
        let Some(object) = dump.find_named(need.kind, &pod.namespace, need.name) else { continue };
        if dump.is_absent(object) {
            return Some(Blamed::local(need.kind, need.name, None));
        }
        let has_key = ["data", "binaryData", "stringData"].iter().any(|map| object.at(map).get(need.key).exists());
        if !need.key.is_empty() && object.form.is_complete() && !has_key {
            return Some(Blamed::local(need.kind, need.name, Some(need.key)));
        }
    }
    None
}

fn is_effect(sign: &Sign) -> bool {
    sign.is_bare("CreateContainerConfigError")
        || sign.is_bare("FailedCreate")
        || sign.is_bare("FailedScheduling")
        || (sign.reason == "FailedMount" && sign.is_about_all_volumes())
}

fn is_silently_stuck(sign: &Sign) -> bool {
    sign.event.is_none() && (sign.shows(Lapse::NotStarted) || sign.is_bare("CreateContainerConfigError"))
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut names = ObjectNames::new(dump);
    let mut drafts = Vec::new();
    let identity = |sign: &Sign<'a>| stated(sign).map(|missing| (missing.kind, missing.name));
    for (_, mut trouble) in case.troubles().flat_map(|trouble| trouble.split_by(identity)) {
        let Some(missing) = trouble.signs.iter().find_map(|sign| stated(sign)) else { continue };
        let target = target(dump, &trouble, &missing);
        if let Some(target) = target.filter(|target| missing.key.is_none() && has_appeared(dump, target, &trouble)) {
            trouble.outcome = Outcome::Recovered(Proof::Status(target));
        }
        case.add_effects(&mut trouble, is_effect);
        drafts.push(draft(dump, trouble, missing, Certainty::Stated, &mut names));
    }
    for pod in case.objects_with(is_silently_stuck) {
        let fits = |sign: &Sign| is_silently_stuck(sign) || is_effect(sign);
        if case.signs(pod).iter().all(fits)
            && let Some(missing) = deduced(dump, pod)
            && let Some(trouble) = case.select(pod, fits)
        {
            drafts.push(draft(dump, trouble, missing, Certainty::Likely, &mut names));
        }
    }
    drafts
}

fn target<'a>(dump: &'a Dump, trouble: &Trouble, missing: &Blamed) -> Option<&'a Object> {
    let elsewhere = trouble.latest().find_map(|sign| missing.namespace_in(sign.message));
    dump.find_named(missing.kind, elsewhere.unwrap_or(&trouble.object.namespace), missing.name)
}

/// An object that was made after the last complaint is no longer what holds the pod back.
fn has_appeared(dump: &Dump, target: &Object, trouble: &Trouble) -> bool {
    let Some(created) = dump.created(target).filter(|_| !target.is_inferred() && trouble.is_active()) else {
        return false;
    };
    trouble
        .signs
        .iter()
        .all(|sign| sign.event.and_then(|event| event.last).is_some_and(|last| last.earliest() <= created.at))
}

fn draft<'a>(
    dump: &'a Dump,
    trouble: Trouble<'a>,
    missing: Blamed<'a>,
    certainty: Certainty,
    names: &mut ObjectNames<'a>,
) -> Draft<'a> {
    let (object, workload) = (trouble.object, dump.workload(trouble.object));
    let target = target(dump, &trouble, &missing);
    let namespace = &target.unwrap_or(object).namespace;
    let (problem, meant) = match missing.key {
        Some(key) => {
            let keys = target.into_iter().flat_map(|target| target.root().each("data")).map(Value::key);
            (format!("{} no key {key}", trouble.tense("has", "had")), near_miss(key, keys))
        }
        None if trouble.is_active() => ("does not exist".into(), names.meant(missing.kind, namespace, missing.name)),
        None => ("did not exist".into(), None),
    };
    let headline = format!(
        "{} {}{problem}, so {} {} {}",
        target.map_or_else(|| "A mounted object".into(), Object::title),
        certainty.hedge(),
        workload.mention(),
        trouble.tense("cannot", "could not"),
        if object.is(kinds::POD) { "start" } else { "create pods" }
    );
    let with_other_keys = target.filter(|target| missing.key.is_some() && !target.is_inferred());
    Draft::new(trouble, headline)
        .details(meant.map(wording::likely_meant))
        .subject(target.unwrap_or(workload))
        .cause(cause(&missing))
        .caused_by(target.filter(|target| target.is(kinds::PERSISTENT_VOLUME_CLAIM)))
        .evidence(with_other_keys.map(|target| Evidence::field(target, target.at("data"), "its keys")))
        .next([
            command::kubectl(namespace, "get {}", &[&missing.kind.name().to_ascii_lowercase()]),
            command::describe(object),
        ])
}
