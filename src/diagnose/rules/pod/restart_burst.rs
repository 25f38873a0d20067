use rustc_hash::FxHashMap;

use crate::diagnose::excerpt::log_of_death;
use crate::diagnose::logs::statement;
use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "restart-burst",
    explanation: "Containers of three or more unrelated workloads fail within a minute, which points to a shared cause \
        such as an outage of the API server or a node. Containers that have been crashing since they started do not \
        count.",
    causes: &[],
    role: Role::Root,
    claims: no_signs,
    check,
};

const LEAST_WORKLOADS: usize = 3;
const WINDOW: Time = MINUTE;
/// A container that has run this long had been working.
const SETTLED: Time = 5 * MINUTE;
/// With more than these, a container has a trouble of its own.
const FEW_RESTARTS: i64 = 3;
const FEW_BACK_OFFS: i64 = 20;
const SHOWN_DEATHS: usize = 6;

/// In lower case: the words of client-go, controller-runtime and library-go, and of any client.
const TRIGGERS: [(&[&str], &str); 5] = [
    (
        &[
            "leaderelection lost",
            "leader election lost",
            "failed to renew lease",
            "stopped leading",
            "lost leadership",
            "lost lease",
            "lost leader",
        ],
        "a lost leader election, so likely the API server was out of reach",
    ),
    (&["etcdserver: "], "an error of etcd"),
    (&["no such host", ":53: "], "a failed look-up of a name"),
    (&["no space left on device"], "a full disk"),
    (&["connection refused", "i/o timeout", "no route to host"], "a failed connection"),
];

/// A pod that had been working, and when it failed.
struct Failure<'a> {
    pod: &'a Object,
    cluster: usize,
    moment: Moment,
    /// Where no sign shows it.
    evidence: Option<Evidence>,
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut failures: Vec<Failure> = dump.all(kinds::POD).filter_map(|pod| failure(case, pod)).collect();
    failures.sort_by_key(|failure| (failure.cluster, failure.moment.at, failure.pod.id));
    let family = |failure: &Failure<'a>| (&*failure.pod.namespace, pod::name_stem(&dump.workload(failure.pod).name));
    let mut drafts = Vec::new();
    // The failures in `start..end` lie within the window, and `counts` tells how many of them each workload has.
    let (mut start, mut end) = (0, 0);
    let mut counts = FxHashMap::<_, usize>::default();
    while let Some(first) = failures.get(start) {
        let is_near = |next: &&Failure| next.cluster == first.cluster && next.moment.at - first.moment.at <= WINDOW;
        while let Some(next) = failures.get(end).filter(is_near) {
            *counts.entry(family(next)).or_default() += 1;
            end += 1;
        }
        if counts.len() >= LEAST_WORKLOADS {
            drafts.extend(draft(case, &failures[start..end], counts.len()));
            counts = FxHashMap::default();
            start = end;
        } else {
            counts.entry(family(first)).and_modify(|count| *count -= 1);
            counts.retain(|_, count| *count > 0);
            start += 1;
        }
    }
    drafts
}

fn failure<'a>(case: &Case<'a>, pod: &'a Object) -> Option<Failure<'a>> {
    let dump = case.dump;
    let is_on_lost_node = pod.node().is_some_and(|node| dump[node].health == Health::Broken);
    if pod.summary.as_ref().is_some_and(|summary| summary.restarts == 0) || is_on_lost_node {
        return None;
    }
    let cluster = dump.cluster_of(pod.file);
    if let Some(moment) = first_back_off(case, pod) {
        return Some(Failure { pod, cluster, moment, evidence: None });
    }
    let container = Container::all(pod.root()).find(died_after_working)?;
    let end = container.status.at("lastState.terminated");
    let ended = end.get("finishedAt").time()?;
    let ago = time::age(dump.ago(Moment::exact(ended), pod.file));
    let remark = format!("container {} ended with {}, {ago} before capture", container.name, wording::exit(end));
    let evidence = Some(Evidence::field(pod, end.get("finishedAt"), remark));
    Some(Failure { pod, cluster, moment: Moment::exact(ended), evidence })
}

fn first_back_off(case: &Case, pod: &Object) -> Option<Moment> {
    let dump = case.dump;
    let sign = case.signs(pod).iter().find(|sign| sign.is_crash() && sign.event.is_some())?;
    let event = sign.event?;
    let born = dump.created(pod).or(dump.events_of(pod).next()?.last)?;
    let had_settled =
        event.first.is_some_and(|first| first.is_dated() == born.is_dated() && first.at - born.at >= SETTLED);
    let was_brief = sign.outcome.is_recovered() && event.count < Some(FEW_BACK_OFFS);
    sign.began().filter(|_| had_settled || was_brief)
}

fn died_after_working(container: &Container) -> bool {
    let end = container.status.at("lastState.terminated");
    let run = end.get("startedAt").time().zip(end.get("finishedAt").time());
    (1..=FEW_RESTARTS).contains(&container.restarts())
        && run.is_some_and(|(started, ended)| ended - started >= SETTLED)
        && end.text_at("reason") != "OOMKilled"
        && end.get("exitCode").integer() != Some(0)
}

fn victim<'a>(case: &Case<'a>, pod: &'a Object) -> Trouble<'a> {
    let crashes = case.select(pod, Sign::is_crash);
    // A pod that is still down keeps its own finding, which can tell how it dies.
    if (pod.health.is_bad() && !pod.former) || crashes.as_ref().is_some_and(Trouble::is_active) {
        return Trouble::seen(pod);
    }
    let mut trouble = crashes.unwrap_or(Trouble::seen(pod).with_outcome(Outcome::Recovered(Proof::Status(pod))));
    case.add_effects(&mut trouble, |sign| sign.is_probe_failure() || sign.reason == "Killing");
    trouble
}

/// The sentence on what the last words of the most victims share, and those words.
fn shared_trigger(dump: &Dump, burst: &[Failure]) -> Option<(String, Vec<Evidence>)> {
    let mut witnesses = [const { Vec::new() }; TRIGGERS.len()];
    for failure in burst {
        let restarted = Container::all(failure.pod.root()).filter(|container| container.restarts() > 0);
        let logs: Vec<_> = restarted
            .chain([Container::default()])
            .filter_map(|container| log_of_death(dump, failure.pod, &container))
            .collect();
        for ((phrases, _), witnesses) in TRIGGERS.iter().zip(&mut witnesses) {
            witnesses.extend(logs.iter().find_map(|log| {
                let mut last_words =
                    log.latest_records().filter(|record| log.before_end(record).is_none_or(|span| span <= WINDOW));
                Some(log.evidence(last_words.find(|record| contains_any(&statement(record).to_lowercase(), phrases))?))
            }));
        }
    }
    let most = witnesses.iter().map(Vec::len).max().filter(|most| *most > 1)?;
    // An earlier trigger tells more, so half as many witnesses will do for it.
    let ((_, trigger), witnesses) =
        TRIGGERS.iter().zip(witnesses).find(|(_, witnesses)| witnesses.len() > 1 && witnesses.len() * 2 >= most)?;
    Some((format!("The logs of {} of them end with {trigger}", witnesses.len()), witnesses))
}

fn draft<'a>(case: &Case<'a>, burst: &[Failure<'a>], workloads: usize) -> Option<Draft<'a>> {
    let dump = case.dump;
    let (first, last) = (burst.first()?, burst.last()?);
    let span = (last.moment.at - first.moment.at).max(first.moment.slack).max(time::SECOND);
    let headline = format!(
        "{} of {workloads} unrelated workloads failed within {}, {} before capture",
        words::count(burst.len(), "pod"),
        time::duration(span),
        time::age(dump.ago(first.moment, first.pod.file)),
    );
    let node = first.pod.node().filter(|node| burst.iter().all(|failure| failure.pod.node() == Some(*node)));
    let unknown =
        || "A common cause is likely, such as an outage of the API server or a node; the dump does not name it".into();
    let (trigger, last_words) = shared_trigger(dump, burst).unwrap_or_else(|| (unknown(), Vec::new()));
    let next = [
        command::logs(first.pod, &Container::default(), Run::Previous),
        command::kubectl("", "get events -A --sort-by=.lastTimestamp", &[]),
    ];
    let draft = Draft::new(victim(case, first.pod), headline)
        .details(node.map(|node| format!("All run on {}", dump[node].name)))
        .details([trigger])
        .evidence(last_words.into_iter().take(SHOWN_DEATHS))
        .victims(burst[1..].iter().map(|failure| victim(case, failure.pod)))
        .incident()
        .since(Some(first.moment))
        .scope(format!("{} {}", first.pod.id.0, first.moment.at))
        .evidence(burst.iter().filter_map(|failure| failure.evidence.clone()).take(SHOWN_DEATHS));
    Some(draft.next(next))
}
