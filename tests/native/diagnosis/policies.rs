//! NetworkPolicies and roles mean what they mean to Kubernetes, from their fields and from `describe`.

use super::scene::*;
use crate::harness::*;

fn repeated(error: &str) -> String {
    (0..3).map(|second| format!("{} ERROR {error}\n", at(&format!("10:59:0{second}")))).collect()
}

/// `web` times out on port 80 of the Service `db`, whose pod serves that on 5432, named `sql`.
fn timing_out() -> Scene {
    let mut scene = Scene::default();
    scene.pod("web", running())["status"]["podIP"] = json!("10.1.2.3");
    scene.pod("db", running())["spec"]["containers"][0]["ports"] = json!([{ "name": "sql", "containerPort": 5432 }]);
    scene.service("db", "10.0.0.9", 80)["spec"]["ports"][0]["targetPort"] = json!("sql");
    scene.log("web", "current", repeated("Connection timed out: db:80"));
    scene
}

#[test]
fn an_ingress_rule_lets_in_what_kubernetes_would() {
    let pods = |app: &str| json!({ "matchLabels": { "app": app } });
    let namespaces = |name: &str| json!({ "matchLabels": { "kubernetes.io/metadata.name": name } });
    let not_web = json!({ "matchExpressions": [{ "key": "app", "operator": "NotIn", "values": ["web"] }] });
    let rules = [
        (json!({}), true),
        (json!({ "ports": [{ "port": 5432 }] }), true),
        (json!({ "ports": [{ "port": 80 }] }), false),
        (json!({ "ports": [{ "port": "sql" }] }), true),
        (json!({ "ports": [{ "port": "http" }] }), false),
        (json!({ "ports": [{ "port": 5432, "protocol": "UDP" }] }), false),
        (json!({ "ports": [{ "port": 5000, "endPort": 5432 }] }), true),
        (json!({ "ports": [{ "port": 5000, "endPort": 5431 }] }), false),
        (json!({ "from": [{ "podSelector": {} }] }), true),
        (json!({ "from": [{ "podSelector": not_web }] }), false),
        (json!({ "from": [{ "namespaceSelector": namespaces("a") }] }), true),
        (json!({ "from": [{ "namespaceSelector": namespaces("b"), "podSelector": pods("web") }] }), false),
        (json!({ "from": [{ "namespaceSelector": namespaces("b") }, { "podSelector": pods("web") }] }), true),
        (json!({ "from": [{ "podSelector": pods("web") }], "ports": [{ "port": 1 }] }), false),
        (json!({ "from": [{ "ipBlock": { "cidr": "10.1.0.0/16" } }] }), true),
        (json!({ "from": [{ "ipBlock": { "cidr": "10.1.0.0/16", "except": ["10.1.2.0/24"] } }] }), false),
    ];
    for (rule, is_open) in rules {
        let mut scene = timing_out();
        scene.add("NetworkPolicy", "db", json!({ "spec": { "podSelector": pods("db"), "ingress": [rule] } }));
        let findings: Json = scene.findings().into();
        assert_eq!(column(&findings, "cause"), if is_open { vec![] } else { vec!["ingress"] }, "{rule}");
    }
}

#[test]
fn a_pod_in_its_nodes_network_is_not_isolated() {
    let blocked = |is_on_host: bool| {
        let mut scene = Scene::default();
        scene.pod("web", running())["spec"]["hostNetwork"] = json!(is_on_host);
        scene.log("web", "current", repeated("dial tcp 203.0.113.7:443: i/o timeout"));
        scene.add("NetworkPolicy", "closed", json!({ "spec": { "podSelector": {}, "policyTypes": ["Egress"] } }));
        scene.findings().len()
    };
    assert_eq!([false, true].map(blocked), [1, 0]);
}

fn described(text: &str) -> Json {
    exported(&open(&[("x", text)])).remove(0)
}

#[test]
fn a_described_policy_has_the_fields_of_its_yaml() {
    let policy = described(
        "Name:         p
Namespace:    a
Created on:   2026-03-01 08:00:00 +0000 UTC
Spec:
  PodSelector:     app=db,tier in (x,y),!old
  Allowing ingress traffic:
    To Port: sql/TCP
    To Port Range: 8000-8080/UDP
    From:
      NamespaceSelector: <none>
      PodSelector: app=web
    From:
      IPBlock:
        CIDR: 10.0.0.0/8
        Except: 10.1.0.0/16, 10.2.0.0/16
    ----------
    To Port: <any> (traffic allowed to all ports)
    From: <any> (traffic not restricted by source)
  Allowing egress traffic:
    <none> (Selected pods are isolated for egress connectivity)
  Policy Types: Ingress, Egress
",
    );
    let expressions = json!([{ "key": "tier", "operator": "In", "values": ["x", "y"] }, { "key": "old", "operator": "DoesNotExist" }]);
    let ports = json!([{ "port": "sql", "protocol": "TCP" }, { "port": 8000, "endPort": 8080, "protocol": "UDP" }]);
    let peers = json!([
        { "namespaceSelector": {}, "podSelector": { "matchLabels": { "app": "web" } } },
        { "ipBlock": { "cidr": "10.0.0.0/8", "except": ["10.1.0.0/16", "10.2.0.0/16"] } }
    ]);
    let wanted = json!({
        "podSelector": { "matchLabels": { "app": "db" }, "matchExpressions": expressions },
        "ingress": [{ "ports": ports, "from": peers }, {}],
        "egress": [],
        "policyTypes": ["Ingress", "Egress"]
    });
    assert_eq!(policy["spec"], wanted);
}

#[test]
fn a_described_role_has_the_rules_of_its_yaml() {
    let role = described(
        "Name:         r
Labels:       <none>
PolicyRule:
  Resources               Non-Resource URLs  Resource Names  Verbs
  ---------               -----------------  --------------  -----
  deployments.apps/scale  []                 [web]           [get update]
  pods                    []                 []              [*]
                          [/metrics]         []              [get]
",
    );
    let wanted = json!([
        { "apiGroups": ["apps"], "resources": ["deployments/scale"], "resourceNames": ["web"], "verbs": ["get", "update"] },
        { "apiGroups": [""], "resources": ["pods"], "verbs": ["*"] },
        { "nonResourceURLs": ["/metrics"], "verbs": ["get"] }
    ]);
    assert_eq!(role["rules"], wanted);
}

/// What is said of a denial, where a RoleBinding gives a subject one rule. `None` where that allows the request.
fn ruling(denial: &str, subject: &Json, rule: &Json) -> Option<String> {
    let mut scene = Scene::default();
    scene.pod("web", running())["spec"]["serviceAccountName"] = json!("web");
    scene.log("web", "current", repeated(denial));
    scene.add("Role", "r", json!({ "rules": [rule] }));
    scene.add("RoleBinding", "b", json!({ "roleRef": { "kind": "Role", "name": "r" }, "subjects": [subject] }));
    scene.findings().first().map(|finding| text(&finding["summary"]).into())
}

#[test]
fn a_role_allows_what_kubernetes_would() {
    const SCALING: &str = r#"deployments.apps "shop" is forbidden: User "system:serviceaccount:a:web" cannot update resource "deployments/scale" in API group "apps" in the namespace "a""#;
    let account = json!({ "kind": "ServiceAccount", "name": "web", "namespace": "a" });
    let rule = |group: &str, resource: &str, verb: &str| json!({ "apiGroups": [group], "resources": [resource], "verbs": [verb] });
    let named = |name: &str| json!({ "apiGroups": ["*"], "resources": ["*"], "verbs": ["*"], "resourceNames": [name] });
    let rules = [
        (rule("apps", "deployments/scale", "update"), None),
        (rule("*", "*/scale", "*"), None),
        (named("shop"), None),
        (named("other"), Some("only * on other")),
        (rule("apps", "deployments/scale", "get"), Some("Role a/r gives it only get")),
        (rule("apps", "deployments", "update"), Some("No binding")),
        (rule("", "deployments/scale", "update"), Some("No binding")),
    ];
    for (rule, words) in rules {
        let said = ruling(SCALING, &account, &rule);
        assert!(
            said.as_ref().zip(words).map_or(said.is_none() && words.is_none(), |(said, words)| said.contains(words)),
            "{rule}: {said:?}"
        );
    }
    let all = rule("*", "*", "*");
    assert_eq!(ruling(SCALING, &json!({ "kind": "Group", "name": "system:serviceaccounts:a" }), &all), None);
    assert!(ruling(SCALING, &json!({ "kind": "ServiceAccount", "name": "web", "namespace": "b" }), &all).is_some());
    let everywhere = SCALING.replace(r#"in the namespace "a""#, "at the cluster scope");
    assert!(ruling(&everywhere, &account, &all).unwrap().contains("holds in its own namespace alone"));
    // As a Python or a Java client passes it on.
    let escaped = format!(r#"(403) {{"message":"{}"}}"#, SCALING.replace('"', r#"\""#));
    assert!(
        ruling(&escaped, &account, &named("other"))
            .unwrap()
            .contains("may not update deployments.apps/scale in namespace a")
    );
}
