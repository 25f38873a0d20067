//! Discovery, lists, watches and errors.

use super::*;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n  namespace: mill\n  annotations:\n    \
    kubectl.kubernetes.io/last-applied-configuration: '{\"data\":{\"key\":\"aHVudGVyMg==\"}}'\ndata:\n  key: aHVudGVyMg==\n";

#[test]
fn pages_add_up_to_the_whole_list() {
    let server = Server::start(&[DEMO]);
    let whole = server.ask("get pods -A -o name --chunk-size=0");
    assert!(whole.lines().count() > 20);
    assert_eq!(server.ask("get pods -A -o name --chunk-size=7"), whole);
    let (_, page) = server.get("/api/v1/pods?limit=7");
    assert_eq!((items(&page["items"]).len(), page["metadata"]["continue"].is_string()), (7, true));
}

#[test]
fn a_wrong_request_gets_a_status() {
    let server = Server::start(&[DEMO]);
    for (path, code, words) in [
        ("/api/v1/pods?fieldSelector=spec.colour%3Dred", 400, "field label not supported: spec.colour"),
        ("/api/v1/pods?fieldSelector=phase", 400, "invalid field selector"),
        ("/api/v1/pods?labelSelector=a+in+(b", 400, "label selector"),
        ("/api/v1/pods?limit=-1", 400, "limit"),
        ("/api/v1/pods?limit=1&continue=stale", 400, "continue"),
        ("/api/v1/namespaces/orders/nodes", 404, "could not find"),
        ("/apis/apps/v1/namespaces/orders/deployments/%ff", 404, "deployments.apps"),
        ("/apis/none.example.com/v1", 404, "could not find"),
    ] {
        let (status, answer) = server.get(path);
        assert_eq!((status, &answer["kind"], &answer["code"]), (code, &json!("Status"), &json!(code)), "{path}");
        assert!(text(&answer["message"]).contains(words), "{path}: {answer}");
    }
}

#[test]
fn selectors_take_spaces_and_both_names_of_an_events_fields() {
    let server = Server::start(&[DEMO]);
    let spaced = server.run(&["get", "pods", "-A", "-o", "name", "-l", "app = orders-api, !tier"]).out;
    assert_eq!(spaced.lines().count(), 2);
    let messages = |kind: &str, about: &str, field: &str| {
        server.ask(&format!("get {kind} -n orders --field-selector {about}.name=orders-db-0 -o jsonpath={{..{field}}}"))
    };
    assert!(messages("events", "involvedObject", "message").contains("Back-off"));
    assert_eq!(messages("events.events.k8s.io", "regarding", "note"), messages("events", "involvedObject", "message"));
}

#[test]
fn a_watch_tells_what_is_there_and_then_stays_quiet() {
    let server = Server::start(&[DEMO]);
    let types = |query: &str| {
        let (_, body) = server
            .send(&server.request(&format!("/api/v1/namespaces/orders/services?watch=1&timeoutSeconds=1{query}")));
        body.lines().map(|line| text(&line.parse::<Json>().unwrap()["type"]).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(types(""), ["ADDED"; 3]);
    assert_eq!(types("&resourceVersion=1"), [""; 0]);
    assert_eq!(types("&sendInitialEvents=true&resourceVersion=1"), ["ADDED", "ADDED", "ADDED", "BOOKMARK"]);
}

#[test]
fn secrets_stay_hidden_unless_they_are_asked_for() {
    let hidden = Server::of_files(&[("secret.yaml", SECRET)], &[]);
    for command in ["get secret s -o yaml", "get secrets -o json", "describe secret s", "get --raw /api/v1/secrets"] {
        let out = hidden.ask(command);
        assert!(out.contains("key") && !out.contains("aHVudGVyMg"), "{command}: {out}");
    }
    let shown = Server::of_files(&[("secret.yaml", SECRET)], &["--show-secrets"]);
    assert_eq!(shown.ask("get secret s -o jsonpath={.data.key}"), "aHVudGVyMg==");
}

#[test]
fn a_pasted_table_is_served_with_what_it_does_not_tell_left_open() {
    let paste = "$ kubectl get pods\nNAME    READY   STATUS             RESTARTS     AGE\nsaw-0   0/1     CrashLoopBackOff   7 (2m ago)   3h\n\
        $ kubectl get gadget\nNAME   TEETH   AGE\ng1     48      5m\n";
    let server = Server::of_files(&[("paste.txt", paste)], &[]);
    let row = "saw-0 0/1 CrashLoopBackOff 7 (2m ago) 3h <unknown> <unknown> <unknown> <unknown>";
    assert_eq!(squeezed_lines(&server.ask("get pods -o wide --no-headers")), [row]);
    assert_eq!(squeezed_lines(&server.ask("get gadgets")), ["NAME TEETH AGE", "g1 48 5m"]);
    assert!(server.kubectl("get pods -l app=saw").errors.contains("Left out: 1 object"));
    assert!(server.kubectl("get pod saw-0 -o yaml").errors.contains("Rebuilt from a table's row"));
    assert!(server.kubectl("get deployments").errors.contains("The dump holds no deployments.apps"));
    assert!(server.kubectl("logs saw-0").errors.contains("the dump holds no log"));
}

#[test]
fn describe_text_is_described_again_with_its_events() {
    let original = fixture("forms/describe-pods.txt");
    let again = Server::of_files(&[("pods.txt", &original)], &[]).ask("describe pods -A");
    let lines = |text: &str, start: &str| {
        itertools::sorted(squeezed_lines(text).into_iter().filter(|line| line.starts_with(start))).collect::<Vec<_>>()
    };
    for start in ["Name:", "Image:", "Exit Code:", "Restart Count:"] {
        assert!(!lines(&original, start).is_empty());
        assert_eq!(lines(&again, start), lines(&original, start));
    }
    assert!(!lines(&original, "Warning ").is_empty());
    assert_eq!(lines(&again, "Warning ").len(), lines(&original, "Warning ").len());
}

#[test]
fn ages_count_back_from_the_capture() {
    let pod = |name: &str, created: &str| {
        format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, creationTimestamp: '{created}'}}\nstatus: {{phase: Pending}}\n"
        )
    };
    let pods = pod("new", "2020-05-01T12:00:00Z") + &pod("old", "2020-05-01T08:30:00Z");
    let table = Server::of_files(&[("pods.yaml", &pods)], &[]).ask("get pods --no-headers");
    assert_eq!(table.lines().filter_map(|line| line.split(' ').next_back()).collect::<Vec<_>>(), ["0s", "3h30m"]);
}
