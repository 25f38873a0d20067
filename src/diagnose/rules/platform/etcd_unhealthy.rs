use itertools::Itertools;

use crate::cluster::Cluster;
use crate::cluster::etcd::{Alarm, Etcd, Member, SlowApplies};
use crate::diagnose::rules::prelude::*;
use crate::model::origin::Origin;
use crate::model::sentence::Sentence;

pub const RULE: Rule = Rule {
    name: "etcd-unhealthy",
    explanation: "etcd has an alarm, has lost a member, or is slow, by etcdctl's answers and its own logs. A member whose \
        node or pod has a finding is part of that one. Slow applies that ended before the last ten minutes are `past`.",
    causes: &[ALARM, MEMBER_DOWN, SLOW],
    role: Role::Root,
    claims: no_signs,
    check,
};

const ALARM: Cause = Cause::new("alarm", "it has raised an alarm, such as NOSPACE, and refuses writes");
const MEMBER_DOWN: Cause = Cause::new("member-down", "a member fails its health check, or has no leader");
const SLOW: Cause =
    Cause::new("slow", "a member logged 100 slow applies in the last ten minutes, or in any one minute");

/// A healthy member logs a few an hour.
const MANY_SLOW_APPLIES: u64 = 100;
const LATELY: Time = 10 * MINUTE;

const ALARM_MEANINGS: [(&str, &str); 2] = [
    (
        "NOSPACE",
        "Its database has reached its quota, so it takes only reads and deletes until it is defragmented and the alarm is disarmed",
    ),
    ("CORRUPT", "A member's data differs from the others', so it refuses requests"),
];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let mut drafts = Vec::new();
    for cluster in Cluster::all(case.dump) {
        let Some(etcd) = cluster.etcd() else { continue };
        if let Some(whole) = case.dump.etcd() {
            drafts.extend(alarms(&etcd, whole));
            drafts.extend(members_down(case.dump, &etcd, whole));
        }
        drafts.extend(etcd.slow.iter().flatten().filter_map(|applies| slow(&cluster, applies)));
    }
    drafts
}

fn alarms<'a>(etcd: &Etcd<'a>, whole: &'a Object) -> Option<Draft<'a>> {
    let alarms = etcd.alarms.as_deref().filter(|alarms| !alarms.is_empty())?;
    let names: Vec<&str> = alarms.iter().map(|alarm| alarm.name).unique().collect();
    let members = words::list(alarms.iter().filter_map(|alarm| alarm.member).unique().map(|id| etcd.member_name(id)));
    let place = if members.is_empty() { members } else { format!(" on {members}") };
    let meanings = ALARM_MEANINGS.iter().filter(|(name, _)| names.contains(name)).map(|(_, meaning)| *meaning);
    let sizes = etcd.members.iter().flatten().filter_map(|member| member.database_bytes().zip(member.used_bytes()));
    let size = sizes.max().map(|(size, used)| {
        format!("The largest database has {}, of which {} are in use", words::bytes(size), words::bytes(used))
    });
    let evidence =
        |alarm: &Alarm| Evidence::Entry { origin: alarm.origin, text: format!("etcd: alarm {}", alarm.name) };
    let draft = Draft::new(Trouble::seen(whole), format!("etcd has raised the alarm {}{place}", words::list(&names)))
        .details(meanings)
        .details(size)
        .cause(ALARM)
        .severity(Severity::Critical);
    Some(draft.evidence(alarms.iter().map(evidence)))
}

fn members_down<'a>(dump: &'a Dump, etcd: &Etcd<'a>, whole: &'a Object) -> Vec<Draft<'a>> {
    let voters: Vec<&Member> = etcd.members.iter().flatten().filter(|member| !member.is_learner).collect();
    let down = voters.iter().filter(|member| member.failure().is_some()).count();
    let has_quorum = (voters.len() - down) * 2 > voters.len();
    let quorum = format!(
        "That makes {down} of {}, so etcd {} its quorum",
        words::count(voters.len(), "member"),
        if has_quorum { "still has" } else { "has lost" }
    );
    let mut drafts = Vec::new();
    for member in voters {
        let Some((said, error)) = member.failure() else { continue };
        let node = dump.find_named(kinds::NODE, "", &member.name);
        let text = format!("etcd member {} is unhealthy", member.name);
        let draft = Draft::new(Trouble::seen(member.pod.unwrap_or(whole)), text.clone())
            .details(quoted(error))
            .details([quorum.as_str()])
            .cause(MEMBER_DOWN)
            .severity(if has_quorum { Severity::Warning } else { Severity::Critical })
            .remark(format!("Its {text}. {quorum}"))
            .evidence([Evidence::Entry { origin: said.origin, text }]);
        drafts.push(draft.caused_by(node.into_iter().chain(member.pod)));
    }
    drafts
}

fn slow<'a>(cluster: &Cluster<'a>, applies: &SlowApplies<'a>) -> Option<Draft<'a>> {
    let (_, log) = cluster.dump.log(applies.log);
    let now = cluster.now(log.origin.file);
    let is_recent = |start: Time| now.is_some_and(|now| start + applies.width > now - LATELY);
    let recent: Vec<(Time, u64)> = applies.buckets.iter().copied().filter(|(start, _)| is_recent(*start)).collect();
    let recent_count: u64 = recent.iter().map(|(_, count)| count).sum();
    // In a long log, a bucket is wider than the time that is asked about.
    let in_time = |count: u64, span: Time| count / (applies.width / span).max(1) as u64;
    let (peak, peak_count) = applies.buckets.iter().copied().max_by_key(|(_, count)| *count)?;
    let opening =
        |count: u64| format!("etcd in {} logged {} slow applies", applies.pod.mention(), words::grouped(count));
    let (outcome, since, headline) = if in_time(recent_count, LATELY) >= MANY_SLOW_APPLIES {
        let (start, _) = *recent.first()?;
        (Outcome::Active, start, Sentence::from(opening(recent_count) + " since ").time(start))
    } else if in_time(peak_count, MINUTE) >= MANY_SLOW_APPLIES {
        let span = format!(" within {} from ", time::age(applies.width));
        (Outcome::Past, peak, Sentence::from(opening(peak_count) + &span).time(peak))
    } else {
        return None;
    };
    let start = log.origin.start + applies.first.offset;
    let evidence = Evidence::LogLine {
        log: applies.log,
        origin: Origin { start, end: start + 1, ..log.origin },
        number: applies.first.line,
        text: format!("the first of {} applies that took too long", words::grouped(applies.count)),
    };
    let draft = Draft::new(Trouble::seen(applies.pod).with_outcome(outcome), headline)
        .details(["The usual causes are a slow disk, too little CPU, and large requests"])
        .cause(SLOW)
        .severity(Severity::Warning)
        .scope(format!("slow {}", cluster.dump.cluster_of(applies.pod.file)))
        .since(Some(Moment::exact(since)));
    Some(draft.evidence([evidence]).vague())
}
