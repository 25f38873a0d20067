//! etcd's members, its slow applies and its elections.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Page, message, part, table};
use crate::api::view::{Cell, ClusterPart, Pillar};
use crate::cluster::etcd::{Etcd, Member, SlowApplies};
use crate::model::health::Health;
use crate::model::time::{self, MINUTE, Time};
use crate::model::words;
use crate::read::file::Topic;

const MOST_PILLARS: Time = 240;
const FIRST_ELECTIONS: usize = 5;

impl Page<'_> {
    pub(super) fn etcd(&self) -> Option<ClusterPart> {
        let remarks = self.cluster.failed_answers(|topic| topic != Topic::Alerts);
        let Some(etcd) = self.cluster.etcd().filter(|etcd| etcd.members.is_some() || etcd.alarms.is_some()) else {
            return (!remarks.is_empty()).then(|| ClusterPart { remarks, ..part("etcd", &[], Vec::new()) });
        };
        let rows = etcd.members.iter().flatten().map(|member| self.member_row(&etcd, member)).collect();
        let columns = ["Member", "Health", "Role", "Version", "Database", "In use", "Error"];
        let status = match etcd.alarms.as_deref() {
            None => Cell::of("alarms not collected").with(Health::Unknown),
            Some([]) => Cell::of("no alarm").with(Health::Healthy),
            Some(alarms @ [first, ..]) => {
                let names = words::list(alarms.iter().map(|alarm| alarm.name).unique());
                self.in_file(Cell::of(format!("alarm {names}")).with(Health::Broken), first.origin.file)
            }
        };
        Some(ClusterPart { status, remarks, ..part("etcd", &columns, rows) })
    }

    fn member_row(&self, etcd: &Etcd, member: &Member) -> Vec<Cell> {
        let name = Cell { text: member.name.clone(), ..member.pod.map(|pod| self.name(pod)).unwrap_or_default() };
        let mut health = match member.is_healthy() {
            Some(true) => Cell::of("healthy").with(Health::Healthy),
            Some(false) => Cell::of("unhealthy").with(Health::Broken),
            None => Cell::of("not checked").with(Health::Unknown),
        };
        if let Some(said) = member.health {
            health = self.in_file(health, said.origin.file);
        }
        let role = match member.status {
            _ if member.is_learner => "learner",
            _ if member.id.is_some() && member.id == etcd.leader => "leader",
            Some(_) => "follower",
            None => "",
        };
        let size = member.database_bytes().filter(|size| *size > 0);
        let used = size.zip(member.used_bytes());
        let used =
            used.map(|(size, used)| format!("{} ({:.0}%)", words::bytes(used), used as f64 / size as f64 * 100.0));
        vec![
            name,
            health,
            Cell::of(role),
            Cell::of(member.status_field("version").text()),
            Cell::of(size.map(words::bytes).unwrap_or_default()),
            Cell::of(used.unwrap_or_default()),
            message(member.failure().map_or("", |(_, error)| error)),
        ]
    }

    pub(super) fn slow_applies(&self) -> Option<ClusterPart> {
        let etcd = self.cluster.etcd()?;
        let (slow, total) = (etcd.slow.as_deref()?, etcd.slow_applies()?);
        let row = |applies: &SlowApplies| {
            let file = applies.pod.file;
            let peak = applies.buckets.iter().max_by_key(|(_, count)| *count);
            let most = peak.map(|(_, count)| format!("{} in {}", words::grouped(*count), time::age(applies.width)));
            let log = Cell { text: self.analysis.log_title(applies.log), ..self.name(applies.pod) };
            let count = Cell::of(words::grouped(applies.count));
            vec![log, count, Cell::of(most.unwrap_or_default()), self.time(peak.map(|(start, _)| *start), file)]
        };
        let mut part = part("Slow applies in etcd", &["Log", "Applies", "Most", "At"], slow.iter().map(row).collect());
        part.status = Cell::of(format!("{} in its logs", words::grouped(total)));
        self.add_chart(&mut part, slow);
        Some(part)
    }

    /// From the start of the earliest log up to the capture, so that it shows how long ago a burst was.
    fn add_chart(&self, part: &mut ClusterPart, slow: &[SlowApplies]) -> Option<()> {
        let file = slow.first()?.pod.file;
        let buckets = || slow.iter().flat_map(|applies| applies.buckets.iter().copied());
        let log_starts = slow.iter().filter_map(|own| self.analysis.dump.log(own.log).1.digest.span?.first.dated());
        let (first, last) = buckets().map(|(start, _)| start).minmax().into_option()?;
        let start = log_starts.fold(first, Time::min);
        let widest = slow.iter().map(|applies| applies.width).max()?;
        let end = self.cluster.now(file).unwrap_or(last).max(last + widest);
        let width = ((end - start) / MOST_PILLARS / MINUTE * MINUTE + MINUTE).max(widest);
        let start = start - start.rem_euclid(width);
        let mut counts = BTreeMap::<Time, u64>::new();
        for (at, count) in buckets() {
            *counts.entry(at - at.rem_euclid(width)).or_default() += count;
        }
        let most = *counts.values().max()?;
        let position = |time: Time| ((time - start) as f64 / (end - start) as f64).min(1.0) as f32;
        let pillar = |(at, count): (Time, u64)| Pillar {
            from: position(at),
            to: position(at + width),
            height: count as f32 / most as f32,
            start: self.when(at, file),
            text: format!("{} in {}", words::grouped(count), time::age(width)),
        };
        part.chart = counts.into_iter().map(pillar).collect();
        part.span = Some((self.when(start, file), self.when(end, file)));
        Some(())
    }

    pub(super) fn elections(&self) -> Option<ClusterPart> {
        let etcd = self.cluster.etcd()?;
        let rows = etcd.elections.iter().rev().map(|election| {
            let leader = Cell::of(etcd.member_name(election.leader));
            vec![Cell::of(election.term.to_string()), leader, self.time(election.at, election.file)]
        });
        Some(self.fitted(table("Elections in etcd", &["Term", "Leader", "First logged"], rows)?, FIRST_ELECTIONS))
    }
}
