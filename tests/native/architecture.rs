//! The invariants of `docs/architecture.md` that a test can hold.

use std::collections::BTreeSet;

use regex::Regex;

use crate::harness::{root, sources};

/// The core, which runs anywhere, and then its hosts.
const LAYERS: [&str; 18] = [
    "model", "kinds", "source", "logs", "read", "bundle", "link", "cluster", "privacy", "diagnose", "api", "query",
    "report", "screens", "engine", "worker", "cli", "ui",
];
const HOSTS: usize = 3;

fn imports(layer: &str) -> BTreeSet<String> {
    let import = Regex::new(r"crate::(\{|\w+)([^;]*)").unwrap();
    let word = Regex::new(r"(?:^|, *)(\w+)").unwrap();
    let files = sources(&root().join("src").join(layer));
    let named = |found: regex::Captures| {
        if &found[1] == "{" {
            word.captures_iter(&found[2]).map(|it| it[1].to_owned()).collect()
        } else {
            vec![found[1].to_owned()]
        }
    };
    files.values().flat_map(|text| import.captures_iter(text)).flat_map(named).collect()
}

#[test]
fn imports_run_one_way() {
    let folders: BTreeSet<_> = std::fs::read_dir(root().join("src"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    assert_eq!(folders, LAYERS.iter().chain(&["bin", "lib.rs"]).map(|name| name.to_string()).collect());
    for (index, layer) in LAYERS.iter().enumerate() {
        imports(layer)
            .iter()
            .for_each(|import| assert!(LAYERS[..=index].contains(&import.as_str()), "{layer} imports {import}"));
    }
    assert!(imports("engine").contains("link"));
}

#[test]
fn layers_do_not_know_what_they_must_not() {
    assert_eq!(imports("ui"), ["api", "model", "ui"].map(String::from).into());
    // Once a file has been read, only its records matter, and not its syntax.
    let reader = Regex::new(r"\bread::(\w+|\{)").unwrap();
    for layer in ["link", "cluster", "privacy", "diagnose", "api", "query", "report", "screens"] {
        for (path, text) in sources(&root().join("src").join(layer)) {
            for import in reader.captures_iter(&text) {
                assert!(["file", "record"].contains(&&import[1]), "{path} uses {}", &import[0]);
            }
        }
    }
    for (path, text) in LAYERS[..LAYERS.len() - HOSTS].iter().flat_map(|layer| sources(&root().join("src").join(layer)))
    {
        ["web_sys", "js_sys", "leptos", "SystemTime", "Instant::"]
            .iter()
            .for_each(|word| assert!(!text.contains(word), "{path} uses {word}"));
        let may_parse_yaml = path.ends_with("yaml/general.rs") || path.ends_with("logs/ansible.rs");
        assert!(!text.contains("serde_yaml::") || may_parse_yaml, "{path} uses serde_yaml");
    }
    assert!(sources(&root().join("src/ui")).values().all(|text| !text.contains("inner_html")));
}

/// A pattern is compiled on first use, so a wrong one on a rare path would otherwise panic in a user's hands.
#[test]
fn every_literal_pattern_compiles() {
    let literal = r##"r#"(?s:(.*?))"#|r"([^"]*)"|"([^"]*)"|[A-Z_]+"##;
    let (call, part) =
        (Regex::new(&format!(r"pattern!\(((?:\s*(?:{literal}),?)+)\s*\)")).unwrap(), Regex::new(literal).unwrap());
    let mut count = 0;
    for (path, text) in sources(&root().join("src")) {
        assert_eq!(call.find_iter(&text).count(), text.matches("pattern!(").count(), "{path}");
        for call in call.captures_iter(&text) {
            let source: String = part
                .captures_iter(&call[1])
                .filter_map(|part| Some(part.iter().skip(1).flatten().next()?.as_str()))
                .collect();
            assert!(Regex::new(&source).is_ok(), "{path}: {source}");
            count += 1;
        }
    }
    assert!(count > 50);
}
