//! Who is let in, what is refused, and what is left behind.

use std::os::unix::fs::PermissionsExt;

use super::*;

const PODS: &str = "tests/fixtures/forms/pods.yaml";

#[test]
fn a_request_needs_the_secret_and_our_own_host() {
    let server = Server::start(&[PODS]);
    assert!(server.address.starts_with("127.0.0.1:") && server.secret.len() >= 32);
    let good = server.request("/api/v1/pods");
    assert_eq!(server.send(&good).0, 200);
    let host = format!("Host: {}\r\n", server.address);
    for (request, expected) in [
        (good.replace(&format!("/{}", server.secret), ""), 401),
        (good.replace(&server.secret, &server.secret[1..]), 401),
        (good.replace(&server.secret, "x").replace(&host, &format!("{host}Impersonate-User: x\r\n")), 401),
        (good.replace(&server.address, "dump.example"), 403),
        (good.replace(&host, ""), 403),
    ] {
        let (status, body) = server.send(&request);
        assert_eq!(status, expected, "{request}");
        assert!(!body.contains("storefront") && !body.contains(&server.secret), "{body}");
    }
    assert_ne!(Server::start(&[PODS]).secret, server.secret);
}

#[test]
fn writes_and_exec_are_refused_in_plain_words() {
    let server = Server::start(&[DEMO]);
    for command in [
        "delete pod -n orders orders-db-0",
        "create namespace mill",
        "label pod -n orders orders-db-0 a=b",
        "apply -f tests/fixtures/serve/crd.yaml",
        "exec -n orders orders-db-0 -- ls",
    ] {
        let Printed { status, errors, .. } = server.kubectl(command);
        assert!(status == 1 && errors.contains("this is a dump, not a cluster"), "{command}: {errors}");
    }
    let may = |what: &str| server.kubectl(&format!("auth can-i {what}")).status == 0;
    assert_eq!(["list pods", "delete pods", "get pods --subresource=exec"].map(may), [true, false, false]);
    assert!(server.kubectl("auth can-i list pods --as=saw").errors.contains("does not evaluate RBAC"));
}

#[test]
fn a_request_is_bounded_in_size() {
    let server = Server::start(&[PODS]);
    let padding = "x".repeat(70_000);
    let good = server.request("/api/v1/pods");
    assert_eq!(server.send(&good.replace("\r\n\r\n", &format!("\r\nPadding: {padding}\r\n\r\n"))).0, 431);
    let with_body = good.replace("\r\n\r\n", &format!("\r\nContent-Length: {}\r\n\r\n{padding}", padding.len()));
    assert_eq!(server.send(&with_body).0, 413);
    assert_eq!(server.send("no request\r\n\r\n").0, 400);
    assert_eq!(server.send(&good).0, 200);
}

#[test]
fn stalled_clients_hold_up_no_other() {
    let map = |number| json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": format!("m{number}") }, "data": { "a": "x".repeat(500_000) } });
    // More than the buffers of a connection hold.
    let maps = json!({ "kind": "List", "items": (0..40).map(map).collect::<Json>() }).to_string();
    let server = Server::of_files(&[("maps.json", &maps)], &[]);
    let mut never_reads = server.connect(&server.request("/api/v1/configmaps"));
    never_reads.read_exact(&mut [0; 1]).unwrap();
    let mut watches = server.connect(&server.request("/api/v1/pods?watch=true"));
    watches.read_exact(&mut [0; 1]).unwrap();
    let _never_finishes = server.connect("GET /");
    assert_eq!(server.ask("get configmaps --no-headers").lines().count(), 40);
}

#[test]
fn the_kubeconfig_is_private_and_goes_on_any_signal() {
    for sent in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut server = Server::start(&[PODS]);
        let (file, folder) = (server.kubeconfig(), server.kubeconfig().parent().unwrap().to_owned());
        assert_eq!([&file, &folder].map(|path| path.metadata().unwrap().permissions().mode() & 0o777), [0o600, 0o700]);
        signal(&server.process, sent);
        assert!(server.process.wait().unwrap().success() && !folder.exists());
    }
}

#[test]
fn a_command_gets_the_dump_and_leaves_the_users_home_as_it_was() {
    let home = TempDir::new().unwrap();
    let own = home.path().join(".kube/config");
    std::fs::create_dir(own.parent().unwrap()).unwrap();
    // kubectl would fail on this, were it read.
    std::fs::write(&own, "not: [a kubeconfig").unwrap();
    let script = "echo $KUBECONFIG >&2; kubectl get pods -A -o name; exit 7";
    let ran = printed(serve(&home).env("KUBECONFIG", &own).args([PODS, "--", "sh", "-c", script]));
    assert_eq!(ran.status, 7);
    assert!(ran.out.lines().count() == 3 && ran.out.lines().all(|line| line.starts_with("pod/")), "{}", ran.out);
    assert!(
        ran.errors.trim_end().ends_with("/kubeconfig") && !PathBuf::from(ran.errors.trim_end()).exists(),
        "{}",
        ran.errors
    );
    assert_eq!(sources(home.path()), [(own.display().to_string(), "not: [a kubeconfig".to_owned())].into());
}

#[test]
fn a_signal_reaches_the_command_and_its_status_comes_back() {
    let home = TempDir::new().unwrap();
    let mut command = serve(&home);
    let mut process = command
        .args([PODS, "--", "sh", "-c", "echo $KUBECONFIG; exec sleep 600"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let kubeconfig = PathBuf::from(BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    assert!(kubeconfig.exists());
    signal(&process, Signal::TERM);
    assert_eq!((process.wait().unwrap().code(), kubeconfig.exists()), (Some(143), false));
}

#[test]
fn nothing_runs_without_a_dump_and_a_missing_command_is_named() {
    let home = TempDir::new().unwrap();
    let unread = printed(serve(&home).args(["no-such-file", "--", "echo", "ran"]));
    assert_eq!((unread.status, &*unread.out), (2, ""));
    let missing = printed(serve(&home).args([PODS, "--", "no-such-program"]));
    assert!(missing.status == 127 && missing.errors.contains("no-such-program could not be run"), "{}", missing.errors);
}
