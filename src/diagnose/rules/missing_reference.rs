use super::prelude::*;
use crate::kinds::reference::needs;
use crate::link::{Blamed, blamed};

pub const RULE: Rule = Rule {
    name: "missing-reference",
    explanation: "A pod needs an object, or a key in one, that does not exist. An event or a status must say so; or the pod must be \
        stuck while a complete list of that kind lacks the object, and then the finding says \"likely\".",
    causes: &[
        ("secret", "a Secret is missing"),
        ("config-map", "a ConfigMap is missing"),
        ("key", "the object exists without the key"),
        ("service-account", "a ServiceAccount is missing"),
        ("claim", "a PersistentVolumeClaim is missing"),
    ],
    symptom: false,
    check,
};

fn cause(missing: &Blamed) -> Option<&'static str> {
    let causes = [
        (kinds::SECRET, "secret"),
        (kinds::CONFIG_MAP, "config-map"),
        (kinds::SERVICE_ACCOUNT, "service-account"),
        (kinds::PERSISTENT_VOLUME_CLAIM, "claim"),
    ];
    missing.key.map(|_| "key").or(causes.into_iter().find(|(kind, _)| *kind == missing.kind).map(|(_, cause)| cause))
}

/// What a sign says is missing.
fn stated<'a>(sign: &Sign<'a>) -> Option<Blamed<'a>> {
    let in_volume = || {
        let [volume, key] =
            groups(pattern!(r#"volume "([^"]+)".*non-existent (?:config|secret) key: (\S+)"#), sign.message)?;
        let volume = sign.object.at("spec.volumes").find("name", volume);
        let named = volume
            .at("configMap.name")
            .non_empty()
            .map(|name| (kinds::CONFIG_MAP, name))
            .or(volume.at("secret.secretName").non_empty().map(|name| (kinds::SECRET, name)));
        let (kind, name) = named.unwrap_or((kinds::CONFIG_MAP, ""));
        Some(Blamed { kind, name, key: Some(key) })
    };
    let found = blamed(sign.message).or_else(|| sign.says(&["non-existent"]).then(in_volume).flatten());
    found.filter(|found| (sign.on_pod() || sign.reason == "FailedCreate") && cause(found).is_some())
}

/// What a stuck pod needs and the dump shows to be missing.
fn deduced<'a>(dump: &'a Dump, pod: &'a Object) -> Option<Blamed<'a>> {
    needs(pod.root())
        .into_iter()
        .filter(|need| !need.optional && need.kind != kinds::SERVICE_ACCOUNT && need.name != "kube-root-ca.crt")
        .find_map(|need| {
            let object = dump.find_named(need.kind, &pod.namespace, need.name)?;
            let lacks_key = !need.key.is_empty()
                && object.form.is_complete()
                && !["data", "binaryData", "stringData"].iter().any(|map| object.at(map).get(need.key).exists());
            (dump.is_absent(object) || lacks_key).then_some(Blamed {
                kind: need.kind,
                name: need.name,
                key: lacks_key.then_some(need.key),
            })
        })
}

fn is_effect(sign: &Sign) -> bool {
    sign.is(&["CreateContainerConfigError"])
        || (sign.is(&["FailedCreate", "FailedScheduling"]) && sign.message.is_empty())
        || (sign.reason == "FailedMount" && sign.is_about_all_volumes())
}

fn check(case: &mut Case) {
    let dump = case.dump;
    for object in case.having(|sign| stated(sign).is_some()) {
        while let Some(missing) = case.signs(object).iter().find_map(stated) {
            let same = |sign: &Sign| {
                stated(sign).is_some_and(|other| (other.kind, other.name) == (missing.kind, missing.name))
            };
            let Some(mut trouble) = case.take_from(object, same) else { break };
            // An object that has since appeared is no longer what holds the pod back.
            let appeared = dump
                .find_named(missing.kind, &object.namespace, missing.name)
                .filter(|found| !found.is_inferred() && missing.key.is_none());
            let is_stale = |sign: &Sign| {
                sign.event
                    .and_then(|event| event.last)
                    .zip(appeared.and_then(|found| dump.created(found)))
                    .is_some_and(|(last, born)| last.earliest() <= born.at)
            };
            if let Some(found) = appeared.filter(|_| trouble.outcome.is_active() && trouble.signs.iter().all(is_stale))
            {
                trouble.outcome = Outcome::Recovered(Proof::Status(found));
            }
            case.absorb(&mut trouble, is_effect);
            report(case, trouble, missing, "");
        }
    }
    let is_stuck = |sign: &Sign| {
        sign.event.is_none() && sign.message.is_empty() && sign.is(&[STARTING, "CreateContainerConfigError"])
    };
    for pod in case.having(is_stuck) {
        let has_word = case.signs(pod).iter().any(|sign| !is_stuck(sign) && !is_effect(sign));
        if let Some(missing) = deduced(dump, pod).filter(|_| !has_word)
            && let Some(trouble) = case.take_from(pod, |sign| is_stuck(sign) || is_effect(sign))
        {
            report(case, trouble, missing, "likely ");
        }
    }
}

fn report<'a>(case: &mut Case<'a>, trouble: Trouble<'a>, missing: Blamed<'a>, hedge: &str) {
    let (dump, object) = (case.dump, trouble.object);
    let target = dump.find_named(missing.kind, &object.namespace, missing.name);
    let title = target.map_or_else(|| "A mounted object".into(), Object::title);
    let (problem, meant) = match missing.key {
        Some(key) => (
            format!("{} no key {key}", trouble.tense("has", "had")),
            target.and_then(|target| near_miss(key, target.root().each("data").map(Value::key))),
        ),
        None => {
            let siblings =
                dump.stated(missing.kind).filter(|other| other.namespace == object.namespace).map(|other| &*other.name);
            (
                format!("{} not exist", trouble.tense("does", "did")),
                trouble.outcome.is_active().then(|| near_miss(missing.name, siblings)).flatten(),
            )
        }
    };
    let meant = meant.map_or(String::new(), |name| format!(" There is {name}, which was likely meant."));
    let effect = if object.is(kinds::POD) { "start" } else { "create pods" };
    let summary = format!(
        "{title} {hedge}{problem}, so {} {} {effect}.{meant}",
        dump.workload(object).title(),
        trouble.tense("cannot", "could not")
    );
    let next = [
        command::kubectl(&object.namespace, "get {}", &[&missing.kind.name().to_ascii_lowercase()]),
        command::describe(object),
    ];
    let keys = target
        .filter(|target| missing.key.is_some() && !target.is_inferred())
        .and_then(|target| Evidence::of_object(dump, target, "ata", "its keys"));
    case.report(
        Draft::new(trouble, summary)
            .subject(target.unwrap_or(dump.workload(object)))
            .cause(cause(&missing))
            .evidence(keys)
            .next(next),
    );
}
