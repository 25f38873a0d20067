//! The platform in a few lines. A line is there only where the dump tells of its subject.

use itertools::Itertools;

use super::LISTED;
use super::writer::{Heading, Writer};
use crate::model::words;
use crate::report::cluster::{Alert, Certificate, Cluster, Etcd, Operator, Pool, Update};

pub fn write(cluster: &Cluster, out: &mut Writer) {
    let lines = [
        ("Runs", identity(cluster)),
        ("Update", cluster.update.as_ref().map(|update| self::update(update, cluster))),
        ("Operators", cluster.operators.as_deref().map(operators)),
        ("Pools", cluster.pools.as_ref().map(|pools| pools.iter().map(pool).join("; "))),
        ("etcd", cluster.etcd.as_ref().map(etcd)),
        ("Alerts", cluster.alerts.as_deref().map(alerts)),
        ("Certificate requests", cluster.pending_csrs.as_ref().map(|pending| format!("{} pending", pending.len()))),
        ("Certificates", cluster.certificates.as_deref().and_then(certificates)),
    ];
    if lines.iter().all(|(_, line)| line.is_none()) && cluster.notes.is_empty() {
        return;
    }
    out.heading(Heading::Section, "Cluster");
    for (name, line) in lines {
        if let Some(line) = line {
            out.item(&format!("{name}: {}", out.words(&line)));
        }
    }
    for note in cluster.notes.iter().take(LISTED) {
        out.item(&out.words(note));
    }
    if cluster.notes.len() > LISTED {
        out.item(&format!("{} in the JSON report.", words::count(cluster.notes.len() - LISTED, "more note")));
    }
}

fn identity(cluster: &Cluster) -> Option<String> {
    let release = [&cluster.distribution, &cluster.version].into_iter().flatten().join(" ");
    let parts = [
        (!release.is_empty()).then_some(release),
        cluster.platform.as_ref().map(|platform| format!("platform {platform}")),
        cluster.topology.as_ref().map(|topology| format!("topology {topology}")),
        cluster.network.as_ref().map(|network| format!("network {network}")),
    ];
    Some(parts.into_iter().flatten().join(", ")).filter(|line| !line.is_empty())
}

fn update(update: &Update, cluster: &Cluster) -> String {
    let mut line = match &update.from {
        Some(from) => format!("{from} to {}, {}", update.to, update.state),
        None => format!("none; the installation is {}", update.state),
    };
    if let (Some(updated), Some(all)) = (update.operators_updated, &cluster.operators)
        && updated < all.len()
    {
        line += &format!(", {updated} of {} updated", words::count(all.len(), "operator"));
    }
    line
}

fn operators(all: &[Operator]) -> String {
    let named = |word: &str, is_so: fn(&Operator) -> bool| {
        let names = words::list(all.iter().filter(|operator| is_so(operator)).map(|operator| &operator.name));
        (!names.is_empty()).then(|| format!("{word}: {names}"))
    };
    let available = all.iter().filter(|operator| operator.available == Some(true)).count();
    let parts = [
        Some(format!("{available} of {} available", all.len())),
        named("unavailable", |operator| operator.available == Some(false)),
        named("degraded", |operator| operator.degraded == Some(true)),
        named("progressing", |operator| operator.progressing == Some(true)),
    ];
    parts.into_iter().flatten().join("; ")
}

fn pool(pool: &Pool) -> String {
    let mut parts = Vec::new();
    parts.extend(pool.ready.zip(pool.machines).map(|(ready, machines)| format!("{ready} of {machines} ready")));
    parts.extend(pool.updated.filter(|_| pool.updated != pool.machines).map(|updated| format!("{updated} updated")));
    parts.extend(pool.degraded.filter(|degraded| *degraded > 0).map(|degraded| format!("{degraded} degraded")));
    parts.extend((pool.paused == Some(true)).then(|| "paused".into()));
    format!("{} {}", pool.name, parts.join(", ")).trim_end().into()
}

fn etcd(etcd: &Etcd) -> String {
    let mut parts = Vec::new();
    if let Some(members) = &etcd.members {
        parts.push(words::count(members.len(), "member"));
        let down = members.iter().filter(|member| member.healthy == Some(false));
        parts.extend(down.map(|member| format!("{} is down", member.name)));
        let leader = members.iter().find(|member| member.leader == Some(true));
        parts.extend(leader.map(|leader| format!("{} leads", leader.name)));
        let largest = members.iter().filter_map(|member| member.db_bytes).max();
        parts.extend(largest.map(|bytes| format!("database of {}", words::bytes(bytes))));
    }
    parts.extend(etcd.alarms.as_ref().map(|alarms| match &alarms[..] {
        [] => "no alarm".into(),
        alarms => format!("alarm {}", words::list(alarms)),
    }));
    parts.extend(etcd.slow_applies.map(|count| format!("slow applies in its logs: {}", words::grouped(count))));
    parts.join(", ")
}

fn alerts(all: &[Alert]) -> String {
    let mut parts = Vec::new();
    for alike in all.chunk_by(|one, next| one.state == next.state) {
        let names = words::list(alike.iter().map(|alert| &alert.name).unique());
        parts.extend(alike.first().map(|first| format!("{} {} ({names})", alike.len(), first.state)));
    }
    if parts.is_empty() { "none".into() } else { parts.join("; ") }
}

fn certificates(all: &[Certificate]) -> Option<String> {
    let mut line = words::grouped(all.len() as u64);
    let expired = all.iter().filter(|certificate| certificate.expired == Some(true)).count();
    if expired > 0 {
        line += &format!(", {expired} of them expired");
    }
    if let Some(next) = all.get(expired) {
        line += &format!("; the next to expire is {}, at {}", next.subject, next.not_after);
    }
    (!all.is_empty()).then_some(line)
}
