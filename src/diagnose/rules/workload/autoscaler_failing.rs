use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "autoscaler-failing",
    explanation: "A HorizontalPodAutoscaler cannot work out how many pods it wants, or cannot find what it scales. A \
        missing request is told from the pods' own spec, even while another failure hides it. Where the metrics API or \
        the scaled pods have a finding, it is part of that one. It is `info` in its first five minutes.",
    causes: &[MISSING_REQUEST, NO_METRICS],
    role: Role::Root,
    claims: |sign| sign.is_failure_to_autoscale().then_some(Fit::Reason),
    check,
};

const MISSING_REQUEST: Cause = Cause::new("missing-request", "it aims at a share of a request that a container lacks");
const NO_METRICS: Cause = Cause::new("no-metrics", "the metrics API does not answer, or has no figures for it");

/// New pods have no metrics for a while.
const FIRST_MINUTES: Time = 5 * MINUTE;

/// The controller's words (k8s.io/kubernetes/pkg/controller/podautoscaler/metrics), with the API and its versions.
const METRICS_APIS: [(&str, &str, &[&str]); 3] = [
    ("resource metrics API", "metrics.k8s.io", &["v1beta1", "v1"]),
    ("custom metrics API", "custom.metrics.k8s.io", &["v1beta2", "v1beta1"]),
    ("external metrics API", "external.metrics.k8s.io", &["v1beta1"]),
];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for autoscaler in dump.all(kinds::HORIZONTAL_POD_AUTOSCALER) {
        let conditions = ["AbleToScale", "ScalingActive"].map(|name| autoscaler.root().condition(name));
        // `ScalingDisabled` is for a target that someone has scaled to zero. A table gives no reason.
        let has_failed = |condition: &Value| {
            condition.get("status").is_false()
                && condition.get("reason").non_empty().is_none_or(|reason| reason.starts_with("FailedGet"))
        };
        let failing = conditions.into_iter().find(has_failed).filter(|_| !autoscaler.former);
        let trouble = match (case.trouble(autoscaler), failing) {
            (own, Some(_)) => own.unwrap_or(Trouble::seen(autoscaler)).with_outcome(Outcome::Active),
            (Some(own), None) if conditions.iter().all(|condition| condition.get("status").is_true()) => {
                own.with_outcome(Outcome::Recovered(Proof::Status(autoscaler)))
            }
            (Some(own), None) => own,
            (None, None) => continue,
        };
        drafts.push(draft(dump, trouble, failing.unwrap_or_default()));
    }
    drafts
}

fn draft<'a>(dump: &'a Dump, trouble: Trouble<'a>, condition: Value<'a>) -> Draft<'a> {
    let autoscaler = trouble.object;
    let target = autoscaler.linked(Relation::Scales).next().map(|id| &dump[id]);
    let message = condition.get("message").non_empty().unwrap_or(trouble.message());
    let opening = format!("{} {} scale", autoscaler.title(), trouble.tense("cannot", "could not"));
    let since = condition.get("lastTransitionTime").time().map(Moment::exact);
    let evidence = condition.exists().then(|| {
        Evidence::field(autoscaler, condition.get("reason"), format!("{} is False", condition.text_at("type")))
    });
    if let Some(lack) = missing_request(dump, &trouble, target, message) {
        let whose = target.map_or("its target".into(), Object::mention);
        let container = lack.container.map_or("a container".into(), |name| format!("container {name}"));
        let verb = trouble.tense("has", "had");
        let headline =
            format!("{opening}: {container} of {whose} {verb} no {} request to take a share of", lack.resource);
        let draft = Draft::new(trouble, headline).cause(MISSING_REQUEST).subject(target.unwrap_or(autoscaler));
        return draft
            .evidence(lack.evidence)
            .evidence(evidence)
            .next([target.and_then(|target| command::on(target, "edit {} {}"))]);
    }
    if condition.text_at("type") == "AbleToScale"
        || trouble.latest().next().is_some_and(|sign| sign.reason == "FailedGetScale")
    {
        let draft = Draft::new(trouble, format!("{opening}: its target cannot be read")).details(quoted(message));
        return draft.since(since).evidence(evidence).next([command::on(autoscaler, "edit {} {}")]);
    }
    let is_new = since.is_some_and(|since| dump.ago(since, autoscaler.file) < FIRST_MINUTES)
        && dump.covers(kinds::POD, autoscaler);
    let headline = format!("{opening}: it {} no metrics", trouble.tense("gets", "got"));
    let is_active = trouble.is_active();
    let draft = Draft::new(trouble, headline)
        .details(quoted(message))
        .cause(NO_METRICS)
        .since(since)
        .evidence(evidence)
        .excused(is_new.then_some("It began in the last minutes, and new pods have no metrics at first"));
    if !is_active {
        return draft;
    }
    with_source(dump, draft, autoscaler, message).caused_by(target.filter(|_| !message.contains("unable to fetch")))
}

/// Adds what the dump shows of the API that should give the metrics.
fn with_source<'a>(dump: &'a Dump, draft: Draft<'a>, autoscaler: &Object, message: &str) -> Draft<'a> {
    let Some((_, group, versions)) = METRICS_APIS.into_iter().find(|(words, ..)| message.contains(words)) else {
        return draft.next([command::describe(autoscaler)]);
    };
    let apis =
        || versions.iter().filter_map(|version| dump.find_named(kinds::API_SERVICE, "", &format!("{version}.{group}")));
    let is_unserved = message.contains("could not find the requested resource");
    let absence =
        (is_unserved && apis().next().is_none()).then(|| format!("Likely nothing is installed to serve {group}"));
    // An API that is down is one fault, however many ask it.
    let is_down = is_unserved || message.contains("currently unable to handle");
    draft
        .details(absence)
        .scope(is_down.then(|| format!("{} {group}", dump.cluster_of(autoscaler.file))))
        .caused_by(apis())
        .next([command::kubectl("", "get apiservices", &[])])
}

struct Lack<'a> {
    resource: &'a str,
    container: Option<&'a str>,
    evidence: Option<Evidence>,
}

/// By the spec where the dump shows it, and else by the controller's words.
fn missing_request<'a>(
    dump: &'a Dump,
    trouble: &Trouble<'a>,
    target: Option<&'a Object>,
    message: &'a str,
) -> Option<Lack<'a>> {
    let told = || {
        let [resource, container] = groups(pattern!(r"missing request for (\w+)(?: in container ([\w-]+))?"), message)?;
        Some(Lack { resource, container: Some(container).filter(|name| !name.is_empty()), evidence: None })
    };
    let pods = target.filter(|_| trouble.is_active()).map(|target| dump.pods_of(target)).unwrap_or_default();
    // A LimitRange gives requests to pods, and not to their template.
    let mut pods =
        pods.into_iter().filter(|pod| pod.form >= Form::Described && !pod.former && pod.health == Health::Healthy);
    let shares = shares(trouble.object);
    pods.find_map(|pod| shares.iter().find_map(|(resource, only)| lack_in(pod, resource, only))).or_else(told)
}

/// The resources of whose requests it wants a share, each with its container. That is empty for the whole pod.
fn shares(autoscaler: &Object) -> Vec<(&str, &str)> {
    let mut shares = Vec::new();
    for metric in autoscaler.root().each("spec.metrics") {
        let source = metric.get("resource").or(metric.get("containerResource"));
        if source.at("target.averageUtilization").or(source.get("targetAverageUtilization")).exists() {
            shares.push((source.text_at("name"), source.text_at("container")));
        }
    }
    if autoscaler.at("spec.targetCPUUtilizationPercentage").exists() {
        shares.push(("cpu", ""));
    }
    shares
}

/// The controller counts containers and sidecars, unless the pod as a whole has the request.
fn lack_in<'a>(pod: &'a Object, resource: &'a str, only: &str) -> Option<Lack<'a>> {
    if only.is_empty() && pod.at("spec.resources.requests").get(resource).exists() {
        return None;
    }
    let counts = |container: &Container| {
        (!container.init || container.is_sidecar()) && (only.is_empty() || container.name == only)
    };
    let lacks = |container: &Container| !container.spec.at("resources.requests").get(resource).exists();
    let container = Container::all(pod.root()).filter(counts).find(lacks)?;
    let field = container.spec.get("resources").or(container.spec.get("name"));
    let evidence = Evidence::field(pod, field, format!("container {} requests no {resource}", container.name));
    Some(Lack { resource, container: Some(container.name), evidence: Some(evidence) })
}
