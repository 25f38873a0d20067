//! What a dump tells about itself.

use std::collections::BTreeSet;

use crate::kinds;
use crate::link::{Basis, Clock, Dump, Object};
use crate::model::time::{self, Moment, Time, plain};
use crate::model::words;
use crate::read::file::Collected;

/// A capture that is known this closely is given as one time.
const NEGLIGIBLE_SLACK: Time = 2 * time::SECOND;

/// The name of the fact that gives the capture time.
pub const CAPTURED: &str = "Captured";

/// The collector, the cluster's version, the capture time and the contents, as far as the dump tells them.
pub fn facts(dump: &Dump) -> Vec<(String, String)> {
    let facts = [
        ("Collector", collectors(dump)),
        ("Version", version(dump)),
        (CAPTURED, captured(dump)),
        ("Holds", contents(dump)),
        ("History", history(dump)),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| (name.into(), value)).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Era {
    Present,
    History,
}

fn bundles(dump: &Dump, era: Era) -> impl Iterator<Item = &Collected> {
    let files =
        dump.files.iter().enumerate().filter(move |(index, _)| dump.is_history(*index) == (era == Era::History));
    files.filter_map(|(_, file)| file.collected.as_deref())
}

fn collectors(dump: &Dump) -> String {
    let mut names: BTreeSet<&str> = bundles(dump, Era::Present).filter_map(|bundle| bundle.collector).collect();
    // On standard output it leaves no paths to know it by, only logs between its lists.
    if dump.files.iter().any(|file| file.logs.len() > 1 && file.formats.contains(&"json")) {
        names.insert("cluster-info dump");
    }
    words::list(names)
}

fn version(dump: &Dump) -> String {
    let mut versions: BTreeSet<String> =
        bundles(dump, Era::Present).filter_map(|bundle| bundle.cluster_version.clone()).collect();
    for cluster_version in dump.stated(kinds::CLUSTER_VERSION) {
        if let Some(version) = cluster_version.at("status.desired.version").non_empty() {
            versions.insert(format!("OpenShift {version}"));
        }
    }
    if versions.is_empty() {
        let kubelets =
            dump.stated(kinds::NODE).filter_map(|node| node.at("status.nodeInfo.kubeletVersion").non_empty());
        versions.extend(kubelets.map(|version| format!("{version} (kubelet)")));
    }
    words::list(versions)
}

/// The newest source's capture time, in words. Empty where the dump holds no records.
pub fn captured(dump: &Dump) -> String {
    let clocks = dump.cluster_clocks();
    let newest = clocks.iter().max_by_key(|clock| clock.capture.map(Moment::middle));
    let local_times =
        bundles(dump, Era::Present).filter(|bundle| bundle.zone_unknown).filter_map(|bundle| bundle.captured);
    if let Some(local) = local_times.max().filter(|_| newest.is_none_or(|clock| clock.basis != Basis::Stated)) {
        return format!("{} (zone unknown)", plain(local));
    }
    let Some(newest) = newest else { return String::new() };
    let times: BTreeSet<String> = clocks.iter().map(capture_in_words).collect();
    if times.len() == 1 {
        return capture_in_words(newest);
    }
    format!("{} (the latest of {} separate captures)", capture_in_words(newest), clocks.len())
}

fn capture_in_words(clock: &Clock) -> String {
    let Some(moment) = clock.capture else { return "at an unknown time".into() };
    match clock.basis {
        Basis::Anchored if moment.slack > NEGLIGIBLE_SLACK => {
            format!("between {} and {} UTC", plain(moment.earliest()), plain(moment.at))
        }
        Basis::Anchored => format!("about {} UTC", plain(moment.middle())),
        Basis::LatestDate => format!("{} UTC or later", plain(moment.at)),
        Basis::Stated | Basis::Unknown => format!("{} UTC", plain(moment.at)),
    }
}

fn contents(dump: &Dump) -> String {
    let is_inferred_now =
        |pod: &&Object| pod.is_inferred() && !pod.name.is_empty() && !pod.former && !dump.is_history(pod.file);
    let (mut logs, mut empty_logs) = (0, 0);
    for (attached, log) in dump.log_ids().map(|id| dump.log(id)) {
        match attached.pod {
            Some(_) if log.origin.range().is_empty() => empty_logs += 1,
            Some(_) => logs += 1,
            None => {}
        }
    }
    let counts = [
        (dump.stated(kinds::POD).count(), "pod"),
        (dump.all(kinds::POD).filter(is_inferred_now).count(), "inferred pod"),
        (dump.stated(kinds::SERVICE).count(), "service"),
        (dump.events.len(), "event"),
        (dump.stated(kinds::NODE).count(), "node"),
        (dump.stated(kinds::DEPLOYMENT).count(), "deployment"),
        (logs, "container log"),
        (empty_logs, "empty log"),
    ];
    let held = counts.into_iter().filter(|(count, _)| *count > 0);
    held.map(|(count, noun)| words::count(count, noun)).collect::<Vec<_>>().join(", ")
}

/// The older bundles that came along, and what only they hold.
fn history(dump: &Dump) -> String {
    let mut roots = BTreeSet::new();
    let mut collectors = BTreeSet::new();
    for bundle in bundles(dump, Era::History) {
        if let Some(collector) = bundle.collector {
            roots.insert(&bundle.root);
            collectors.insert(collector);
        }
    }
    if roots.is_empty() {
        return String::new();
    }
    let older = format!("{} ({})", words::count(roots.len(), "older bundle"), words::list(collectors));
    let is_left_out = |object: &&Object| object.former && !object.is_inferred() && dump.is_history(object.file);
    match dump.objects.iter().filter(is_left_out).count() {
        0 => older,
        count => format!("{older}, with {} not counted as present", words::count(count, "object")),
    }
}
