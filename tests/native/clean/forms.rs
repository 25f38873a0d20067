//! Stand-ins have the form of their originals, and all else stays as it was.

use std::cell::RefCell;
use std::net::{Ipv4Addr, Ipv6Addr};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::{Copy, decoded, site};
use crate::harness::{Json, fixture, items, json, text};

fn cleaned(line: &str) -> String {
    Copy::beside_site("app.log", line).text("app.log")
}

/// A value's keys and types, without its texts.
fn shape(json: &Json) -> Json {
    match json {
        Json::Object(fields) => {
            let mut shapes: Vec<Json> = fields.values().map(shape).collect();
            shapes.sort_by_key(Json::to_string);
            shapes.into()
        }
        Json::Array(items) => items.iter().map(shape).collect(),
        Json::String(_) => "text".into(),
        Json::Number(_) => "number".into(),
        other => other.clone(),
    }
}

#[test]
fn yaml_and_json_keep_their_structure_and_so_does_json_inside_them() {
    let original: Json = serde_yaml::from_str(&site()).unwrap();
    let copy = Copy::of(&[("a.yaml", site()), ("b.json", original.to_string())]);
    for objects in [serde_yaml::from_str::<Json>(&copy.text("a.yaml")).unwrap(), copy.text("b.json").parse().unwrap()] {
        assert_eq!(shape(&objects), shape(&original));
        let [_, _, pod, _, secret] = items(&objects["items"]) else { panic!("{objects}") };
        let settings: Json = text(&pod["metadata"]["annotations"]["settings"]).parse().unwrap();
        assert_eq!(settings["note"], "enter password:");
        let applied: Json =
            text(&secret["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"])
                .parse()
                .unwrap();
        assert_eq!(applied["stringData"]["password"], decoded(text(&secret["data"]["password"])));
        assert!(decoded(text(&secret["data"]["short"])).starts_with("redacted-secret-"));
        assert_eq!(secret["data"]["empty"], "");
    }
}

#[test]
fn a_credential_goes_where_yaml_folds_it_or_gives_it_an_anchor() {
    let original = fixture("clean/folded.yaml");
    let copy = Copy::of(&[("values.yaml", &original)]);
    copy.assert_no_leak();
    let parsed = |text: &str| shape(&serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}")));
    assert_eq!(parsed(&copy.text("values.yaml")), parsed(&original));
}

#[test]
fn a_number_among_the_users_words_stays_a_number() {
    let copy = Copy::with_words(&[("a.json", r#"{"a":4711,"b":14711.5}"#)], &["4711"]);
    assert_eq!(copy.text("a.json"), r#"{"a":1000001,"b":14711.5}"#);
}

#[test]
fn an_address_is_the_same_however_dns_spells_it() {
    let reversed = |digits: &str| digits.chars().rev().flat_map(|digit| [digit, '.']).collect::<String>() + "ip6.arpa";
    let ipv6 = reversed("fd770001000000000000000000000005");
    let after = cleaned(&format!("52.9.8.7 7.8.9.52.in-addr.arpa fd77:1::5 fd77-1--5.shop.pod {ipv6}"));
    let ipv6 = reversed("20010db8000000000000000000000005");
    assert_eq!(after, format!("248.0.0.7 7.0.0.248.in-addr.arpa 2001:db8::5 2001-db8--5.shop.pod {ipv6}"));
}

#[test]
fn a_region_stays_though_it_is_in_a_nodes_name() {
    let node = "apiVersion: v1\nkind: Node\nmetadata:\n  labels: {region: eu-west-1}\n  name: ip-10-0-1-5.eu-west-1.compute.internal\n";
    let expected = node.replace("ip-10-0-1-5", "redacted-node-1").replace("compute", "redacted-domain-1");
    assert_eq!(Copy::of(&[("node.yaml", node)]).text("node.yaml"), expected);
}

#[test]
fn a_line_of_json_stays_json() {
    for line in [
        r#"{"password":12345678,"token":null,"secret":{"a":1},"auth":[],"pass":true,"sig":1.5}"#,
        r#"{"msg":"bad password:","next":"x"}"#,
        r#"{"msg":"a\npassword: marked","next":"x"}"#,
        r#"{"msg":"password='marked","next":"it's"}"#,
        r#"{"msg":"{\"password\":\"marked","next":"{\"a\":\"b\"}"}"#,
        r#"{"Authorization":["Basic marked0123"],"credentials":["marked1","x"]}"#,
        r#"{"msg":"Cookie: a=marked; b=\"marked\"","next":1}"#,
        r#"{"msg":"curl -u a:marked\\","account":777700007777}"#,
    ] {
        let after = cleaned(line);
        assert_eq!(after.parse::<Json>().map(|json| shape(&json)).ok(), Some(shape(&line.parse().unwrap())), "{after}");
        assert!(!after.contains("marked") && !after.contains("12345678"), "{after}");
    }
}

#[test]
fn what_only_looks_like_a_name_or_a_credential_stays() {
    for line in [
        "at 2026-10-24-13-14-59 and 12:30:45.123 with v1.2.3.4, 1.3.6.1.4.1.311 and kernel 4.18.0-305.10.2.el8",
        "listening on 127.0.0.1, 0.0.0.0/0, [::1], fe80::/10, 169.254.169.254 and 255.255.255.0",
        "java.io.IOException in Shape::add1 at main.go:12, from quay.io/openshift/origin@sha256:0123456789abcdef",
        "GET http://cart.shop:8080/ and db.shop.svc.cluster.local and auth:8080 as system:serviceaccount:shop:app",
        "event etcd-master.1697c0a1b2c3d4e5: failed to fetch token: connection refused",
        "    DB_PASSWORD:  <set to the key 'password' in secret 'login'>  Optional: false",
        r#"loaded serving cert ["/etc/tls.crt::/etc/tls.key"]: "api.shop.svc" and added the index team.org_id"#,
        "f:secret:\n  f:secretName: {}\npassword: |\nnext: 1",
    ] {
        assert_eq!(cleaned(line), line);
    }
}

#[test]
fn an_address_lies_in_the_same_networks_and_is_none_of_the_dumps_own() {
    let originals =
        ["10.0.0.0/8", "10.128.0.0/14", "10.131.2.9", "10.132.0.1", "192.168.1.1", "8.8.8.8", "240.0.0.5", "241.3.0.5"];
    let after = cleaned(&originals.join(" "));
    let addresses: Vec<Ipv4Addr> =
        after.split(' ').map(|word| word.split('/').next().unwrap().parse().unwrap()).collect();
    let shared_bits =
        |one: usize, other: usize| (addresses[one].to_bits() ^ addresses[other].to_bits()).leading_zeros();
    assert!(
        addresses.iter().all(|address| address.octets()[0] >= 240 && !originals.contains(&&*address.to_string())),
        "{after}"
    );
    assert!(addresses[0].to_bits().trailing_zeros() >= 24 && addresses[1].to_bits().trailing_zeros() >= 18, "{after}");
    assert!(
        (1..=3).all(|inside| shared_bits(0, inside) >= 8) && (4..8).all(|outside| shared_bits(0, outside) < 8),
        "{after}"
    );
    assert!(shared_bits(1, 2) >= 14 && shared_bits(1, 3) < 14, "{after}");

    let after = cleaned("2001:db8::5 fd77::5");
    let addresses: Vec<Ipv6Addr> = after.split(' ').map(|word| word.parse().unwrap()).collect();
    assert!(
        addresses.iter().all(|address| address.segments()[..2] == [0x2001, 0xdb8]) && !after.contains("2001:db8::5"),
        "{after}"
    );
    assert_ne!(addresses[0], addresses[1]);
}

#[test]
fn names_and_ids_keep_their_form() {
    let after = cleaned(
        "*.apps.markedprod.markedsite.com i-0abc77def77abc777 0a:58:77:77:01:05 bob@markedsite.com 777700007777",
    );
    let expected = r"^\*\.apps\.redacted-cluster-\d\.redacted-domain-1\.example i-0{16}\d 0e(:00){4}:01 redacted-email-1@redacted-domain-1\.example 10{10}\d$";
    assert!(Regex::new(expected).unwrap().is_match(&after), "{after}");
}

#[test]
fn a_public_name_stays_though_its_domain_is_replaced_elsewhere() {
    let after = cleaned("eks.amazonaws.com/nodegroup behind a1b2.elb.amazonaws.com");
    assert!(
        after.starts_with("eks.amazonaws.com/nodegroup behind redacted-host-") && after.ends_with(".example"),
        "{after}"
    );
}

/// What credentials, names, Secrets and keys are written with, and the signs that may end a string.
const FRAGMENTS: [&str; 46] = [
    "password",
    "token",
    "--password",
    "Authorization",
    "Cookie",
    "Bearer",
    "curl -u",
    "a:b",
    "https://",
    "@",
    "data",
    "kind: Secret",
    "\"kind\":\"Secret\"",
    "name: PASSWORD\nvalue",
    "hunter2abcdef",
    "db.acme.com",
    "10.0.0.1",
    "fd00::1",
    "aG9zdDogZGIuYWNtZS5jb20=",
    "-----BEGIN PRIVATE KEY-----",
    "-----END PRIVATE KEY-----",
    "12345678",
    "é",
    "…",
    ":",
    ": ",
    "=",
    " ",
    "  ",
    "\n",
    "\n  ",
    "\"",
    "\"",
    "'",
    "'",
    "\\",
    ",",
    "{",
    "}",
    "[",
    "]",
    "|",
    "%",
    "%22",
    "#",
    "\t",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_in_a_string_leaves_the_json_and_the_yaml_around_it_whole(
        texts in vec(vec(select(&FRAGMENTS[..]), 0..9).prop_map(|parts| parts.concat()), 2),
    ) {
        thread_local!(static COPY: RefCell<Copy> = RefCell::new(Copy::of(&[("site.yaml", site())])));
        let clean = |text: &str| COPY.with_borrow_mut(|copy| copy.cleaned.text(text));
        let document = json!({ "a": texts[0], "b": [texts[1], 1], "c": "it's" });
        let json = clean(&document.to_string());
        prop_assert_eq!(json.parse().ok().as_ref().map(shape), Some(shape(&document)), "{}\n{}", document, json);
        let original = serde_yaml::to_string(&document).unwrap();
        let yaml = clean(&original);
        prop_assert_eq!(serde_yaml::from_str(&yaml).ok().as_ref().map(shape), Some(shape(&document)), "{}\n{}", original, yaml);
    }
}

#[test]
fn a_stand_in_is_never_one_that_the_dump_has_already() {
    assert_eq!(cleaned("redacted-node-1 is not markednode-7"), "redacted-node-1 is not redacted-node-2");
}

#[test]
fn a_name_that_is_also_vocabulary_spoils_no_object() {
    let objects = "apiVersion: v1\nkind: Node\nmetadata:\n  name: kind-control-plane\n---\napiVersion: v1\nkind: Node\nmetadata:\n  name: worker-1\n---\n\
        apiVersion: v1\nkind: Pod\nmetadata:\n  name: queue-worker-1\n  ownerReferences:\n  - {apiVersion: apps/v1, controller: true, kind: StatefulSet, name: queue-worker}\n---\n\
        apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  password: metadata\n";
    let expected = objects
        .replace("kind-control-plane", "redacted-node-1")
        .replace(": worker-1", ": redacted-node-2")
        .replace(": metadata", ": redacted-secret-1");
    assert_eq!(Copy::of(&[("objects.yaml", objects)]).text("objects.yaml"), expected);
}

#[test]
fn the_columns_of_a_table_stay_in_line() {
    let table = "NAME    READY   STATUS    RESTARTS   AGE   IP           NODE     NOMINATED NODE   READINESS GATES\n\
                 web-a   1/1     Running   0          5m    10.77.0.14   node-1   <none>           <none>\n\
                 web-b   0/1     Pending   0          5m    <none>       <none>   <none>           <none>\n";
    let expected = "NAME    READY   STATUS    RESTARTS   AGE   IP           NODE              NOMINATED NODE   READINESS GATES\n\
                    web-a   1/1     Running   0          5m    240.0.0.14   redacted-node-1   <none>           <none>\n\
                    web-b   0/1     Pending   0          5m    <none>       <none>            <none>           <none>\n";
    assert_eq!(Copy::of(&[("pods.txt", table)]).text("pods.txt"), expected);
    let described = fixture("forms/describe-pods.txt");
    assert_eq!(Copy::of(&[("pods.txt", &described)]).text("pods.txt").lines().count(), described.lines().count());
}

#[test]
fn a_log_with_stray_bytes_is_cleaned_and_keeps_them() {
    let copy = Copy::beside_site("app.log", b"\0\0\0\0on markednode-7 \xff\xfe\x01 at 10.77.1.5\xc3\nand so on\n");
    assert_eq!(copy.bytes("app.log"), b"\0\0\0\0on redacted-node-1 \xff\xfe\x01 at 240.0.2.5\xc3\nand so on\n");
}

#[test]
fn utf16_is_cleaned_and_written_as_utf8() {
    let utf16: Vec<u8> = format!("\u{feff}{}", site()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Copy::of(&[("site.yaml", utf16)]).files, Copy::of(&[("site.yaml", site())]).files);
}
