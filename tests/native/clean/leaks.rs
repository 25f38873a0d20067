//! What must go is gone, wherever it stands, and alike.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use dumpscope::api::choices::Redaction;
use dumpscope::api::view::Format;

use super::{Copy, MARK, assert_no_leak, decoded, site};
use crate::harness::{Json, cases, collapse, fixture, gzip, items, json, open, read, text};

const KEY: &str = "bWFya2Vka2V5bWFya2Vka2V5bWFya2Vka2V5bWFya2Vka2V5bWFya2Vka2V5bWFy";

#[test]
fn nothing_planted_is_left_in_any_form_of_the_objects() {
    let json: Json = serde_yaml::from_str(&site()).unwrap();
    let with_crlf = site().replace('\n', "\r\n");
    for form in [site(), with_crlf, json.to_string(), serde_json::to_string_pretty(&json).unwrap()] {
        let copy = Copy::of(&[("objects", &form)]);
        copy.assert_no_leak();
        assert_eq!(read(copy.bytes("objects"))["counts"], read(&form)["counts"]);
    }
}

#[test]
fn a_secret_in_text_that_lost_its_lines_is_replaced() {
    let secret = "apiVersion: v1\ndata:\n  a: bWFya2Vk\nkind: Secret\nmetadata:\n  name: login\n  namespace: shop\n\
                  stringData:\n  b: marked words\ntype: Opaque\n";
    let copy = Copy::of(&[("paste", collapse(secret))]);
    copy.assert_no_leak();
    assert_eq!(read(copy.bytes("paste"))["counts"]["Secret"], 1);
}

#[test]
fn nothing_planted_is_left_in_a_log() {
    for line in [
        "Successfully pulled on MARKEDNODE-7 for markedprod-x7k2p-worker-a",
        "dial tcp [fd77:1::9]:443 and 10.77.3.3:53, from ip-10-77-3-3 and ::ffff:10.77.3.4",
        r#"{"msg":"one\nmarkednode-7\u003c","url":"https:\/\/a.markedthird.io\/x","n":"\u001b[31mmarkednode-7"}"#,
        "\x1b[31mmarkednode-7\x1b[0m matches ^api\\.markedsite\\.com$",
        r#"node "markedlate-3" not found, and earlier markedlate-3 was ready"#,
        "GET https://markedodd.markedzone.priv/x then markedodd.markedzone.priv again",
        "the database said markedsecret and markedarg77 and markedurl77 and marked env pass",
        "Authorization: Bearer markedbearer0123456789",
        "curl -u admin:markedcurl https://github.com; mysql -u root -pmarkedsql",
        "jwt eyJmarkedjwt0123.eyJhbGciOiJI.c2ln and sha256~markedAAAAbbbbCCCCdddd0123",
        "login failed password=markedlog77 and later markedlog77 alone",
        r#"{"kind":"Event","responseObject":{"kind":"Secret","data":{"a":"bWFya2Vk"},"stringData":{"b":"marked"}}}"#,
        "volume vol-0abc77def77abc777 of account 777700007777 in s3://marked-bucket-1/x",
        "NODE_markednode_7_markedsite_com_IP in markedprod_x7k2p",
        "lookup db.shop.svc.markedsite.com on 10.77.0.10:53",
    ] {
        let copy = Copy::beside_site("app.log", format!("12:00:00 {line}\n"));
        assert_no_leak(copy.bytes("app.log"));
        assert!(copy.text("app.log").starts_with("12:00:00 "));
    }
}

#[test]
fn one_original_has_one_stand_in_in_objects_logs_and_file_names() {
    let log = "on markednode-7 at 10.77.1.5 with markedsecret\n";
    let mut copy = Copy::beside_site("nodes/markednode-7.markedsite.com/10.77.1.5.log", log);
    let objects: Json = serde_yaml::from_str(&copy.text("site.yaml")).unwrap();
    let [_, node, pod, _, secret] = items(&objects["items"]) else { panic!("{objects}") };
    let (name, address) = (text(&node["metadata"]["name"]), text(&node["status"]["addresses"][0]["address"]));
    let password = decoded(text(&secret["data"]["password"]));
    assert_eq!(name, "redacted-node-1.redacted-domain-1.example");
    assert_eq!(pod["spec"]["nodeName"], name);
    assert_eq!(pod["metadata"]["name"], "etcd-redacted-node-1");
    assert_eq!(copy.names()[0], format!("nodes/{name}/{address}.log"));
    assert_eq!(copy.text(".log"), format!("on redacted-node-1 at {address} with {password}\n"));
    assert_eq!(copy.cleaned.text("a note on markednode-7"), "a note on redacted-node-1");
}

#[test]
fn what_base64_hides_is_cleaned_and_stays_base64() {
    let inner = "server: https://api.markedsite.com\nnode: markednode-7\n".repeat(3);
    let wrapped: Vec<_> =
        STANDARD.encode(&inner).as_bytes().chunks(76).map(|line| String::from_utf8_lossy(line).into_owned()).collect();
    let file = format!(
        "plain: {}\npacked: {}\nshort: {}\nwrapped: |\n  {}\n",
        STANDARD.encode(&inner),
        STANDARD.encode(gzip(inner.as_bytes())),
        STANDARD.encode("10.77.1.5"),
        wrapped.join("\n  "),
    );
    let copy = Copy::beside_site("values.yaml", file);
    let values: Json = serde_yaml::from_str(&copy.text("values.yaml")).unwrap();
    let expected = "server: https://api.redacted-domain-1.example\nnode: redacted-node-1\n".repeat(3);
    let mut unpacked = String::new();
    let packed = STANDARD.decode(text(&values["packed"])).unwrap();
    flate2::read::GzDecoder::new(&packed[..]).read_to_string(&mut unpacked).unwrap();
    assert_eq!(
        [decoded(text(&values["plain"])), decoded(text(&values["wrapped"]).trim()), unpacked],
        [(); 3].map(|()| expected.clone())
    );
    assert!(decoded(text(&values["short"])).starts_with("240."));
}

#[test]
fn a_kubeconfig_loses_its_server_its_cluster_and_its_credentials() {
    let key = format!("-----BEGIN EC PRIVATE KEY-----\n{KEY}\n-----END EC PRIVATE KEY-----\n");
    let kubeconfig = format!(
        "apiVersion: v1\nclusters:\n- cluster:\n    certificate-authority-data: {}\n    server: https://markedapi.markedzone.priv:6443\n  \
         name: marked-eu-1\ncontexts:\n- context:\n    cluster: marked-eu-1\n    user: admin\n  name: admin\nkind: Config\nusers:\n\
         - name: admin\n  user:\n    client-key-data: {}\n    token: markedtoken\n",
        STANDARD.encode(fixture("clean/named.pem")),
        STANDARD.encode(key),
    );
    let copy = Copy::of(&[("kubeconfig", kubeconfig)]);
    copy.assert_no_leak();
    let config: Json = serde_yaml::from_str(&copy.text("kubeconfig")).unwrap();
    assert_eq!(config["clusters"][0]["name"], config["contexts"][0]["context"]["cluster"]);
    assert_eq!(decoded(text(&config["users"][0]["user"]["client-key-data"])), "redacted-token-1");
    assert_no_leak(&der(&decoded(text(&config["clusters"][0]["cluster"]["certificate-authority-data"]))));
}

#[test]
fn the_name_of_a_managed_cluster_goes() {
    for telling in [
        "name: arn:aws:eks:eu-west-1:777700007777:cluster/markedname\n",
        "name: gke_marked-project_us-central1-a_markedname\n",
        "group: MC_markedgroup_markedname_westeurope\n",
        "contexts:\n- context:\n    cluster: markedname\n  name: markedother\ncurrent-context: markedother\n",
        "CURRENT   NAME    CLUSTER      AUTHINFO\n*         admin   markedname   admin\n",
        "apiVersion: v1\nkind: Node\nmetadata:\n  name: gke-markedname-default-pool-ab12cd34-x9z1\n",
    ] {
        Copy::of(&[("telling.txt", telling), ("app.log", "12:00:00 on markedname\n")]).assert_no_leak();
    }
}

fn der(pem: &str) -> Vec<u8> {
    STANDARD.decode(pem.lines().filter(|line| !line.contains("-----")).map(str::trim).collect::<String>()).unwrap()
}

#[test]
fn a_private_key_is_overwritten_behind_timestamps_and_in_a_string() {
    let lines = ["-----BEGIN RSA PRIVATE KEY-----", KEY, KEY, "bWFya2VkIQ==", "-----END RSA PRIVATE KEY-----"];
    let log: String = lines.iter().map(|line| format!("2026-01-01T00:00:00Z markednode-7 {line}\n")).collect();
    for original in [log, format!("{{\"pem\": \"{}\"}}\n", lines.join("\\n"))] {
        let copy = Copy::beside_site("key.log", &original);
        copy.assert_no_leak();
        assert_eq!(copy.text("key.log").lines().count(), original.lines().count());
    }
}

#[test]
fn a_certificate_with_a_name_is_left_out_and_listed_and_one_without_stays() {
    let certificates = fixture("cluster/certificates.txt");
    let root = cases(&certificates).into_iter().find(|(name, _)| *name == "expired-root").unwrap().1.trim().to_owned();
    let named = fixture("clean/named.pem");
    assert!(String::from_utf8_lossy(&der(&named)).contains(MARK));
    let map = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "trust", "namespace": "shop" },
        "data": { "named.crt": named, "root.crt": root },
    });
    let map = serde_yaml::to_string(&map).unwrap();
    let copy = Copy::of(&[("trust.yaml", &map), ("tls.crt", &named), ("root.crt", &root)]);
    assert_eq!(copy.names(), ["trust.yaml", "root.crt"]);
    assert!(copy.why_left_out("tls.crt").contains("certificate that carries a name"));
    assert!(copy.why_left_out("trust.yaml").starts_with("1 certificate in it"));
    let cleaned: Json = serde_yaml::from_str(&copy.text("trust.yaml")).unwrap();
    assert_eq!(cleaned["data"]["root.crt"], root);
    assert_no_leak(&der(text(&cleaned["data"]["named.crt"])));
    let dates = |report: Json| -> Vec<Json> {
        items(&report["cluster"]["certificates"]).iter().map(|it| it["not_after"].clone()).collect()
    };
    assert_eq!(dates(read(copy.bytes("trust.yaml"))), dates(read(&map)));
    assert_eq!(dates(read(&map)).len(), 2);
}

#[test]
fn a_redacted_report_drops_the_organisation_of_a_certificate() {
    let map = json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "trust" }, "data": { "a.crt": fixture("clean/named.pem") },
    });
    let engine = open(&[("trust.json", map.to_string())]);
    let subject = |redaction| {
        let report: Json = engine.report(Format::Json, redaction).unwrap().parse().unwrap();
        report["cluster"]["certificates"][0]["subject"].clone()
    };
    assert_eq!(subject(Redaction::Off), "CN=gateway,O=Marked Corp");
    assert_eq!(subject(Redaction::On), "CN=gateway,O=redacted-organisation-1");
}

#[test]
fn secret_values_in_a_transcript_and_in_a_cut_secret_go() {
    for paste in [
        "$ kubectl get secret db -o jsonpath='{.data.a}' | base64 -d\nmarkedout\n$ kubectl get pods\nNo resources found\n",
        "$ kubectl create secret generic db --from-literal=a=markedvalue\nsecret/db created\n",
        "apiVersion: v1\ndata:\n  a: bWFya2Vk\n  # b: marked\n  a: bWFya2VkMg==\nkind: Sec",
    ] {
        Copy::of(&[("paste", paste)]).assert_no_leak();
    }
}

#[test]
fn the_users_own_words_go_in_any_case_and_in_file_names() {
    let log = "AcmeBank of ACME, müller and M\\u00dcLLER at big-deal; php by hp\n";
    let copy = Copy::with_words(&[("acme/app.log", log)], &["acme", "Müller", "Big Deal", "hp", " "]);
    assert_eq!(copy.names(), ["redacted-word-1/app.log"]);
    assert_eq!(
        copy.text("app.log"),
        "redacted-word-1Bank of redacted-word-1, redacted-word-2 and redacted-word-2 at redacted-word-3; php by redacted-word-4\n"
    );
}

#[test]
fn nothing_slips_through_between_two_chunks() {
    let pod = |number: usize| {
        format!(
            "- apiVersion: v1\n  data:\n    a: {}\n  kind: Secret\n  metadata:\n    annotations:\n      note: {}\n    name: s{number}\n  \
             stringData:\n    b: |\n      {MARK}\n      {MARK}\n",
            STANDARD.encode(MARK),
            "x ".repeat(2000 + number),
        )
    };
    let list = format!("apiVersion: v1\nitems:\n{}kind: List\n", (0..300).map(pod).collect::<String>());
    assert!(list.len() > 1 << 20);
    Copy::of(&[("list.yaml", list)]).assert_no_leak();
}

#[test]
fn the_mapping_has_names_and_addresses_and_no_secret() {
    let copy = Copy::of(&[("site.yaml", site())]);
    let mapping = copy.cleaned.mapping().unwrap();
    let json: Json = mapping.parse().unwrap();
    let stand_in = |original: &str| {
        items(&json["replaced"]).iter().find(|pair| pair["original"] == original).map(|pair| text(&pair["stand_in"]))
    };
    assert_eq!(stand_in("markednode-7"), Some("redacted-node-1"));
    assert!(copy.text("site.yaml").contains(stand_in("52.9.8.7").unwrap()));
    for secret in ["markedsecret", "markedarg77", "markedurl77", "pass"] {
        assert!(!mapping.contains(secret), "{secret}");
    }
    let counts = copy.cleaned.summary().counts;
    assert_eq!(counts.iter().find(|[title, ..]| title == "Node names").unwrap(), &["Node names", "1", "5"]);
}
