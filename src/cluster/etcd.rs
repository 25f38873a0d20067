//! etcd: its members and alarms by etcdctl's answers, and its elections and slow applies by its logs.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Cluster;
use crate::kinds;
use crate::link::{LogId, Object};
use crate::logs::record::Spot;
use crate::model::origin::Origin;
use crate::model::pattern::{contains_any, groups, pattern};
use crate::model::time::{MINUTE, Time};
use crate::model::tree::Value;
use crate::read::file::Topic;

/// `AlarmType` in etcd's API, by number.
const ALARMS: [(&str, &str); 2] = [("1", "NOSPACE"), ("2", "CORRUPT")];
/// etcd's warning since 3.4, and the end of the one before.
const SLOW_APPLY: [&str; 2] = ["apply request took too long", ") to execute"];
const CONTAINERS: [&str; 2] = ["etcd", "etcd-member"];
const NAMESPACES: [&str; 2] = ["openshift-etcd", "kube-system"];

/// An entry of one of etcdctl's answers.
#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub fields: Value<'a>,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Member<'a> {
    pub id: Option<u64>,
    /// Its endpoint where the list of members is missing.
    pub name: String,
    pub is_learner: bool,
    pub status: Option<Said<'a>>,
    pub health: Option<Said<'a>>,
    pub pod: Option<&'a Object>,
}

impl<'a> Member<'a> {
    pub fn status_field(&self, name: &str) -> Value<'a> {
        self.status.map(|status| status.fields.get("Status").get(name)).unwrap_or_default()
    }

    pub fn database_bytes(&self) -> Option<u64> {
        number(self.status_field("dbSize"))
    }

    pub fn used_bytes(&self) -> Option<u64> {
        number(self.status_field("dbSizeInUse"))
    }

    pub fn is_healthy(&self) -> Option<bool> {
        (self.health.is_some() || self.failure().is_some()).then(|| self.failure().is_none())
    }

    /// What shows that it does not serve, and the error. An alarm alone fails the check of a member that answers.
    pub fn failure(&self) -> Option<(Said<'a>, &'a str)> {
        let mut errors = self.status_field("errors").children().map(Value::text);
        let leaderless = self.status.zip(errors.find(|error| error.contains("no leader")));
        let failed = self.health.filter(|health| health.fields.get("health").is_false());
        let failed = failed.map(|health| (health, health.fields.text_at("error")));
        failed.filter(|(_, error)| !error.starts_with("Active Alarm")).or(leaderless)
    }
}

pub struct Alarm<'a> {
    pub name: &'a str,
    pub member: Option<u64>,
    pub origin: Origin,
}

pub struct Election {
    pub term: u64,
    pub leader: u64,
    pub at: Option<Time>,
    /// Of a log that tells of it.
    pub file: usize,
}

/// The applies of one log that took too long.
pub struct SlowApplies<'a> {
    pub pod: &'a Object,
    pub log: LogId,
    pub count: u64,
    pub first: Spot,
    /// The start of each stretch of `width` that has any, and their number.
    pub buckets: Vec<(Time, u64)>,
    pub width: Time,
}

pub struct Etcd<'a> {
    pub members: Option<Vec<Member<'a>>>,
    /// The id of the member that leads.
    pub leader: Option<u64>,
    pub alarms: Option<Vec<Alarm<'a>>>,
    /// Oldest first.
    pub elections: Vec<Election>,
    /// `None` without a log of etcd.
    pub slow: Option<Vec<SlowApplies<'a>>>,
}

impl Etcd<'_> {
    pub fn slow_applies(&self) -> Option<u64> {
        Some(self.slow.as_ref()?.iter().map(|slow| slow.count).sum())
    }

    /// Its id in etcd's own notation, where the dump does not name it.
    pub fn member_name(&self, id: u64) -> String {
        let member = self.members.iter().flatten().find(|member| member.id == Some(id));
        member.map_or_else(|| format!("{id:x}"), |member| member.name.clone())
    }
}

/// Ids pass what a float holds, so they are read from their digits.
fn number(value: Value) -> Option<u64> {
    value.text().parse().ok()
}

impl<'a> Cluster<'a> {
    pub fn etcd(&self) -> Option<Etcd<'a>> {
        let members = self.etcd_members();
        let alarms = self.etcd_alarms(&members);
        let logs = self.etcd_logs();
        if members.is_empty() && alarms.is_none() && logs.is_empty() {
            return None;
        }
        let latest = members.iter().max_by_key(|member| number(member.status_field("raftTerm")));
        Some(Etcd {
            leader: latest.and_then(|member| number(member.status_field("leader"))).filter(|id| *id != 0),
            members: (!members.is_empty()).then_some(members),
            alarms,
            elections: self.elections(&logs),
            slow: (!logs.is_empty()).then(|| logs.iter().flat_map(|(pod, log)| self.slow_applies(pod, *log)).collect()),
        })
    }

    fn said(&self, topic: Topic) -> Vec<Said<'a>> {
        let mut said = Vec::new();
        for (file, answer) in self.answers().into_iter().filter(|(_, answer)| answer.topic == topic) {
            for entry in answer.entries.iter().flatten() {
                let origin = Origin { file, start: entry.range.start, end: entry.range.end };
                said.push(Said { fields: entry.tree.root(), origin });
            }
        }
        said
    }

    fn etcd_members(&self) -> Vec<Member<'a>> {
        let mut members = Members::default();
        for Said { fields, .. } in self.said(Topic::EtcdMembers) {
            let endpoints: Vec<&str> = fields.each("clientURLs").map(Value::text).collect();
            let member = members.entry(number(fields.get("ID")), &endpoints);
            // One that has not started has no name yet.
            member.name = fields.get("name").or(fields.get("peerURLs").first()).text().into();
            member.is_learner = fields.get("isLearner").is_true();
        }
        for status in self.said(Topic::EtcdStatus) {
            let id = number(status.fields.at("Status.header.member_id"));
            members.entry(id, &[status.fields.text_at("Endpoint")]).status = Some(status);
        }
        for health in self.said(Topic::EtcdHealth) {
            let endpoint = health.fields.text_at("endpoint");
            // Older OpenShift lists a socket among each member's addresses, which never answers from outside.
            if !endpoint.starts_with("unix") {
                members.entry(None, &[endpoint]).health = Some(health);
            }
        }
        let mut members = members.all;
        for member in &mut members {
            let name = format!("etcd-{}", member.name);
            let pods = NAMESPACES.iter().filter_map(|namespace| self.dump.find_named(kinds::POD, namespace, &name));
            member.pod = pods.into_iter().find(|pod| !pod.former);
        }
        members.sort_by(|one, other| one.name.cmp(&other.name));
        members
    }

    /// A member's status repeats the alarms as errors.
    fn etcd_alarms(&self, members: &[Member<'a>]) -> Option<Vec<Alarm<'a>>> {
        let mut alarms = Vec::new();
        for Said { fields, origin } in self.said(Topic::EtcdAlarms) {
            let stated = fields.text_at("alarm");
            let name = ALARMS.iter().find(|(number, _)| *number == stated).map_or(stated, |(_, name)| name);
            alarms.push(Alarm { name, member: number(fields.get("memberID")), origin });
        }
        for status in members.iter().filter_map(|member| member.status) {
            for error in status.fields.each("Status.errors") {
                if let Some([member, name]) = groups(pattern!(r"(?:memberID:(\d+) +)?alarm:(\w+)"), error.text()) {
                    alarms.push(Alarm { name, member: member.parse().ok(), origin: status.origin });
                }
            }
        }
        let mut seen = FxHashSet::default();
        alarms.retain(|alarm| !matches!(alarm.name, "0" | "NONE") && seen.insert((alarm.name, alarm.member)));
        (self.is_answered(Topic::EtcdAlarms) || !alarms.is_empty()).then_some(alarms)
    }

    /// Those of the cluster's own etcd, and of no application's. A must-gather may hold a run's log twice.
    fn etcd_logs(&self) -> Vec<(&'a Object, LogId)> {
        let dump = self.dump;
        let mut runs = FxHashSet::default();
        let mut logs = Vec::new();
        for id in dump.log_ids() {
            let (attached, log) = dump.log(id);
            let Some(pod) = attached.pod.map(|pod| &dump[pod]) else { continue };
            let is_own = CONTAINERS.contains(&attached.container.as_str()) && NAMESPACES.contains(&&*pod.namespace);
            let is_read = is_own && self.has_file(log.origin.file) && log.digest.lines > 0;
            if is_read && runs.insert((pod.id, attached.previous, log.digest.span.map(|span| span.first.dated()))) {
                logs.push((pod, id));
            }
        }
        logs
    }

    fn elections(&self, logs: &[(&Object, LogId)]) -> Vec<Election> {
        let mut by_term = BTreeMap::<u64, Election>::new();
        for (_, log) in logs.iter().map(|(_, id)| self.dump.log(*id)) {
            let calendar = log.digest.calendar(self.now(log.origin.file));
            for logged in &log.digest.elections {
                let at = logged.stamp.and_then(|stamp| calendar.time(stamp));
                let known = by_term.entry(logged.term).or_insert(Election {
                    term: logged.term,
                    leader: logged.leader,
                    at,
                    file: log.origin.file,
                });
                // A member that joins later hears of the election later.
                known.at = known.at.into_iter().chain(at).min();
            }
        }
        by_term.into_values().collect()
    }

    fn slow_applies(&self, pod: &'a Object, id: LogId) -> Option<SlowApplies<'a>> {
        let (_, log) = self.dump.log(id);
        let calendar = log.digest.calendar(self.now(log.origin.file));
        let patterns = log.digest.patterns.listed.iter().filter(|counted| contains_any(&counted.pattern, &SLOW_APPLY));
        let first = patterns.clone().map(|counted| counted.detail.example).min_by_key(|spot| spot.offset)?;
        let width = patterns.clone().map(|counted| counted.detail.minutes.width()).max().unwrap_or(MINUTE);
        let mut buckets = BTreeMap::<Time, u64>::new();
        for bucket in patterns.clone().flat_map(|counted| counted.detail.minutes.buckets()) {
            if let Some(start) = calendar.time(bucket.start) {
                *buckets.entry(start - start.rem_euclid(width)).or_default() += bucket.counts.total();
            }
        }
        let count = patterns.map(|counted| counted.count).sum();
        Some(SlowApplies { pod, log: id, count, first, buckets: buckets.into_iter().collect(), width })
    }
}

/// Joins what the answers say of each member, by its id or its endpoint.
#[derive(Default)]
struct Members<'a> {
    all: Vec<Member<'a>>,
    by_id: BTreeMap<u64, usize>,
    by_endpoint: BTreeMap<&'a str, usize>,
}

impl<'a> Members<'a> {
    fn entry(&mut self, id: Option<u64>, endpoints: &[&'a str]) -> &mut Member<'a> {
        let known = match id {
            Some(id) => self.by_id.get(&id),
            None => endpoints.iter().find_map(|endpoint| self.by_endpoint.get(endpoint)),
        };
        let place = known.copied().unwrap_or(self.all.len());
        if place == self.all.len() {
            self.all.push(Member { id, name: endpoints.concat(), ..Member::default() });
        }
        self.by_id.extend(id.map(|id| (id, place)));
        self.by_endpoint.extend(endpoints.iter().map(|endpoint| (*endpoint, place)));
        &mut self.all[place]
    }
}
