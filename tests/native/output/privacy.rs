//! Secret values stay hidden, redaction leaves no planted value, and a dump's text stays text.

use dumpscope::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use dumpscope::api::view::{Format, List, ListQuery, Place, Scope, TextQuery};
use dumpscope::engine::Engine;
use dumpscope::model::origin::Origin;
use dumpscope::screens::{detail, jump};

use crate::harness::*;

const FORMATS: [Format; 3] = [Format::Text, Format::Markdown, Format::Json];

fn original_text(engine: &Engine, reveal: bool) -> String {
    let place = Place { text: Origin { file: 0, start: 0, end: u64::MAX }, ..Place::default() };
    let page = engine.open_text(&TextQuery { place, reveal, ..TextQuery::default() }).ok().unwrap().page(0, 10_000);
    page.rows.iter().flat_map(|row| &row.spans).map(|span| span.text.as_str()).collect()
}

fn search(engine: &Engine, filter: &str) -> usize {
    let query = ListQuery {
        list: List::Search,
        scope: Scope { filter: filter.into(), ..Scope::default() },
        ..ListQuery::default()
    };
    engine.lists.table(&engine.analysis, &query, 0, 10).matching
}

fn leaks(text: &str) -> bool {
    text.contains("bWFya2Vkc2VjcmV0") || text.contains("markedsecret")
}

#[test]
fn secret_values_are_hidden_everywhere_until_revealed() {
    let yaml = fixture("planted.yaml");
    let as_json = exported_text(&open(&[("x", &yaml)]), Format::Json, true);
    let secret =
        format!("apiVersion: v1\nitems:\n{}", &yaml[yaml.find("- apiVersion: v1\n  data:\n    password").unwrap()..]);
    let forms = [
        yaml.clone(),
        as_json,
        collapse(&secret),
        format!("$ kubectl get secrets -o yaml\n{secret}"),
        secret.replace("  kind: Secret\n", "").replace("kind: List", "kind: SecretList"),
    ];
    for (index, form) in forms.iter().enumerate() {
        let engine = open(&[("x", form)]);
        let shown = engine.yaml("Secret/a/login", ManagedFields::Kept, Secrets::Hidden).unwrap();
        let panel = serde_json::to_string(&detail::detail(&engine.analysis, "Secret/a/login")).unwrap();
        let exports = [exported_text(&engine, Format::Yaml, false), exported_text(&engine, Format::Json, false)];
        let outputs = FORMATS
            .map(|format| engine.report(format, Redaction::Off).unwrap())
            .into_iter()
            .chain(exports)
            .chain([shown.shown, shown.to_save, panel, original_text(&engine, false)]);
        outputs.for_each(|output| assert!(!leaks(&output), "form {index}: {output}"));
        assert_eq!(
            (search(&engine, "bWFya2Vk"), search(&engine, "markedsecret"), search(&engine, "login")),
            (0, 0, 1),
            "form {index}"
        );
        assert!(jump::suggestions(&engine.analysis, "bWFya2Vk").is_empty());
        assert!(
            leaks(&engine.yaml("Secret/a/login", ManagedFields::Omitted, Secrets::Shown).unwrap().shown)
                && leaks(&original_text(&engine, true)),
            "form {index}"
        );
    }
}

#[test]
fn a_secret_that_cannot_be_read_is_hidden_whole() {
    let yaml = fixture("planted.yaml");
    let cut = &yaml[..yaml.find("  kind: Secret").unwrap()];
    let nested = "apiVersion: template.openshift.io/v1\nkind: Template\nmetadata:\n  name: t\nobjects:\n- kind: Secret\n  stringData:\n    a: markedsecret\n";
    let fragment = "data:\n  password: bWFya2Vkc2VjcmV0\nkind: Secret\n";
    let token =
        "Name:  t\nNamespace:  a\n\nType:  kubernetes.io/service-account-token\n\nData\n====\ntoken:  markedsecret\n";
    for text in [cut, &yaml.replace("    name: login", "    name: [login"), nested, fragment, token] {
        let engine = open(&[("x", text)]);
        assert!(!leaks(&original_text(&engine, false)) && leaks(&original_text(&engine, true)), "{text}");
        assert!(!leaks(&exported_text(&engine, Format::Yaml, false)), "{text}");
    }
}

#[test]
fn a_changed_secret_is_told_without_its_values() {
    let (before, after) = (
        open(&[("x", fixture("planted.yaml"))]),
        open(&[("x", fixture("planted.yaml").replace("bWFya2Vkc2VjcmV0", "bmV3"))]),
    );
    for diff in FORMATS.map(|format| before.diff(&after, format, Noise::Shown, Redaction::Off).unwrap()) {
        assert!(diff.contains("data.password") && !leaks(&diff) && !diff.contains("bmV3"), "{diff}");
    }
}

#[test]
fn redaction_leaves_no_planted_value_and_still_correlates() {
    let log = "FATAL marked env value, markedmapvalue, markedsecret at 203.0.113.9 for markeduser@corp.example\n";
    let files = [
        ("markednode-7/203.0.113.5.yaml", fixture("planted.yaml")),
        ("namespaces/a/pods/etcd-markednode-7/app/app/logs/previous.log", log.into()),
    ];
    let (engine, empty) = (open(&files), open(&[("x", fixture("forms/pods.yaml"))]));
    let outputs = |redact| {
        let findings = (0..engine.analysis.findings.len())
            .map(|index| engine.finding_as_markdown(index, Redaction::on_if(redact)).unwrap());
        let reports = FORMATS.into_iter().flat_map(|format| {
            [
                engine.report(format, Redaction::on_if(redact)).unwrap(),
                empty.diff(&engine, format, Noise::Hidden, Redaction::on_if(redact)).unwrap(),
            ]
        });
        reports.chain(findings).collect::<String>()
    };
    let (plain, redacted) = (outputs(false), outputs(true));
    let planted = "markednode markedadmin markeduser markedregistry markedmapvalue markedpass markedhost markedtoken markedbearer markedjwt markedproxy markedsecret 203.0.113.9 2001:db8::9";
    planted
        .split(' ')
        .chain(["marked env value"])
        .for_each(|value| assert!(plain.contains(value), "{value} never reaches a report"));
    for mark in ["marked", "203.0.113", "2001:db8"] {
        assert_eq!(redacted.lines().find(|line| line.contains(mark)), None);
    }
    let report: Json = engine.report(Format::Json, Redaction::On).unwrap().parse().unwrap();
    assert_eq!(report["findings"][0]["subject"], format!("Node//{}", text(&report["pods"][0]["node"])));
    assert_eq!(report["events"][0]["about"], report["pods"][0]["ref"]);
    assert_eq!(report["logs"][0]["pod"], report["pods"][0]["ref"]);
}

#[test]
fn a_dumps_text_stays_text_in_commands_markdown_terminals_and_csv() {
    let pod = |name: &str| {
        let waiting =
            json!({ "reason": "CreateContainerError", "message": "<img src=x> [a](http://b) \u{1b}[2J @team" });
        let status =
            json!({ "phase": "Pending", "containerStatuses": [{ "name": "c", "state": { "waiting": waiting } }] });
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": name, "namespace": "a" }, "spec": { "containers": [{ "name": "c" }] }, "status": status }).to_string()
    };
    let engine = open(&[("x", ["x'; `rm` $(y)", "--kubeconfig=z", "=1+2"].map(pod).concat())]);
    let commands: Vec<&String> = engine.analysis.findings.iter().flat_map(|finding| &finding.next).collect();
    assert_eq!(commands, ["kubectl -n a describe pod '=1+2'", r"kubectl -n a describe pod 'x'\''; `rm` $(y)'"]);
    let markdown = engine.report(Format::Markdown, Redaction::Off).unwrap();
    assert!(
        !markdown.contains("<img")
            && !markdown.contains("[a](")
            && !markdown.contains("@team")
            && markdown.contains("`` Pod/a/x'; `rm` $(y) ``"),
        "{markdown}"
    );
    assert!(!engine.report(Format::Text, Redaction::Off).unwrap().contains('\x1b'));
    let csv = engine.lists.csv(&engine.analysis, &ListQuery::default());
    assert!(csv.contains("\r\n\"'=1+2\",") && csv.contains("\r\n\"'--kubeconfig=z\",\"a\",\"'0/1\""), "{csv}");
}

#[test]
fn a_redacted_comparison_leaves_no_planted_value_in_any_field() {
    let dump = |mark: &str, added: bool| {
        let object = |kind: &str, key: &str, value: Json| {
            let annotations = json!({ "db-password": format!("{mark}note") });
            json!({ "apiVersion": "v1", "kind": kind, "metadata": { "name": "x", "namespace": "a", "annotations": annotations }, key: value })
        };
        let probe =
            json!({ "httpGet": { "httpHeaders": [{ "name": "X-Api-Key", "value": format!("{mark}header") }] } });
        let own = json!({ "name": "c", "args": ["--password", format!("{mark}argument")], "livenessProbe": probe });
        let other = json!({ "name": "d", "env": [{ "name": "A", "value": "marked\"quoted\\value" }] });
        let spec = json!({
            "containers": if added { json!([own, other]) } else { json!([own]) },
            "hostAliases": [{ "hostnames": [format!("{mark}alias")] }],
            "nodeSelector": { "kubernetes.io/hostname": format!("{mark}node") },
            "volumes": [{ "name": "v", "nfs": { "server": format!("{mark}nfs") } }],
        });
        let data = json!({ "first": "203.0.113.7", "last": "marked@mail.example.org", "marked.acme.com": "x",
            "DB_PASSWORD": "markedkey", "app.ini": "password = markedini" });
        let items = [object("Pod", "spec", spec), object("ConfigMap", "data", if added { data } else { Json::Null })];
        open(&[("x", json!({ "kind": "List", "items": items }).to_string())])
    };
    let (before, after) = (dump("marked1", false), dump("marked2", true));
    assert!(before.diff(&after, Format::Json, Noise::Hidden, Redaction::Off).unwrap().matches("marked").count() > 20);
    for format in FORMATS {
        let diff = before.diff(&after, format, Noise::Hidden, Redaction::On).unwrap();
        assert_eq!(diff.lines().find(|line| line.contains("marked") || line.contains("203.0.113")), None);
    }
}

#[test]
fn credentials_are_found_by_the_words_before_them() {
    let mut redactor = dumpscope::privacy::redact::Redactor::new(&[]);
    let lines = [
        "run --token marked1",
        "password: 'two marked words'",
        "password => marked2",
        "<password>marked3</password>",
        "root:marked4@tcp(db:3306)/shop",
        "https://a/b?x=1&sig=marked5",
        "https://hooks.slack.com/services/T1/B2/marked6",
    ];
    for line in lines {
        assert!(!redactor.text(line).contains("marked"), "{line}");
    }
    for line in ["password authentication failed", "--token --verbose"] {
        assert_eq!(redactor.text(line), line);
    }
}

#[test]
fn of_a_repeated_key_the_last_counts_and_stays_hidden() {
    let yaml = "items:\n- kind: Secret\n  metadata:\n    name: first\n    name: second\n  stringData:\n    a: b\n  stringData:\n    a: markedsecret\nkind: List\n";
    let json = r#"{"kind":"Secret","metadata":{"name":"first","name":"second"},"stringData":{},"stringData":{"a":"markedsecret"}}"#;
    for text in [yaml, json] {
        let engine = open(&[("x", text)]);
        assert_eq!(&*engine.analysis.dump.objects[0].name, "second");
        assert!(
            !leaks(&exported_text(&engine, Format::Yaml, false)) && leaks(&exported_text(&engine, Format::Yaml, true))
        );
    }
}

#[test]
fn a_search_finds_a_field_by_its_name() {
    let engine = open(&[("x", "kind: Pod\nmetadata:\n  name: a\nspec:\n  hostNetwork: true\n")]);
    assert_eq!((search(&engine, "hostnetwork"), search(&engine, "hostPID")), (1, 0));
}

#[test]
fn a_secrets_text_shows_only_what_is_known_to_be_harmless() {
    let head = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: shown\n";
    let indented = "items:\n- kind: Secret\n  metadata:\n    name: shown\n";
    let texts = [
        format!("{head}data:\n  a: YQ==\n---\napiVersion: v1\ndata:\n  b: bWFya2Vkc2VjcmV0"),
        format!("{head}stringData:\n  a: other\nstringData:\n  b: markedsecret\n"),
        format!("{indented}  stringData:\n    a: markedsecret\n    a: other\nkind: List\n"),
        format!("{head}data:\n  # old: bWFya2Vkc2VjcmV0\n  a: YQ== # was markedsecret\n"),
        format!("{head}data:\n#  old: bWFya2Vkc2VjcmV0\n"),
        format!("# the password is markedsecret\n{head}"),
        format!("{head}stringdata:\n  a: markedsecret\n"),
        format!("{head}stringData:\n  a: >\n    folded\n    markedsecret\n"),
        format!("{}# ---\n# kind: Secret\n# stringData:\n#   a: markedsecret\n", head.replace("Secret", "Namespace")),
        r#"{"kind":"Secret","metadata":{"name":"shown"},"stringData":{"a":"x\nmarkedsecret"},"stringData":{}}"#.into(),
    ];
    for text in texts {
        let engine = open(&[("x", &text)]);
        let shown = original_text(&engine, false);
        assert!(!leaks(&shown) && shown.contains("shown"), "{text}\n{shown}");
        assert!(leaks(&original_text(&engine, true)), "{text}");
        assert!(!leaks(&exported_text(&engine, Format::Yaml, false)), "{text}");
    }
}

#[test]
fn a_config_map_beside_a_secret_stays_in_sight() {
    let map = "apiVersion: v1\ndata:\n  a: plain # note\nkind: ConfigMap\nmetadata:\n  name: m\n";
    let text =
        format!("{map}---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  a: markedsecret\n");
    let shown = original_text(&open(&[("x", text)]), false);
    assert!(shown.contains("a: plain # note") && shown.ends_with("name: sstringData:  a: ************"), "{shown}");
}
