//! One finding, as the page shows it.

use crate::api::view::{Cell, FindingView, Place};
use crate::diagnose::{RULES, State, names};
use crate::kinds::pod::Container;
use crate::model::time::Moment;
use crate::query::Analysis;

impl Analysis {
    pub fn finding_view(&self, index: usize) -> FindingView {
        let (finding, dump) = (&self.findings[index], &self.dump);
        let evidence = finding.evidence.iter().map(|evidence| {
            let origin = evidence.origin;
            let log = dump.files[origin.file].logs.iter().find(|log| log.origin.range().contains(&origin.start));
            let shown = self.place(log.map_or(origin, |log| log.origin));
            (
                evidence.text.clone(),
                Place {
                    focus: Some((origin.start, origin.end)),
                    needle: evidence.needle.clone(),
                    is_log: log.is_some(),
                    ..shown
                },
            )
        });
        let objects = || finding.affected.iter().map(|id| &dump[*id]);
        let deaths = objects().take(50).flat_map(|pod| {
            Container::all(pod.root()).filter_map(|it| {
                Some((
                    Moment::exact(
                        it.last_end()
                            .get("finishedAt")
                            .time()
                            .filter(|_| it.last_end().get("exitCode").integer() != Some(0))?,
                    ),
                    pod.file,
                ))
            })
        });
        let began = finding.since.zip(finding.events.first()).map(|(since, event)| (since, dump[*event].file()));
        FindingView {
            index,
            name: finding.name(),
            label: finding.label().into(),
            health: finding.health(),
            active: finding.state == State::Active,
            headline: finding.summary.trim_end_matches('.').into(),
            details: Vec::new(),
            explanation: RULES.iter().find(|rule| rule.name == finding.rule).map_or("", |rule| rule.explanation).into(),
            subject: Cell { text: dump[finding.subject].title(), ..self.link(&dump[finding.subject]) },
            chain: finding.chain.clone(),
            affected: objects().take(24).map(|object| self.titled_link(object)).collect(),
            affected_count: finding.affected.len(),
            evidence: evidence.collect(),
            next: finding.next.clone(),
            broke: deaths
                .max()
                .filter(|_| finding.rule != names::NODE_NOT_READY)
                .or(began)
                .map(|(moment, file)| self.when(moment, file)),
        }
    }
}
