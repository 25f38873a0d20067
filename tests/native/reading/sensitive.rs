//! A Secret's value stays out of sight in the original text, even where that text becomes no Secret.

use dumpscope::engine::Engine;

use crate::harness::*;

const VALUE: &str = "cGxhbnRlZA==";

/// The text without what the readers marked, and without the records of Secrets.
fn in_sight(text: &str) -> String {
    let engine = open(&[("x", text)]);
    let file = &engine.analysis.dump.files[0];
    let secrets = file.records.iter().filter(|record| record.is_secret()).map(|record| record.origin.range());
    let hidden: Vec<_> = file.sensitive.iter().cloned().chain(secrets).collect();
    let is_shown = |at: usize| !hidden.iter().any(|range| range.contains(&(at as u64)));
    text.char_indices().filter(|(at, _)| is_shown(*at)).map(|(_, character)| character).collect()
}

fn assert_hidden(text: &str) {
    assert!(text.contains(VALUE));
    let shown = in_sight(text);
    assert!(!shown.contains(&VALUE[..6]), "{shown}");
    let export = exported_text(&open(&[("x", text)]), dumpscope::api::view::Format::Yaml, false);
    assert!(!export.contains(VALUE), "{export}");
}

fn secrets(engine: &Engine) -> Json {
    report(engine)["counts"]["Secret"].clone()
}

const MAP: &str = "apiVersion: v1\ndata:\n  mode: visible\nkind: ConfigMap\nmetadata:\n  name: settings\n";

#[test]
fn a_secret_that_is_cut_anywhere() {
    let secret = format!("apiVersion: v1\ndata:\n  key: {VALUE}\nkind: Secret\nmetadata:\n  name: db\ntype: Opaque\n");
    let after_value = secret.find(VALUE).unwrap() + VALUE.len();
    for cut in after_value..secret.len() {
        let text = format!("{MAP}---\n{}", &secret[..cut]);
        assert_hidden(&text);
        assert!(in_sight(&text).contains("mode: visible"), "{text}");
        assert_hidden(&format!("Here it is:\n\n{}", &secret[..cut]));
    }
    assert_hidden(&collapse(&format!("apiVersion: v1\nitems:\n- apiVersion: v1\n  data:\n    key: {VALUE}\n")));
}

#[test]
fn a_repeated_top_level_key() {
    for field in ["data", "stringData"] {
        assert_hidden(&format!("kind: Secret\nmetadata:\n  name: db\n{field}:\n  a: b\n{field}:\n  c: {VALUE}\n"));
    }
}

#[test]
fn an_array_of_secrets_without_a_kind() {
    let secret = |name: &str| json!({ "data": { "cert": "QUFB".repeat(2000), "key": VALUE }, "metadata": { "name": name }, "type": "kubernetes.io/tls" });
    let array = json!([secret("a"), secret("b")]);
    for text in [format!("{array}"), format!("{array:#}")] {
        assert_hidden(&text);
        assert_hidden(&format!("From the API:\n{text}\n"));
        assert_eq!(secrets(&open(&[("x", &text)])), 2);
        assert_eq!(secrets(&open(&[("cluster-resources/pods/a.json", &text)])), 2);
    }
    // Without a `type`, it may as well be a ConfigMap.
    assert_hidden(&json!([{ "data": { "key": VALUE }, "metadata": { "name": "a" } }]).to_string());
}

#[test]
fn secrets_inside_another_document() {
    let secret = json!({ "kind": "Secret", "data": { "key": VALUE }, "metadata": { "name": "a" } });
    assert_hidden(&json!({ "changed": false, "resources": [secret] }).to_string());
}

#[test]
fn other_documents_with_data_stay_in_sight() {
    let answer = json!({ "status": "success", "data": { "groups": [{ "kind": "alert" }] } }).to_string();
    assert_eq!(in_sight(&answer), answer);
    assert_eq!(in_sight(&format!("# owner: team\n{MAP}")), format!("# owner: team\n{MAP}"));
}

#[test]
fn an_entry_in_a_comment() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\ndata:\n  new: bmV3\n";
    for text in [
        format!("# old: {VALUE}\n{secret}"),
        format!("{secret}# old: {VALUE}"),
        format!("See:\n{secret}# old: x\n  more: {VALUE}\n"),
        format!("{MAP}---\n# kind: Secret\n# data:\n#   old: {VALUE}\n"),
        format!("{MAP}# ---\n# kind: Secret\n# data:\n#   old: {VALUE}\n"),
    ] {
        assert_hidden(&text);
    }
}

const PODS: &str =
    "kubectl get pods\nNAME   READY   STATUS    RESTARTS   AGE\nweb    1/1     Running   0          5m\n";

#[test]
fn the_output_of_a_command_that_prints_values() {
    for command in [
        "kubectl get secret db -o jsonpath='{.data.key}'",
        "oc -n shop get secrets/db --template='{{.data.key}}'",
        "k get secret db -o go-template='{{.data.key | base64decode}}'",
        "kubectl get secret db \\\n  -o jsonpath={.data.key} | base64 -d",
        "kubectl get secret db -o json | jq -r .data.key",
        "kubectl get secret db -oyaml | grep key",
        "oc extract secret/db --to=-",
        "kubectl create token builder",
    ] {
        // A value has no line break after it, unless the user adds one.
        for (prompt, ending) in [("$ ", "\n"), ("$ ", ""), ("me@host:~$ ", ""), ("[root@host ~]# ", "")] {
            let text = format!("{prompt}{command}\n{VALUE}{ending}{prompt}{PODS}");
            assert_hidden(&text);
            let shown = in_sight(&text);
            assert!(shown.contains(command) && shown.contains(PODS), "{shown}");
            assert_eq!(read(&text)["counts"]["Pod"], 1, "{text}");
        }
        assert_hidden(&format!("```\n$ {command}\n```\n```\n{VALUE}\n```\n"));
    }
    assert_hidden(&format!(
        "$ kubectl get secrets -o custom-columns=NAME:.metadata.name,KEY:.data.key\nNAME   KEY\ndb     {VALUE}\n"
    ));
}

#[test]
fn a_value_in_the_command_itself() {
    for prompt in ["$ ", ""] {
        assert_hidden(&format!("{prompt}echo {VALUE} | base64 --decode\nplanted\n"));
        assert_hidden(&format!("{prompt}kubectl create secret generic db --from-literal=key={VALUE}\n"));
    }
}

#[test]
fn other_commands_stay_in_sight() {
    let text = format!(
        "$ kubectl get pod web -o jsonpath='{{.status.phase}}'\nRunning\n$ kubectl get secret db -o jsonpath={{.data}}\n\
         Error from server (NotFound): secrets \"db\" not found\n$ {PODS}"
    );
    assert_eq!(in_sight(&text), text);
    let named_like_a_flag = "$ kubectl get secret template -o yaml\nkind: Secret\nmetadata:\n  name: template\n";
    assert_eq!(read(named_like_a_flag)["counts"]["Secret"], 1);
}
