//! The platform as reports give it. Its field names are a public contract, and what was not collected is `None`.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cluster::{self, etcd};
use crate::link::{self, Dump};
use crate::model::time;

#[derive(Serialize, Deserialize)]
pub struct Cluster {
    pub version: Option<String>,
    pub distribution: Option<String>,
    pub platform: Option<String>,
    pub topology: Option<String>,
    pub network: Option<String>,
    pub update: Option<Update>,
    pub operators: Option<Vec<Operator>>,
    pub pools: Option<Vec<Pool>>,
    pub etcd: Option<Etcd>,
    pub alerts: Option<Vec<Alert>>,
    pub pending_csrs: Option<Vec<String>>,
    /// The first to expire comes first.
    pub certificates: Option<Vec<Certificate>>,
    pub not_collected: Vec<String>,
    /// What was collected, and could not be read.
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Update {
    pub state: String,
    /// `None` for the installation.
    pub from: Option<String>,
    pub to: String,
    pub operators_updated: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Operator {
    pub name: String,
    pub version: Option<String>,
    pub available: Option<bool>,
    pub progressing: Option<bool>,
    pub degraded: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Pool {
    pub name: String,
    pub machines: Option<i64>,
    pub ready: Option<i64>,
    pub updated: Option<i64>,
    pub degraded: Option<i64>,
    pub paused: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Etcd {
    pub members: Option<Vec<Member>>,
    pub alarms: Option<Vec<String>>,
    pub slow_applies: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub leader: Option<bool>,
    pub healthy: Option<bool>,
    pub db_bytes: Option<u64>,
    pub db_bytes_in_use: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub struct Alert {
    pub name: String,
    pub severity: Option<String>,
    pub state: String,
    pub since: Option<String>,
    pub about: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Certificate {
    pub subject: String,
    pub not_after: String,
    /// By the dump's clock, where it has one.
    pub expired: Option<bool>,
    pub holders: Vec<String>,
}

fn unless_empty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.collect::<Vec<T>>()).filter(|items| !items.is_empty())
}

impl Cluster {
    pub fn new(dump: &Dump) -> Self {
        let cluster = cluster::Cluster::main(dump);
        let certificates = cluster.certificates();
        let mut notes: Vec<String> = cluster.others_note().into_iter().collect();
        notes.extend(cluster.failed_answers(|_| true));
        notes.extend(certificates.notes());
        let has_certificates = cluster.may_hold_certificates() || !certificates.distinct.is_empty();
        let by_expiry = certificates.by_expiry().into_iter();
        Self {
            version: cluster.version_name().map(Into::into),
            distribution: cluster.distribution().map(Into::into),
            platform: cluster.platform().map(Into::into),
            topology: cluster.topology().map(Into::into),
            network: cluster.network().map(Into::into),
            update: cluster.update().map(|update| Update {
                state: update.progress.name().into(),
                from: update.from.map(Into::into),
                to: update.release.version.into(),
                operators_updated: (!cluster.operators().is_empty()).then_some(update.updated.len()),
            }),
            operators: unless_empty(cluster.operators().into_iter().map(Operator::new)),
            pools: unless_empty(cluster.pools().iter().map(Pool::new)),
            etcd: cluster.etcd().as_ref().map(Etcd::new),
            alerts: cluster.alerts().map(|alerts| alerts.into_iter().map(|alert| Alert::new(dump, alert)).collect()),
            pending_csrs: cluster
                .pending_requests()
                .map(|all| all.into_iter().map(|own| dump.reference(own)).collect()),
            certificates: has_certificates.then(|| by_expiry.map(|own| Certificate::new(&cluster, own)).collect()),
            not_collected: cluster.not_collected().into_iter().map(Into::into).collect(),
            notes,
        }
    }
}

impl Operator {
    fn new(operator: cluster::operators::Operator) -> Self {
        Self {
            name: operator.object.name.to_string(),
            version: operator.version().map(Into::into),
            available: operator.is("Available"),
            progressing: operator.is("Progressing"),
            degraded: operator.is("Degraded"),
        }
    }
}

impl Pool {
    fn new(pool: &cluster::pools::Pool) -> Self {
        Self {
            name: pool.object.name.to_string(),
            machines: pool.machines(),
            ready: pool.ready(),
            updated: pool.updated(),
            degraded: pool.degraded(),
            paused: pool.is_paused(),
        }
    }
}

impl Etcd {
    fn new(etcd: &etcd::Etcd) -> Self {
        let has_status = etcd.members.iter().flatten().any(|member| member.status.is_some());
        let member = |member: &etcd::Member| Member {
            name: member.name.clone(),
            leader: has_status.then_some(member.id.is_some() && member.id == etcd.leader),
            healthy: member.is_healthy(),
            db_bytes: member.database_bytes(),
            db_bytes_in_use: member.used_bytes(),
        };
        Self {
            members: etcd.members.as_ref().map(|members| members.iter().map(member).collect()),
            alarms: etcd
                .alarms
                .as_ref()
                .map(|all| all.iter().map(|alarm| alarm.name).unique().map(Into::into).collect()),
            slow_applies: etcd.slow_applies(),
        }
    }
}

impl Alert {
    fn new(dump: &Dump, alert: &link::Alert) -> Self {
        Self {
            name: alert.name().into(),
            severity: alert.severity().map(Into::into),
            state: alert.state().name().into(),
            since: alert.since().map(time::format),
            about: alert.about.map(|about| dump.reference(&dump[about])),
        }
    }
}

impl Certificate {
    fn new(cluster: &cluster::Cluster, certificate: &cluster::certificates::Certificate) -> Self {
        Self {
            subject: certificate.subject.clone(),
            not_after: time::format(certificate.not_after),
            expired: certificate.time_left(cluster).map(|left| left < 0),
            holders: certificate.holders.iter().map(|holder| cluster.dump.reference(holder)).collect(),
        }
    }
}
