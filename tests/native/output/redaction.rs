//! What redaction finds in a text, and what it leaves alone. Every value that must go holds `zq`, or a planted number.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use dumpscope::api::choices::{Noise, Redaction};
use dumpscope::api::view::Format;
use dumpscope::privacy::redact::Redactor;
use proptest::prelude::*;

use crate::harness::*;

/// Each line is a text, and what it must become. `<class>` is any stand-in of that class.
fn assert_redacts(redactor: &mut Redactor, cases: &str) {
    let stand_in = regex::Regex::new(r"redacted-([a-z]+)-\d+").unwrap();
    let mut wrong = Vec::new();
    for case in cases.lines().map(str::trim).filter(|case| !case.is_empty()) {
        let (text, expected) = case.split_once("  ⇒  ").unwrap_or((case, case));
        let [text, expected] = [text, expected].map(|text| text.replace('⏎', "\n").replace('␛', "\x1b"));
        let redacted = redactor.text(&text);
        if stand_in.replace_all(&redacted, "<$1>") != expected {
            wrong.push(format!("{text}\n    gave {redacted}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn assert_redacts_unseen(cases: &str) {
    assert_redacts(&mut Redactor::new(&[]), cases);
}

fn object(kind: &str, name: &str, fields: Json) -> Json {
    let mut object = json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": name, "namespace": "shop" } });
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
}

fn dump_of(objects: &[Json]) -> dumpscope::engine::Engine {
    open(&[("x", json!({ "kind": "List", "items": objects }).to_string())])
}

#[test]
fn a_credential_is_found_by_its_name() {
    assert_redacts_unseen(
        r#"
        SIGNING_KEY=zq1 refused  ⇒  SIGNING_KEY=<token> refused
        SMTP_PASS=zq2, PGPASSWORD=zq3  ⇒  SMTP_PASS=<token>, PGPASSWORD=<token>
        API_KEYS=zq1 STRIPE_KEY_PROD=zq2 SMTPPass=zq3  ⇒  API_KEYS=<token> STRIPE_KEY_PROD=<token> SMTPPass=<token>
        db:⏎  password:⏎    zq1⏎  port: 1  ⇒  db:⏎  password:⏎    <token>⏎  port: 1
        {"password":⏎  "zq1"}  ⇒  {"password":⏎  "<token>"}
        auth:⏎  mode: open⏎token: zq1  ⇒  auth:⏎  mode: open⏎token: <token>
        <name>db.password</name>⏎ <value>zq1</value>  ⇒  <name>db.password</name>⏎ <value><token></value>
        port 6379⏎requirepass zq1⏎masterauth zq2  ⇒  port 6379⏎requirepass <token>⏎masterauth <token>
        DB_PASSWORD_REPLICA=zq4  ⇒  DB_PASSWORD_REPLICA=<token>
        passwd:      zq5 refused  ⇒  passwd:      <token> refused
        got {Login:app Password:zq6 Port:1}  ⇒  got {Login:app Password:<token> Port:1}
        password=a&b;c,d"zq7 refused  ⇒  password=<token> refused
        GET /v2?access_token=zq8&scope=pull  ⇒  GET /v2?access_token=<token>&scope=pull
        private_key=zq9 client-key-data: zq10  ⇒  private_key=<token> client-key-data: <token>
        Protocol=https;AccountKey=zq/11==;Suffix=x  ⇒  Protocol=https;AccountKey=<token>;Suffix=x
        Authorization: token zq12 was sent  ⇒  Authorization: token <token> was sent
        map[Authorization:[Basic zq13] Accept:[*/*]]  ⇒  map[Authorization:[Basic <token>] Accept:[*/*]]
        Cookie: a=zq14; b=zq15  ⇒  Cookie: <token>
        {"apiKey":"zq \" 16","n":1}  ⇒  {"apiKey":"<token>","n":1}
        msg="{\"secret\": \"zq 17\"}"  ⇒  msg="{\"secret\": \"<token>\"}"
        {"name":"API_TOKEN","value":"zq18"}  ⇒  {"name":"API_TOKEN","value":"<token>"}
        ["--password","zq19","--v"]  ⇒  ["--password","<token>","--v"]
        user   = app⏎pass   = zq and more⏎port   = 1  ⇒  user   = app⏎pass   = <token>⏎port   = 1
        password: |⏎  zq20⏎  zq21⏎next: 1  ⇒  password: |⏎  <token>⏎next: 1
        login with password "zq 22" failed  ⇒  login with password "<token>" failed
        bad token: zqplain  ⇒  bad token: <token>
        password: secret  ⇒  password: <token>
        "#,
    );
}

#[test]
fn a_credential_is_found_by_its_place_or_shape() {
    assert_redacts_unseen(
        r#"
        curl -s -u app:zq1 http://web/  ⇒  curl -s -u <token> http://web/
        mysql -h db -pzq2 shop  ⇒  mysql -h db -p<token> shop
        redis://:a@zq3@cache:6379/0  ⇒  redis://<token>@cache:6379/0
        mongodb://app:a/zq4@db/x,http://web/  ⇒  mongodb://<token>@db/x,http://web/
        fetch https://zq5@git.acme.com/x  ⇒  fetch https://<token>@<host>/x
        dsn app:zq6@db:5432/shop  ⇒  dsn <token>@db:5432/shop
        u=https%3A%2F%2Fapp%3Azq7%40db%2Fx  ⇒  u=https%3A%2F%2F<token>%40db%2Fx
        key wJ4lrXUtn/FEmI7K7MDeNG/bPxRf1CYzq9AmPLeKeY used  ⇒  key <token> used
        a -----BEGIN EC PRIVATE KEY-----⏎zq⏎-----END EC PRIVATE KEY----- b  ⇒  a <token> b
        "#,
    );
}

#[test]
fn addresses_and_hosts_are_found_in_any_spelling() {
    assert_redacts_unseen(
        r"
        pool fd12:3456:789a::/48 is full  ⇒  pool <ip>/48 is full
        peer:2001:db8::7: refused  ⇒  peer:<ip>: refused
        ip-172-16-4-9_4f2a leads  ⇒  <ip>_4f2a leads
        10-1-2-3.shop.pod answered  ⇒  <ip>.shop.pod answered
        from 198.51.100.7.  ⇒  from <ip>.
        link 0a:58:0a:80:00:1f and 00-50-56-AB-CD-EF  ⇒  link <mac> and <mac>
        next=%2F198%2E51%2E100%2E7%3A80  ⇒  next=%2F<ip>%3A80
        via %5B2001%3Adb8%3A%3A9%5D for zq%2540acme.org  ⇒  via %5B<ip>%5D for <email>
        asked sso.zq.org.: no answer  ⇒  asked <host>.: no answer
        trying sso.zq.de... no  ⇒  trying <host>... no
        no /tls/www.zq.net.pem or www.zq.net-cert  ⇒  no /tls/<host>.pem or <host>-cert
        asked mq.zq.com.shop.svc.cluster.local  ⇒  asked <host>.shop.svc.cluster.local
        lookup mq.zq.unusual on the resolver  ⇒  lookup <host> on the resolver
        ␛[31mdb.zq.com␛[0m  ⇒  ␛[31m<host>␛[0m
        ",
    );
}

#[test]
fn cloud_ids_and_nodes_that_a_message_introduces_are_remembered() {
    assert_redacts_unseen(
        r#"
        arn:aws:iam::210987654321:role/x may not  ⇒  arn:aws:iam::<account>:role/x may not
        billed to 210987654321  ⇒  billed to <account>
        /subscriptions/0b1f6471-1bf0-4dda-aec3-111122223333/resourceGroups/zq-rg/x  ⇒  /subscriptions/<account>/resourceGroups/<account>/x
        Application with identifier '72f988bf-86f1-41af-91ab-444455550000' is unknown  ⇒  Application with identifier '<account>' is unknown
        tenant '72f988bf-86f1-41af-91ab-444455556666' is unknown  ⇒  tenant '<account>' is unknown
        disk projects/zq-prod/zones/a  ⇒  disk projects/<account>/zones/a
        nodes "zqbox" not found  ⇒  nodes "<node>" not found
        etcd-zqbox is down\nzqbox too  ⇒  etcd-<node> is down\n<node> too
        volume is in use on node zq-pool-b  ⇒  volume is in use on node <node>
        User "system:node:zqother" cannot  ⇒  User "system:node:<node>" cannot
        "#,
    );
}

#[test]
fn harmless_text_stays_as_it_is() {
    assert_redacts_unseen(
        r#"
        failed to fetch token: Post "http://auth/token": EOF
        cannot get credentials: oauth2: cannot fetch token: context deadline exceeded
        open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file
        password authentication failed, basic authentication is off
        automountServiceAccountToken: false, TOKEN_FILE=/etc/t, bypass=on, key=dedicated
        0/3 nodes are available: 1 node(s) had taint node.kubernetes.io/not-ready, node is not ready
        java.net.ConnectException at io.netty.util.internal.Pool and std::bad_alloc
        pulled quay.io/shop/secret:v1.2.3@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
        web.test.svc.cluster.local:8080 at 2026-01-02T10:20:30Z
        /apis/admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBindingList/MatchResources
        started getty@tty1.service, 100% done
        "#,
    );
}

#[test]
fn what_a_dump_states_is_found_whole_inside_names_and_cut() {
    let variables = json!([{ "name": "CLOUD", "value": "azure" }, { "name": "MODE", "value": "metrics" },
        { "name": "GREETING", "value": "zq says good morning" }]);
    let settings = STANDARD.encode("url = postgres://app:zqinner@db/x\n");
    let engine = dump_of(&[
        object("Infrastructure", "cluster", json!({ "status": { "infrastructureName": "zq-east7-prod-x7k2p" } })),
        object("Node", "zqrack-storage-heavy-0", json!({})),
        object("Pod", "web", json!({ "spec": { "containers": [{ "name": "c", "env": variables }] } })),
        object("Secret", "login", json!({ "data": { "app.ini": settings }, "stringData": { "password": "4711" } })),
    ]);
    assert_redacts(
        &mut Redactor::new(&[&engine.analysis.dump]),
        "
        pod installer-3-zq-east7-prod-x7k2p-bootstrap  ⇒  pod installer-3-<cluster>-bootstrap
        api.zq-east7-prod.unusual  ⇒  api.<cluster>.unusual
        guard-zq-east7-pro and guard-zqrack-storage-he  ⇒  guard-<cluster> and guard-<node>
        installer: east7-prod-x7k2p-bootstrap  ⇒  installer: <cluster>-bootstrap
        it printed zq says go…  ⇒  it printed <value>…
        mode metrics, see cluster-metrics.yaml and azure-disk/azure.json  ⇒  mode <value>, see cluster-metrics.yaml and azure-disk/azure.json
        zqinner and 4711 were refused  ⇒  <token> and <token> were refused
        cannot mount secret: login, nor secret: shop/unseen
        ",
    );
}

#[test]
fn every_line_of_a_large_secret_is_found() {
    let bytes: Vec<u8> =
        (0..30_000_u32).map(|index| (index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 19) as u8).collect();
    let lines: Vec<String> = bytes.chunks(48).map(|chunk| STANDARD.encode(chunk)).chain(["zq".repeat(400)]).collect();
    let engine =
        dump_of(&[object("Secret", "tls", json!({ "data": { "tls.key": STANDARD.encode(lines.join("\n")) } }))]);
    let cases: String = lines.iter().map(|line| format!("read {line}  ⇒  read <token>\n")).collect();
    assert_redacts(&mut Redactor::new(&[&engine.analysis.dump]), &cases);
}

#[test]
fn a_value_keeps_its_stand_in_in_every_spelling() {
    let redacted = Redactor::new(&[]).text("10.0.0.1 10.0.0.2 10%2E0%2E0%2E1 DB.acme.com db.acme.com");
    assert_eq!(redacted, "redacted-ip-1 redacted-ip-2 redacted-ip-1 redacted-host-1 redacted-host-1");
}

#[test]
fn a_name_that_a_later_event_introduces_is_replaced_in_an_earlier_one() {
    let event = |name: &str, message: &str| {
        object(
            "Event",
            name,
            json!({ "involvedObject": { "kind": "Pod", "name": "web" }, "reason": name, "message": message }),
        )
    };
    let engine = dump_of(&[event("First", "zqbox is slow"), event("Second", "node \"zqbox\" not found")]);
    let report: Json = engine.report(Format::Json, Redaction::On).unwrap().parse().unwrap();
    assert_eq!(column(&report["events"], "message"), ["redacted-node-1 is slow", "node \"redacted-node-1\" not found"]);
}

#[test]
fn a_comparison_of_configuration_files_shows_no_password() {
    let version = |password: &str| {
        let file = format!("[db]\nname\t\t= shop\npassword\t= {password}\n");
        dump_of(&[object("ConfigMap", "app", json!({ "data": { "db.conf": file } }))])
    };
    for format in [Format::Text, Format::Markdown, Format::Json] {
        let diff = version("old zq").diff(&version("new zq"), format, Noise::Hidden, Redaction::On).unwrap();
        assert!(diff.contains("db.conf edited") && diff.contains("shop") && !diff.contains("zq"), "{diff}");
    }
}

proptest! {
    #[test]
    fn an_address_goes_whatever_surrounds_it(
        pieces in prop::collection::vec(r#"password|token|--secret|Cookie|://|node |zq-east7-pro|%[0-7][0-9A-F]|\\n|\|\n|a\.com|[ -/:-@\[-`{-~\né…]"#, 0..24),
        place in 0..24_usize,
    ) {
        let engine = dump_of(&[object("Node", "zq-east7-prod-é", json!({}))]);
        let (before, after) = pieces.split_at(place.min(pieces.len()));
        let text = format!("{} 198.51.100.7 {}", before.concat(), after.concat());
        prop_assert!(!Redactor::new(&[&engine.analysis.dump]).text(&text).contains("51.100"));
    }
}
