//! Alerts, certificate requests and certificates.

use super::{Page, message, part};
use crate::api::view::{Cell, ClusterPart};
use crate::cluster::certificates::Certificate;
use crate::link::{Alert, AlertState, Object};
use crate::model::health::Health;
use crate::model::time::{self, DAY, Time};
use crate::model::words;
use crate::read::file::Topic;

/// They fire on every cluster that nobody has connected to a pager.
const ROUTINE_ALERTS: [&str; 3] = ["Watchdog", "InfoInhibitor", "AlertmanagerReceiversNotConfigured"];
const FIRST_CERTIFICATES: usize = 10;
const FIRST_REQUESTS: usize = 15;
const SOON: Time = 30 * DAY;

fn alert_health(alert: &Alert) -> Health {
    match alert.state() {
        AlertState::Firing if alert.is_critical() => Health::Broken,
        AlertState::Firing if alert.severity() == Some("warning") && !ROUTINE_ALERTS.contains(&alert.name()) => {
            Health::Degraded
        }
        AlertState::Firing | AlertState::Pending => Health::Unknown,
        AlertState::Suppressed | AlertState::Resolved => Health::Recovered,
    }
}

impl Page<'_> {
    pub(super) fn alerts(&self) -> Option<ClusterPart> {
        let remarks = self.cluster.failed_answers(|topic| topic == Topic::Alerts);
        let Some(alerts) = self.cluster.alerts() else {
            return (!remarks.is_empty()).then(|| ClusterPart { remarks, ..part("Alerts", &[], Vec::new()) });
        };
        let row = |alert: &&Alert| {
            let about =
                alert.about.map(|about| &self.analysis.dump[about]).filter(|about| *about.name != *alert.name());
            let file = alert.origin.file;
            vec![
                self.in_file(Cell::of(alert.name()), file),
                Cell::of(alert.state().name()).with(alert_health(alert)),
                Cell::of(alert.severity().unwrap_or("")),
                self.time(alert.since(), file),
                about.map_or(Cell::of(alert.namespace()), |about| Cell {
                    health: None,
                    ..self.analysis.titled_link(about)
                }),
                message(alert.message()),
            ]
        };
        let count = |state| alerts.iter().filter(|alert| alert.state() == state).count();
        let status = Cell::of(format!("{} firing, {} pending", count(AlertState::Firing), count(AlertState::Pending)));
        let status =
            Cell { health: alerts.iter().map(|alert| alert_health(alert)).filter(|own| own.is_bad()).max(), ..status };
        let columns = ["Name", "State", "Severity", "Since", "About", "Message"];
        Some(ClusterPart { status, remarks, ..part("Alerts", &columns, alerts.iter().map(row).collect()) })
    }

    pub(super) fn requests(&self) -> Option<ClusterPart> {
        let pending = self.cluster.pending_requests()?;
        let row = |request: &&Object| {
            let [user, signer] = ["spec.username", "spec.signerName"].map(|path| Cell::of(request.at(path).text()));
            let created = self.analysis.when_cell(self.analysis.dump.created(request), request.file);
            vec![self.analysis.link(request), created, user, signer]
        };
        let part = part(
            "Certificate requests",
            &["Name", "Created", "Requestor", "Signer"],
            pending.iter().map(row).collect(),
        );
        let health = pending.iter().map(|request| self.analysis.health(request)).filter(|own| own.is_bad()).max();
        let status = Cell { health, ..Cell::of(format!("{} pending", pending.len())) };
        Some(self.fitted(ClusterPart { status, ..part }, FIRST_REQUESTS))
    }

    pub(super) fn certificates(&self) -> Option<ClusterPart> {
        let certificates = self.cluster.certificates();
        let mut rows: Vec<_> =
            certificates.by_expiry().into_iter().filter_map(|own| self.certificate_row(own)).collect();
        // Public roots that expired long ago must not hide one that matters.
        rows.sort_by_key(|(matters, _)| !matters);
        let rows: Vec<Vec<Cell>> = rows.into_iter().map(|(_, row)| row).collect();
        let (status, remarks) =
            (Cell::of(format!("{} distinct", words::grouped(rows.len() as u64))), certificates.notes());
        if rows.is_empty() && remarks.is_empty() {
            return None;
        }
        let columns = ["Subject", "At capture", "Valid until (UTC)", "Held by", "Also held by"];
        Some(self.fitted(ClusterPart { status, remarks, ..part("Certificates", &columns, rows) }, FIRST_CERTIFICATES))
    }

    /// With whether it is near its end in an object that has a fault.
    fn certificate_row(&self, certificate: &Certificate) -> Option<(bool, Vec<Cell>)> {
        let holder = *certificate.holders.iter().rev().max_by_key(|holder| self.analysis.health(holder))?;
        let left = certificate.time_left(&self.cluster);
        let harm =
            Some(self.analysis.health(holder)).filter(|health| health.is_bad() && left.is_some_and(|left| left < SOON));
        let state = match left {
            Some(left) if left < 0 => {
                Cell::of(format!("expired {} ago", time::age(-left))).with(harm.unwrap_or(Health::Done))
            }
            Some(left) => Cell::of(format!("{} left", time::age(left))).with(harm.unwrap_or(Health::Healthy)),
            None => Cell::default(),
        };
        let others = certificate.holders.iter().filter(|other| other.id != holder.id);
        let row = vec![
            Cell::of(&certificate.subject),
            state,
            Cell::of(time::plain(certificate.not_after)),
            Cell { text: holder.mention(), ..self.name(holder) },
            Cell::of(words::list(others.map(|other| format!("{}/{}", other.namespace, other.name)))),
        ];
        Some((harm.is_some(), row))
    }
}
