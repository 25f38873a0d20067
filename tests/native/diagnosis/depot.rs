//! The lab cluster whose faults show on one object and are caused on another, in a log, or by a change.

use crate::corpus::corpus;
use crate::harness::*;

fn truth() -> Json {
    std::fs::read_to_string(corpus("lab/depot/truth.json")).unwrap().parse().unwrap()
}

fn alarms(form: &str) -> Vec<Json> {
    let report = report(&open_paths(&[form, "logs"].map(|folder| corpus("lab/depot").join(folder))));
    items(&report["findings"])
        .iter()
        .filter(|it| it["state"] == "active" && it["severity"] != "info")
        .cloned()
        .collect()
}

fn is_on_root(finding: &Json, fault: &Json) -> bool {
    finding["subject"] == fault["root_cause"] || items(&fault["root_cause_alternatives"]).contains(&finding["subject"])
}

/// What is wrong with the findings of one fault.
fn flaws(fault: &Json, alarms: &[Json]) -> Vec<String> {
    let found: Vec<&Json> = alarms.iter().filter(|finding| is_on_root(finding, fault)).collect();
    let [finding] = found[..] else { return vec![format!("{} findings", found.len())] };
    let mut flaws = Vec::new();
    let name = format!("{}/{}", text(&finding["rule"]), text(&finding["cause"]));
    let is_wanted =
        finding["rule"] == fault["rule"] && (fault["cause"].is_null() || finding["cause"] == fault["cause"]);
    let is_alternative = |other: &Json| *other == finding["rule"] || *other == *name;
    if !is_wanted && !items(&fault["rule_alternatives"]).iter().any(is_alternative) {
        flaws.push(format!("it is {name}"));
    }
    for word in items(&fault["summary_has"]).iter().filter(|word| !text(&finding["summary"]).contains(text(word))) {
        flaws.push(format!("{word} is not in {}", finding["summary"]));
    }
    for object in items(&fault["affected"]).iter().filter(|object| !items(&finding["affected"]).contains(object)) {
        flaws.push(format!("{object} is not affected"));
    }
    if finding["change"] != fault["change"] {
        flaws.push(format!("its change is {}", finding["change"]));
    }
    if fault["change"].is_null() == items(&finding["next"]).iter().any(|command| text(command).contains("rollout undo"))
    {
        flaws.push(format!("its next steps are {}", finding["next"]));
    }
    flaws
}

/// `untold` are the faults that the form cannot show.
fn check(form: &str, untold: &[&str]) {
    let (truth, alarms) = (truth(), alarms(form));
    let faults = items(&truth["faults"]);
    assert_eq!(faults.len(), 28);
    let mut wrong = Vec::new();
    for fault in faults.iter().filter(|fault| !untold.contains(&text(&fault["id"]))) {
        wrong.extend(flaws(fault, &alarms).into_iter().map(|flaw| format!("{}: {flaw}", fault["id"])));
    }
    for alarm in &alarms {
        if !faults.iter().any(|fault| is_on_root(alarm, fault)) {
            wrong.push(format!("{} on {} is on no root", alarm["rule"], alarm["subject"]));
        }
        for healthy in items(&alarm["affected"]).iter().filter(|object| items(&truth["healthy"]).contains(object)) {
            wrong.push(format!("{} on {} affects the healthy {healthy}", alarm["rule"], alarm["subject"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn every_fault_is_one_finding_on_its_root() {
    check("yaml", &[]);
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn descriptions_tell_every_fault_but_the_certificate() {
    // `describe` prints only the size of a Secret's values.
    check("describe", &["certificate"]);
}
