//! What a dump tells about itself.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::kinds;
use crate::link::{Basis, Clock, Dump};
use crate::model::time::{self, plain};
use crate::model::words;
use crate::read::file::{Collected, File};

fn capture(clock: &Clock) -> Option<String> {
    let moment = clock.capture?;
    Some(match clock.basis {
        Basis::Anchored if moment.slack > 2 * time::SECOND => {
            format!("between {} and {} UTC", plain(moment.earliest()), plain(moment.at))
        }
        Basis::Anchored => format!("about {} UTC", plain(moment.middle())),
        Basis::LatestDate => format!("{} UTC or later", plain(moment.at)),
        _ => format!("{} UTC", plain(moment.at)),
    })
}

fn distinct(values: impl Iterator<Item = String>) -> String {
    words::list(values.collect::<BTreeSet<_>>())
}

fn collected(dump: &Dump) -> impl Iterator<Item = &Collected> {
    dump.files.iter().filter_map(|file| file.collected.as_deref())
}

/// The capture time of each source, in words. Empty where the dump holds no records.
pub fn captured(dump: &Dump) -> String {
    let mut sources = BTreeMap::<usize, &Clock>::new();
    // A file of storage classes or roles may share nothing with the others, and its dates say little.
    let is_lively =
        |file: &File| file.records.iter().any(|record| matches!(record.kind.id(), kinds::POD | kinds::EVENT));
    let lively: FxHashSet<usize> = dump
        .files
        .iter()
        .zip(&dump.clocks)
        .filter(|(file, _)| is_lively(file))
        .map(|(_, clock)| clock.source)
        .collect();
    let counts =
        |file: &File, clock: &Clock| !file.records.is_empty() && (lively.is_empty() || lively.contains(&clock.source));
    for (_, clock) in dump.files.iter().zip(&dump.clocks).filter(|(file, clock)| counts(file, clock)) {
        let best = sources.entry(clock.source).or_insert(clock);
        let quality = |clock: &Clock| (clock.basis, clock.capture.map(|moment| -moment.slack));
        *best = if quality(clock) > quality(best) { clock } else { best };
    }
    let named = collected(dump)
        .filter(|it| it.zone_unknown)
        .filter_map(|it| it.captured)
        .max()
        .map(|at| format!("{} (zone unknown)", plain(at)));
    named.unwrap_or_else(|| {
        distinct(sources.values().map(|clock| capture(clock).unwrap_or("at an unknown time".into())))
    })
}

/// The collector, the cluster's version and the capture time, as far as the dump tells them.
pub fn facts(dump: &Dump) -> Vec<(String, String)> {
    let has_sections = dump.files.iter().any(|file| file.logs.len() > 1 && file.formats.contains(&"json"));
    let collectors = distinct(
        collected(dump)
            .filter_map(|it| it.collector)
            .chain(has_sections.then_some("cluster-info dump"))
            .map(Into::into),
    );
    let openshift = dump
        .stated(kinds::CLUSTER_VERSION)
        .filter_map(|version| Some(format!("OpenShift {}", version.at("status.desired.version").non_empty()?)));
    let kubelets = dump
        .stated(kinds::NODE)
        .filter_map(|node| Some(format!("{} (kubelet)", node.at("status.nodeInfo.kubeletVersion").non_empty()?)));
    let version = Some(distinct(openshift.chain(collected(dump).filter_map(|it| it.cluster_version.clone()))))
        .filter(|stated| !stated.is_empty());
    let stated = |kind| dump.all(kind).filter(|object| !object.is_inferred()).count();
    let inferred = dump.all(kinds::POD).filter(|pod| pod.is_inferred() && !pod.name.is_empty()).count();
    let counts = [
        (stated(kinds::POD), "pod"),
        (inferred, "inferred pod"),
        (stated(kinds::SERVICE), "service"),
        (dump.events.len(), "event"),
        (stated(kinds::NODE), "node"),
        (stated(kinds::DEPLOYMENT), "deployment"),
    ];
    let logs = (dump.logs.iter().filter(|log| log.pod.is_some()).count(), "container log");
    let holds = counts
        .into_iter()
        .chain([logs])
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| words::count(count, noun))
        .collect::<Vec<_>>()
        .join(", ");
    let facts = [
        ("Collector", collectors),
        ("Version", version.unwrap_or_else(|| distinct(kubelets))),
        ("Captured", captured(dump)),
        ("Holds", holds),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.into(), value)).collect()
}
