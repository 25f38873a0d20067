//! Identity, merging, clocks and links.

use dumpscope::kinds;
use dumpscope::link::Relation;

use crate::harness::*;

fn of(forms: &[&str]) -> Json {
    report(&open(&forms.iter().map(|name| (name, fixture(&format!("forms/{name}")))).collect::<Vec<_>>()))
}

fn pod(name: &str, uid: &str, more: &str) -> String {
    format!("---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, namespace: a, uid: {uid}, {more}}}\n")
}

#[test]
fn an_object_and_an_event_met_in_several_forms_count_once() {
    let engine = open(
        &["pods.yaml", "pods.json", "describe-pods.txt", "pods-table.txt", "events-table.txt"]
            .map(|name| (name, fixture(&format!("forms/{name}")))),
    );
    let (all, described) = (report(&engine), of(&["describe-pods.txt"]));
    let on_pods =
        |report: &Json| column(&report["events"], "about").iter().filter(|about| about.starts_with("Pod/")).count();
    assert_eq!((on_pods(&all), &all["pods"]), (on_pods(&described), &of(&["pods.yaml"])["pods"]));
    assert!(engine.analysis.dump.all(kinds::POD).all(|pod| pod.records.len() == 4));
}

#[test]
fn ages_alone_stay_relative_until_a_shared_object_dates_them() {
    let alone = of(&["events-table.txt"]);
    assert!(items(&alone["events"]).iter().all(|event| event["last"].is_null() && event["age"].is_string()));
    let anchored = of(&["events-table.txt", "pods.yaml"]);
    let scheduled = items(&anchored["events"]).iter().find(|event| event["reason"] == "Scheduled").unwrap();
    assert!(("2026-12-25T11:19:00Z".."2026-12-25T11:21:00Z").contains(&text(&scheduled["last"])), "{scheduled}");
}

#[test]
fn a_row_without_a_namespace_joins_only_where_one_object_fits() {
    let row = ("row", "NAME READY STATUS RESTARTS AGE\nweb 1/1 Running 0 5m\n".to_owned());
    let one = ("one", pod("web", "u1", ""));
    assert_eq!(report(&open(&[row.clone(), one.clone()]))["counts"]["Pod"], 1);
    assert_eq!(
        report(&open(&[row, one, ("two", pod("web", "u2", "").replace("namespace: a", "namespace: b"))]))["counts"]["Pod"],
        3
    );
}

#[test]
fn a_uid_tells_a_recreated_object_but_never_joins_two() {
    assert_eq!(read(pod("web", "u1", "") + &pod("web", "u2", ""))["counts"]["Pod"], 2);
    assert_eq!(read(pod("web", "u1", "") + &pod("api", "u1", ""))["counts"]["Pod"], 2);
    let event = |uid: &str| {
        format!(
            "---\napiVersion: v1\nkind: Event\nmetadata: {{name: e}}\ninvolvedObject: {{kind: Pod, name: web, namespace: a, uid: {uid}}}\n"
        )
    };
    assert_eq!(items(&read(pod("web", "u1", "") + &event("u0"))["pods"]).len(), 2);
    assert_eq!(items(&read(pod("web", "u1", "") + &event("0123456789abcdef0123456789abcdef"))["pods"]).len(), 1);
}

#[test]
fn the_later_record_wins_in_either_order() {
    let state = |version: u32, phase: &str| {
        pod("web", "u1", &format!("resourceVersion: '{version}'")) + &format!("status: {{phase: {phase}}}\n")
    };
    for text in [state(9, "Pending") + &state(10, "Failed"), state(10, "Failed") + &state(9, "Pending")] {
        assert_eq!(read(text)["pods"][0]["status"], "Failed");
    }
}

#[test]
fn core_and_new_events_are_one_and_a_series_gives_the_last_time() {
    let core = r#"{"apiVersion":"v1","kind":"Event","metadata":{"name":"e","namespace":"a"},"involvedObject":{"kind":"Pod","name":"p","namespace":"a"},"eventTime":"2026-01-01T10:00:00.000001Z"}"#;
    let new = r#"{"apiVersion":"events.k8s.io/v1","kind":"Event","metadata":{"name":"e","namespace":"a"},"regarding":{"kind":"Pod","name":"p","namespace":"a"},"note":"hi",
        "eventTime":"2026-01-01T10:00:00.000001Z","series":{"count":4,"lastObservedTime":"2026-01-01T10:05:00.000000Z"}}"#;
    let events = &read(format!("{core}{new}"))["events"];
    assert_eq!(items(events).len(), 1);
    assert_eq!(
        json!([events[0]["message"], events[0]["count"], events[0]["first"], events[0]["last"]]),
        json!(["hi", 4, "2026-01-01T10:00:00Z", "2026-01-01T10:05:00Z"])
    );
}

#[test]
fn events_alone_reveal_a_pod_with_its_owners_node_and_container() {
    let engine = open(&[(
        "x",
        "LAST SEEN TYPE REASON OBJECT MESSAGE\n5m Normal ScalingReplicaSet deployment/web Scaled up replica set web-5d to 1\n\
        5m Normal SuccessfulCreate replicaset/web-5d Created pod: web-5d-x\n5m Normal Scheduled pod/web-5d-x Successfully assigned shop/web-5d-x to n1\n\
        5m Normal Pulling pod/web-5d-x Pulling image \"web:1\"\n5m Normal Created pod/web-5d-x Created container: app\n5m Normal Pulled pod/web-index-y done\n",
    )]);
    let report = report(&engine);
    let pod = by_ref(&report["pods"], "Pod/shop/web-5d-x");
    assert_eq!(
        json!([pod["inferred"], pod["node"], pod["owners"], pod["status"]]),
        json!([true, "n1", ["ReplicaSet/shop/web-5d", "Deployment/shop/web"], null])
    );
    assert_eq!(by_ref(&report["pods"], "Pod/shop/web-index-y")["owners"], json!([]));
    let containers =
        engine.analysis.dump.find_named(kinds::POD, "shop", "web-5d-x").unwrap().at("spec.containers").to_json();
    assert_eq!(containers, json!([{ "name": "app", "image": "web:1" }]));
}

#[test]
fn a_services_pods_are_unknown_until_a_list_of_pods_covers_it() {
    let services = ("services", demo_file("services.yaml"));
    let pods = |files: &[(&str, String)], name: &str| by_ref(&report(&open(files))["services"], name)["pods"].clone();
    assert_eq!(pods(std::slice::from_ref(&services), "Service/storefront/wishlist"), Json::Null);
    assert_eq!(pods(std::slice::from_ref(&services), "Service/default/kubernetes"), json!([]));
    assert_eq!(
        pods(&[services.clone(), ("rows", fixture("forms/pods-table.txt"))], "Service/storefront/wishlist"),
        Json::Null
    );
    assert_eq!(pods(&[services, ("pods", demo_file("pods.yaml"))], "Service/storefront/wishlist"), json!([]));
}

#[test]
fn a_kind_that_two_groups_share_is_qualified() {
    let service = |api_version: &str| {
        format!("---\napiVersion: {api_version}\nkind: Service\nmetadata: {{name: web, namespace: a}}\n")
    };
    assert_eq!(
        read(service("v1") + &service("serving.knative.dev/v1"))["counts"],
        json!({ "Service": 1, "Service.serving.knative.dev": 1 })
    );
}

#[test]
fn references_become_links() {
    let more = "---\napiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: h, namespace: storefront}\nspec: {scaleTargetRef: {kind: Deployment, name: cart}}\n\
        ---\napiVersion: coordination.k8s.io/v1\nkind: Lease\nmetadata: {name: l, namespace: storefront}\nspec: {holderIdentity: cart-79dbdddffd-4xjqq_1234}\n\
        ---\napiVersion: operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion\nmetadata: {name: c, namespace: storefront}\nspec: {install: {spec: {deployments: [{name: cart}]}}}\n\
        ---\napiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: r, namespace: storefront}\nspec: {rules: [{backendRefs: [{name: web, port: 80}]}]}\n";
    let engine = open(&[demo(), vec![("more".into(), more.into())]].concat());
    let dump = &engine.analysis.dump;
    let links = [
        ("HorizontalPodAutoscaler/storefront/h", Relation::Scales, "Deployment/storefront/cart"),
        ("Lease/storefront/l", Relation::HeldBy, "Pod/storefront/cart-79dbdddffd-4xjqq"),
        ("ClusterServiceVersion/storefront/c", Relation::Installs, "Deployment/storefront/cart"),
        ("HTTPRoute/storefront/r", Relation::RoutesTo, "Service/storefront/web"),
        ("Ingress/storefront/web", Relation::RoutesTo, "Service/storefront/catalog"),
        ("Service/storefront/web", Relation::HasEndpoints, "EndpointSlice/storefront/web-x4nhw"),
        ("Pod/payments/payouts-85c5d4fcd5-sxvwk", Relation::Uses, "Secret/payments/payouts-bank"),
        ("Pod/payments/ledger-db-0", Relation::Uses, "PersistentVolumeClaim/payments/data-ledger-db-0"),
        ("Pod/payments/ledger-db-0", Relation::Uses, "ConfigMap/payments/kube-root-ca.crt"),
        ("PersistentVolumeClaim/payments/data-ledger-db-0", Relation::BoundTo, "PersistentVolume//standard-0"),
        ("PersistentVolume//standard-0", Relation::OfClass, "StorageClass//standard"),
    ];
    for (from, relation, to) in links {
        let object = engine.analysis.object(engine.analysis.find(from).unwrap());
        assert!(object.linked(relation).any(|other| dump.reference(&dump[other]) == to), "{from} to {to}");
    }
}

#[test]
fn like_events_of_many_namespaces_pair_with_their_rows() {
    let event = |number| {
        let namespace = format!("n{number}");
        json!({ "kind": "Event", "metadata": { "name": "db-0.1", "namespace": namespace }, "type": "Normal", "reason": "Started",
            "involvedObject": { "kind": "Pod", "name": "db-0", "namespace": namespace }, "message": "Started container db" }).to_string()
    };
    let rows: String =
        (0..300).map(|number| format!("n{number} 5m Normal Started pod/db-0 Started container db\n")).collect();
    let table = format!("NAMESPACE  LAST SEEN  TYPE  REASON  OBJECT  MESSAGE\n{rows}");
    assert_eq!(report(&open(&[("a", (0..300).map(event).collect()), ("b", table)]))["counts"]["Event"], 300);
}

#[test]
fn only_a_date_dates_the_capture_and_only_files_with_pods_or_events() {
    let condition =
        json!({ "type": "Ready", "message": "24 replicas in one AZ", "lastTransitionTime": "2026-03-01T10:00:00Z" });
    let pod = json!({ "kind": "Pod", "metadata": { "name": "a" }, "status": { "conditions": [condition] } });
    let class =
        json!({ "kind": "StorageClass", "metadata": { "name": "b", "creationTimestamp": "2025-01-01T00:00:00Z" } });
    let report = report(&open(&[("a", pod.to_string()), ("b", class.to_string())]));
    assert_eq!(report["facts"]["captured"], "2026-03-01 10:00:00 UTC or later");
}

#[test]
fn a_list_of_one_custom_kind_says_nothing_of_another() {
    let owned = |kind: &str, name: &str, owner_kind: &str| {
        let owner = json!({ "apiVersion": "example.com/v1", "kind": owner_kind, "name": "owner" });
        json!({ "apiVersion": "example.com/v1", "kind": kind,
            "metadata": { "name": name, "namespace": "a", "ownerReferences": [owner] } })
    };
    let list = json!({ "kind": "List", "items": [owned("Widget", "one", "Gadget"), owned("Widget", "two", "Widget")] });
    let engine = open(&[("x", list.to_string())]);
    let dump = &engine.analysis.dump;
    let absent = dump.objects.iter().filter(|object| dump.is_absent(object)).map(|object| dump.reference(object));
    assert_eq!(absent.collect::<Vec<_>>(), ["Widget/a/owner"]);
}
