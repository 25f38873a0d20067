//! `kubectl logs`.

use super::*;

const POD: &str = "apiVersion: v1
kind: Pod
metadata: {name: saw, namespace: mill, creationTimestamp: '2026-03-01T09:00:00Z'}
spec:
  nodeName: n1
  containers: [{name: stamped}, {name: plain}, {name: runtime}, {name: waiting}, {name: lost}]
status:
  conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-01T10:10:00Z'}]
  containerStatuses:
  - {name: plain, state: {running: {}}}
  - {name: waiting, state: {waiting: {reason: ImagePullBackOff}}}
";

fn server() -> Server {
    let path = |pod: &str, container: &str, run: &str| {
        format!("namespaces/mill/pods/{pod}/{container}/{container}/logs/{run}.log")
    };
    let long: String = (0..30_000).map(|number| format!("line {number}\n")).collect();
    let files = [
        ("pods.yaml".to_owned(), POD),
        (path("saw", "stamped", "current"), "2026-03-01T10:00:00.000000001Z one\n2026-03-01T10:09:00.000000002Z two\n"),
        (path("saw", "stamped", "previous"), "2026-03-01T09:30:00.000000001Z earlier\n"),
        (path("saw", "plain", "current"), "2026-03-01T10:00:00Z began\n2026-03-01T10:09:00Z failed\n\tat Saw.cut"),
        (
            path("saw", "runtime", "current"),
            "2026-03-01T10:00:00.1Z stdout P ha\n2026-03-01T10:00:00.2Z stdout F lves\n",
        ),
        (path("gone", "app", "current"), &long),
    ];
    Server::of_files(&files.iter().map(|(path, text)| (path.as_str(), *text)).collect::<Vec<_>>(), &[])
}

#[test]
fn a_log_comes_as_the_kubelet_would_give_it() {
    let server = server();
    for (arguments, expected) in [
        ("saw -c stamped", "one\ntwo\n"),
        ("saw -c stamped --follow", "one\ntwo\n"),
        ("saw -c stamped --previous", "earlier\n"),
        ("saw -c stamped --since=5m", "two\n"),
        ("saw -c stamped --since=30s", ""),
        ("saw -c stamped --tail=1 --timestamps", "2026-03-01T10:09:00.000000002Z two\n"),
        ("saw -c stamped --tail=0", ""),
        ("saw -c stamped --limit-bytes=5", "one\nt"),
        ("saw -c plain --since-time=2026-03-01T10:05:00Z", "2026-03-01T10:09:00Z failed\n\tat Saw.cut"),
        ("saw -c plain --tail=1 --timestamps", "2026-03-01T10:09:00.000000000Z \tat Saw.cut"),
        ("saw -c runtime", "halves\n"),
        ("gone --tail=2", "line 29998\nline 29999\n"),
    ] {
        assert_eq!(server.ask(&format!("logs {arguments}")), expected, "{arguments}");
    }
    let tail = server.ask("logs gone --tail=20000");
    assert_eq!((tail.lines().count(), tail.lines().next()), (20_000, Some("line 10000")));
    assert_eq!(server.ask("get pods -o name"), "pod/saw\n");
}

#[test]
fn a_missing_log_is_told_from_one_that_never_was() {
    let server = server();
    for (arguments, expected) in [
        ("-c waiting", "is waiting to start: trying and failing to pull image"),
        ("-c plain --previous", "previous terminated container \"plain\" in pod \"saw\" not found"),
        ("-c lost", "the dump holds no log of container \"lost\""),
    ] {
        let Printed { status, errors, .. } = server.kubectl(&format!("logs saw {arguments}"));
        assert!(status == 1 && errors.contains(expected), "{errors}");
    }
}
