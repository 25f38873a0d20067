//! Findings read the whole log.

use super::scene::*;
use crate::harness::*;

fn crash_with(log: &str) -> Json {
    let mut scene = Scene::default();
    scene.pod("web", crashing("Error"));
    scene.log("web", "previous", log);
    scene.only_finding()
}

#[test]
fn a_crash_quotes_the_innermost_cause_of_a_long_trace() {
    let frames = "\tat org.example.beans.Factory.create(Factory.java:412)\n".repeat(500);
    let log = format!(
        "2026-03-01 10:58:04.100 ERROR 1 --- [main] o.e.Application : Application run failed\n\
         org.example.BeanException: Error creating bean\n{frames}\
         Caused by: java.net.UnknownHostException: ledger.example.org\n{frames}\t... 31 more\n"
    );
    assert!(log.len() > 50_000);
    let finding = crash_with(&log);
    assert_eq!(finding["cause"], "dns");
    assert!(text(&finding["summary"]).contains("“java.net.UnknownHostException: ledger.example.org”"), "{finding}");
    assert_eq!(finding["evidence"][0]["line"], 503);
}

#[test]
fn a_frameworks_farewell_gives_its_description() {
    let finding = crash_with(
        "2026-03-01 10:58:04.100 ERROR 1 --- [main] o.s.b.d.LoggingFailureAnalysisReporter : \n\n\
         ***************************\nAPPLICATION FAILED TO START\n***************************\n\nDescription:\n\n\
         Web server failed to start. Port 8080 was already in use.\n\nAction:\n\nStop the process that listens on it.\n",
    );
    assert_eq!(finding["cause"], "port-in-use");
    assert!(text(&finding["summary"]).contains("Port 8080 was already in use"), "{finding}");
}

#[test]
fn a_program_of_another_platform_is_called_so() {
    assert!(text(&crash_with("exec /server: exec format error\n")["summary"]).contains("wrong architecture"));
}

#[test]
fn a_failed_ansible_run_names_its_task_host_and_message() {
    let fixture = fixture("logs/ansible.txt");
    for (heading, log) in cases(&fixture) {
        let mut scene = Scene::default();
        let pod = scene.pod("play", json!({ "state": { "terminated": { "exitCode": 2, "reason": "Error" } } }));
        pod["spec"]["restartPolicy"] = json!("Never");
        pod["status"]["phase"] = json!("Failed");
        // ansible-runner keeps the colours, and ends lines as a terminal does.
        for log in [log.to_owned(), log.lines().map(|line| format!("\x1b[0;31m{line}\x1b[0m\r\n")).collect()] {
            scene.log("play", "current", log);
            let finding = scene.only_finding();
            assert!(text(&finding["summary"]).contains(heading.split_once("=> ").unwrap().1), "{heading}: {finding}");
            scene.forget_logs();
        }
    }
}

#[test]
fn a_burst_of_restarts_names_what_its_victims_last_said() {
    let mut scene = Scene::default();
    for name in ["alpha", "beta", "gamma"] {
        let mut status = running();
        status["restartCount"] = json!(1);
        status["lastState"]["terminated"] =
            json!({ "exitCode": 1, "startedAt": at("08:00:00"), "finishedAt": at("09:00:02") });
        scene.pod(name, status);
        scene.log(name, "previous", "E0301 09:00:01.000000 1 main.go:9] leader election lost\nI0301 09:00:01.500000 1 main.go:12] shutting down\n");
    }
    let finding = scene.only_finding();
    assert_eq!((text(&finding["rule"]), text(&finding["state"])), ("restart-burst", "recovered"));
    assert!(text(&finding["summary"]).contains("The logs of 3 of them end with a lost leader election"), "{finding}");
}

#[test]
fn a_heading_or_a_progress_meter_does_not_hide_the_line_below_it() {
    let finding = crash_with("The settings are wrong:\n  - QUEUE is empty\n");
    assert!(text(&finding["summary"]).contains("“The settings are wrong: - QUEUE is empty”"), "{finding}");
    let finding = crash_with("  % Total\n     Dload\n\r  0 --:--\r  0 --:-- curl: (6) Could not resolve host: feed\n");
    assert_eq!((text(&finding["cause"]), &finding["evidence"][0]["line"]), ("dns", &json!(3)));
}
