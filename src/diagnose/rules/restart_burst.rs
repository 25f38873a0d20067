use rustc_hash::FxHashMap;

use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "restart-burst",
    explanation: "Containers of three or more unrelated workloads fail within a minute, which points to a shared cause such as an \
        outage of the API server or a node. Containers that have been crashing since they started do not count.",
    causes: &[],
    symptom: false,
    check,
};

const WORKLOADS: usize = 3;
const SETTLED: Time = 5 * MINUTE;

/// When a pod that had been working failed, and the evidence where no sign gives it.
fn onset(case: &Case, pod: &Object) -> Option<(Moment, Option<Evidence>)> {
    let dump = case.dump;
    let back_off = case.signs(pod).iter().find(|sign| sign.is_crash() && sign.event.is_some());
    let by_event = back_off.and_then(|sign| {
        let event = sign.event?;
        let born = dump.created(pod).or(dump.events_of(pod).next()?.last)?;
        let had_settled =
            event.first.is_some_and(|first| first.is_dated() == born.is_dated() && first.at - born.at >= SETTLED);
        let is_over = matches!(outcome::of(dump, sign), Outcome::Recovered(_)) && event.count < Some(20);
        (had_settled || is_over).then_some((event.first.or(event.last)?, None))
    });
    by_event.or_else(|| {
        Container::all(pod.root()).filter(|container| (1..=3).contains(&container.restarts())).find_map(|container| {
            let end = container.status.at("lastState.terminated");
            let (started, ended) = (end.get("startedAt").time()?, end.get("finishedAt").time()?);
            let counts = ended - started >= SETTLED
                && end.text_at("reason") != "OOMKilled"
                && end.get("exitCode").integer() != Some(0);
            let text =
                || format!("container {} ended with {} at {}", container.name, sign::ending(end), time::format(ended));
            counts.then(|| (Moment::exact(ended), Evidence::of_object(dump, pod, "inished", &text())))
        })
    })
}

fn check(case: &mut Case) {
    let dump = case.dump;
    let restarted =
        |pod: &&Object| pod.summary.as_ref().is_none_or(|summary| summary.restarts > 0) && !case.is_explained(pod);
    let mut failures: Vec<_> = dump
        .all(kinds::POD)
        .filter(restarted)
        .filter_map(|pod| Some((dump.clocks[pod.file].source, onset(case, pod)?, pod)))
        .collect();
    failures.sort_by_cached_key(|(source, (moment, _), pod)| (*source, moment.at, pod.id));
    let mut families = FxHashMap::default();
    let number = |(.., pod): &Failure| {
        let (family, next) =
            ((pod.namespace.clone(), pod::name_stem(&dump.workload(pod).name).to_owned()), families.len());
        *families.entry(family).or_insert(next)
    };
    let numbers: Vec<usize> = failures.iter().map(number).collect();
    // The failures in `from..to` lie within a minute, and `counts` tells how many of them each workload has.
    let (mut from, mut to, mut counts) = (0, 0, FxHashMap::<usize, usize>::default());
    while let Some((source, (start, _), _)) = failures.get(from) {
        while failures.get(to).is_some_and(|(other, (moment, _), _)| other == source && moment.at - start.at <= MINUTE)
        {
            *counts.entry(numbers[to]).or_default() += 1;
            to += 1;
        }
        if counts.len() >= WORKLOADS {
            report(case, &failures[from..to], counts.len());
            (from, counts) = (to, FxHashMap::default());
        } else {
            counts.entry(numbers[from]).and_modify(|count| *count -= 1);
            counts.retain(|_, count| *count > 0);
            from += 1;
        }
    }
}

type Failure<'a> = (usize, (Moment, Option<Evidence>), &'a Object);

fn report<'a>(case: &mut Case<'a>, burst: &[Failure<'a>], workloads: usize) {
    let dump = case.dump;
    let (Some((_, (start, _), first)), Some((_, (end, _), _))) = (burst.first(), burst.last()) else { return };
    let mut troubles = burst.iter().map(|(.., pod)| {
        // A pod that is still down keeps its signs, so that its own finding can tell how it dies.
        let is_down = pod.health.is_bad()
            || case.signs(pod).iter().any(|sign| sign.is_crash() && outcome::of(dump, sign).is_active());
        let back = Trouble { outcome: Outcome::Recovered(Proof::Status(pod)), ..Trouble::seen(pod) };
        let mut trouble =
            if is_down { return Trouble::seen(pod) } else { case.take_from(pod, Sign::is_crash).unwrap_or(back) };
        case.absorb(&mut trouble, |sign| sign.is_probe_failure() || sign.reason == "Killing");
        trouble
    });
    let Some(trouble) = troubles.next() else { return };
    let others: Vec<Trouble> = troubles.collect();
    let node = first.node().filter(|node| burst.iter().all(|(.., pod)| pod.node() == Some(*node))).map(|id| &dump[id]);
    let shared = node.map_or(String::new(), |node| format!(" All run on {}.", node.name));
    let span = time::duration((end.at - start.at).max(start.slack.max(time::SECOND)));
    let summary = format!(
        "{} of {workloads} unrelated workloads failed within {span}, {} before capture.{shared} A common cause is likely, such as an outage of the API server or a node; the dump does not name it.",
        words::count(burst.len(), "pod"),
        time::age(dump.ago(*start, first.file)),
    );
    let evidence = burst.iter().filter_map(|(_, (_, evidence), _)| evidence.clone()).take(6);
    let next = [
        command::logs(first, &Container::default(), true),
        command::kubectl("", "get events -A --sort-by=.lastTimestamp", &[]),
    ];
    case.report(
        Draft::new(trouble, summary)
            .with(others)
            .scope(format!("{} {}", first.id.0, start.at))
            .evidence(evidence)
            .next(next),
    );
}
