//! What kubectl prints from a dump, against what it printed from the cluster's own API server.

use regex::Regex;

use super::*;
use crate::corpus::corpus;

/// The files of a dump are seconds apart, so ages differ, and with them the widths of their columns.
fn without_ages(text: &str) -> Vec<String> {
    let age = Regex::new(r"\b(\d+[smhdy]){1,2}\b|<invalid>").unwrap();
    squeezed_lines(&age.replace_all(text, "AGE"))
}

fn assert_as_recorded(server: &Server, arguments: &[&str], recorded: &Json, out: &str) {
    let now = server.run(arguments);
    assert_eq!(
        (json!(now.status), &*now.errors),
        (recorded["exit"].clone(), text(&recorded["stderr"])),
        "{arguments:?}"
    );
    match arguments {
        // kubectl takes the pods of a selector in no order.
        ["logs", ..] if arguments.contains(&"-l") => {
            let sorted = |text: &str| itertools::sorted(text.lines().map(String::from)).collect::<Vec<_>>();
            assert_eq!(sorted(&now.out), sorted(out));
        }
        ["logs", ..] | [.., "-o", "yaml" | "json"] => assert_eq!(now.out.trim_end(), out.trim_end(), "{arguments:?}"),
        _ => assert_eq!(without_ages(&now.out), without_ages(out), "{arguments:?}"),
    }
}

fn texts(list: &Json) -> Vec<&str> {
    items(list).iter().map(text).collect()
}

fn read_corpus(path: &str) -> String {
    std::fs::read_to_string(corpus(path)).unwrap()
}

fn serve_corpus(paths: &[&str]) -> Server {
    let paths: Vec<PathBuf> = paths.iter().map(|path| corpus(path)).collect();
    Server::start(&paths.iter().map(|path| path.to_str().unwrap()).collect::<Vec<_>>())
}

#[test]
fn the_demo_answers_as_its_cluster_did() {
    let server = Server::start(&[DEMO, "tests/fixtures/serve"]);
    let answers: Json = fixture("serve-answers.json").parse().unwrap();
    assert!(items(&answers).len() > 20);
    for answer in items(&answers) {
        assert_as_recorded(&server, &texts(&answer["args"]), answer, &texts(&answer["stdout"]).join("\n"));
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn every_recorded_query_answers_as_it_did() {
    let server = serve_corpus(&["lab/depot/yaml", "lab/depot/logs"]);
    let queries: Json = read_corpus("lab/depot/queries.json").parse().unwrap();
    let compared: Vec<&Json> =
        items(&queries).iter().filter(|query| query["args"] != json!(["api-resources"])).collect();
    assert_eq!(compared.len(), 50);
    for query in compared {
        let out = read_corpus(&format!("lab/depot/{}", text(&query["file"])));
        assert_as_recorded(&server, &texts(&query["args"]), query, &out);
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn every_table_and_description_is_the_servers_own() {
    // The dumps hold no leases, which a node's description shows, and the sizes of a Secret's values are hidden.
    let wanted = [
        ("lab/depot", r"^(table|describe)/", r"describe/(nodes|secrets|serviceaccounts)", 79),
        ("lab/shop", r"^table/\w+(\.wide|\.labels)?\.txt", "^$", 60),
    ];
    for (cluster, taken, left_out, count) in wanted {
        let server = serve_corpus(&[&format!("{cluster}/yaml")]);
        let commands: Json = read_corpus(&format!("{cluster}/commands.json")).parse().unwrap();
        let [taken, left_out] = [taken, left_out].map(|source| Regex::new(source).unwrap());
        let compared: Vec<_> = commands
            .as_object()
            .unwrap()
            .iter()
            .filter(|(file, _)| taken.is_match(file) && !left_out.is_match(file))
            .collect();
        assert_eq!(compared.len(), count, "{cluster}");
        for (file, recorded) in compared {
            let arguments: Vec<&str> =
                text(&recorded["command"]).split(' ').skip(1).map(|word| word.trim_matches('\'')).collect();
            let now = server.run(&arguments);
            assert_eq!(without_ages(&now.out), without_ages(&read_corpus(&format!("{cluster}/{file}"))), "{file}");
        }
    }
}

#[test]
#[ignore = "needs DUMPSCOPE_CORPUS"]
fn described_objects_give_the_servers_cells_or_say_that_they_do_not_know() {
    let server = serve_corpus(&["lab/depot/describe"]);
    for kind in ["pods", "deployments", "replicasets", "statefulsets", "daemonsets", "services", "jobs", "nodes", "pdb"]
    {
        let now = without_ages(&server.ask(&format!("get {kind} -A")));
        let then = without_ages(&read_corpus(&format!("lab/depot/table/{kind}.txt")));
        let cells = |lines: &[String]| lines.join(" ").split(' ').map(String::from).collect::<Vec<_>>();
        let (now, then) = (cells(&now), cells(&then));
        assert_eq!(now.len(), then.len(), "{kind}");
        let (unknown, told): (Vec<_>, Vec<_>) = now.iter().zip(&then).partition(|(now, _)| now.contains("<unknown>"));
        assert!(told.iter().all(|(now, then)| now == then) && told.len() > 3 * unknown.len(), "{kind}: {now:?}");
    }
}
