//! The report does not depend on the order of files, or on how they were packed.

use proptest::prelude::*;

use super::objects::*;
use crate::harness::*;

const NAMES: [&str; 4] = ["db-0", "installer-3-oak", "installer-4-oak", "saw"];
const TIMES: [&str; 3] = ["09:00:00", "11:00:00", "11:58:00"];
const AGES: [&str; 3] = ["3h", "60m", "2m"];
const UIDS: [&str; 3] = ["", "one", "two"];
const WORDS: [&str; 4] = [
    "BackOff Back-off restarting failed container",
    "FailedMount secret \"login\" not found",
    "Killing Stopping container app",
    "Started Started container app",
];
/// Loose files, a gather, and an older gather.
const FOLDERS: [&str; 3] = ["loose", "new/namespaces/mill/core", "old/namespaces/mill/core"];

/// Picks from the lists above. They are short, so that files overlap and tie.
#[derive(Clone, Copy, Debug)]
struct Entry {
    name: usize,
    time: usize,
    uid: usize,
    state: usize,
}

#[derive(Clone, Copy, Debug)]
enum Printed {
    Pods,
    Events,
    PodTable,
    EventTable,
}

impl Entry {
    fn pod(self) -> Json {
        let mut pod = pod(NAMES[self.name], UIDS[self.uid], TIMES[self.time]);
        match self.state {
            0 => pod = crashing(pod),
            1 => {
                pod["status"] = json!({ "phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: memory." })
            }
            _ => {}
        }
        pod
    }

    fn event(self) -> Json {
        event(NAMES[self.name], UIDS[self.uid], TIMES[self.time], WORDS[self.state])
    }

    fn pod_row(self) -> String {
        let status = ["CrashLoopBackOff", "Error", "Pending", "Running"][self.state];
        format!("mill        {:<18}0/1     {status:<19}{:<11}{}\n", NAMES[self.name], self.uid, AGES[self.time])
    }

    fn event_row(self) -> String {
        let (reason, message) = WORDS[self.state].split_once(' ').unwrap();
        format!("mill        {:<12}Warning   {reason:<14}pod/{:<18}{message}\n", AGES[self.time], NAMES[self.name])
    }
}

fn print(printed: Printed, entries: &[Entry]) -> String {
    let entries = entries.iter().copied();
    match printed {
        Printed::Pods => list(entries.map(Entry::pod)),
        Printed::Events => list(entries.map(Entry::event)),
        Printed::PodTable => {
            "NAMESPACE   NAME              READY   STATUS             RESTARTS   AGE\n".to_owned()
                + &entries.map(Entry::pod_row).collect::<String>()
        }
        Printed::EventTable => {
            "NAMESPACE   LAST SEEN   TYPE      REASON        OBJECT                MESSAGE\n".to_owned()
                + &entries.map(Entry::event_row).collect::<String>()
        }
    }
}

fn files() -> impl Strategy<Value = Vec<(String, String)>> {
    let entry = (0..NAMES.len(), 0..TIMES.len(), 0..UIDS.len(), 0..WORDS.len());
    let entry = entry.prop_map(|(name, time, uid, state)| Entry { name, time, uid, state });
    let printed = prop::sample::select(&[Printed::Pods, Printed::Events, Printed::PodTable, Printed::EventTable][..]);
    let file = (prop::sample::select(&FOLDERS[..]), printed, prop::collection::vec(entry, 1..5));
    prop::collection::vec(file, 2..8).prop_map(|drawn| {
        let mut files = vec![
            ("dump/new/timestamp".to_owned(), "2026-03-01 12:00:00.5 +0000 UTC m=+9.1\n".to_owned()),
            ("dump/old/timestamp".to_owned(), "2026-03-01 11:59:00.5 +0000 UTC m=+9.1\n".to_owned()),
        ];
        for (number, (folder, printed, entries)) in drawn.into_iter().enumerate() {
            files.push((format!("dump/{folder}/{number}.yaml"), print(printed, &entries)));
            files.push((
                format!("dump/{folder}/{}.{number}.log", NAMES[entries[0].name]),
                format!("11:00:00 FATAL cause {number}\n"),
            ));
        }
        files
    })
}

/// The whole report, without the archive's name in paths or among the files, and with the files sorted.
fn comparable(report: Json) -> Json {
    let mut report: Json = report.to_string().replace("packed/", "").parse().unwrap();
    let files = report["files"].as_array_mut().unwrap();
    files.retain(|file| file["path"] != "packed");
    files.sort_by_key(|file| text(&file["path"]).to_owned());
    report
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn neither_order_nor_packing_changes_the_report(
        (files, shuffled) in files().prop_flat_map(|files| (Just(files.clone()), Just(files).prop_shuffle()))
    ) {
        let expected = comparable(report(&open(&files)));
        prop_assert!(!items(&expected["pods"]).is_empty());
        for engine in [open(&shuffled), open(&[("packed", tar(&shuffled))]), open(&[("packed", zip(&shuffled))])] {
            let found = comparable(report(&engine));
            for (key, value) in expected.as_object().unwrap() {
                prop_assert_eq!(found[key].to_string(), value.to_string(), "{}", key);
            }
        }
    }
}

#[test]
fn of_two_tables_the_one_with_the_greater_age_is_the_later() {
    let table = |status: &str, age: &str| {
        format!("NAME   READY   STATUS    RESTARTS   AGE\nsaw    0/1     {status}   0          {age}\n")
    };
    for [one, other] in [["a", "b"], ["b", "a"]] {
        let report = report(&open(&[(one, table("Unknown", "9m")), (other, table("Pending", "2m"))]));
        assert_eq!(report["pods"][0]["status"], "Unknown");
    }
}
