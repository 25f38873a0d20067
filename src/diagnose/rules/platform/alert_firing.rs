use crate::cluster::Cluster;
use crate::cluster::etcd::Etcd;
use crate::diagnose::rules::prelude::*;
use crate::link::{Alert, AlertState};

pub const RULE: Rule = Rule {
    name: "alert-firing",
    explanation: "A critical alert is firing, and no finding accounts for it. A firing alert of any severity whose object \
        has a finding is evidence for that one. Alerts that are pending or silenced, and lesser ones such as Watchdog, \
        are only listed with the cluster.",
    causes: &[],
    role: Role::Suspicion,
    claims: no_signs,
    check,
};

/// etcd's alerts all name a member's pod or none, whatever they are about. These are those of its own mixin.
const ETCD_PREFIX: &str = "etcd";
const MEMBER_ALERTS: [&str; 3] = ["etcdMembersDown", "etcdInsufficientMembers", "etcdNoLeader"];
const SPACE_ALERTS: [&str; 2] = ["etcdDatabaseQuotaLowSpace", "etcdBackendQuotaLowSpace"];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for cluster in Cluster::all(dump) {
        let mut firing = cluster.alerts().unwrap_or_default();
        firing.retain(|alert| alert.state() == AlertState::Firing);
        let etcd = firing.iter().any(|alert| alert.name().starts_with(ETCD_PREFIX)).then(|| cluster.etcd()).flatten();
        for alert in firing {
            let repeated = repeated(dump, alert, etcd.as_ref());
            if let Some(object) = alert.about.map(|about| &dump[about]).or(repeated.first().copied()) {
                drafts.push(draft(alert, object).repeats(format!("the alert {}", alert.name()), repeated));
            }
        }
    }
    drafts
}

/// The objects whose findings tell what the alert tells.
fn repeated<'a>(dump: &'a Dump, alert: &Alert, etcd: Option<&Etcd<'a>>) -> Vec<&'a Object> {
    let about = alert.about.map(|about| &dump[about]);
    let name = alert.name();
    if !name.starts_with(ETCD_PREFIX) {
        return about.into_iter().collect();
    }
    let Some(etcd) = etcd else { return Vec::new() };
    if MEMBER_ALERTS.contains(&name) {
        let down = etcd.members.iter().flatten().filter(|member| member.failure().is_some());
        return down.filter_map(|member| member.pod.or(dump.etcd())).collect();
    }
    let is_full = etcd.alarms.iter().flatten().any(|alarm| alarm.name == "NOSPACE");
    dump.etcd().filter(|_| is_full && SPACE_ALERTS.contains(&name)).into_iter().collect()
}

fn draft<'a>(alert: &Alert, object: &'a Object) -> Draft<'a> {
    let name = alert.name();
    let mut headline = format!("The critical alert {name} is firing");
    if *object.name != *name {
        headline += &format!(" for {}", object.mention());
    } else if !object.namespace.is_empty() {
        headline += &format!(" in {}", object.namespace);
    }
    let message = words::shorten(alert.message(), wording::MESSAGE_CHARACTERS);
    let text = format!("Alert {name} is firing{}", if message.is_empty() { message } else { format!(": {message}") });
    Draft::new(Trouble::seen(object), headline)
        .details(quoted(alert.message()))
        .severity(if alert.is_critical() { Severity::Critical } else { Severity::Info })
        .scope(name.to_owned())
        .since(alert.since().map(Moment::exact))
        .evidence([Evidence::Entry { origin: alert.origin, text }])
}
