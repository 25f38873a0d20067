//! Seeded property tests: the same cases on every run.

use dumpscope::read::{parse_narrow_yaml, parse_yaml};
use dumpscope::source::encoding;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::harness::*;

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn value() -> impl Strategy<Value = Json> {
    let tricky = r#"(0x1f|1e3|007|-|~|null|yes|true|2026-01-01|1\.5|[ -~]{0,8}|[a-c :#'"\\\n\t-]{0,12}|\PC{0,4})"#;
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        any::<i32>().prop_map(Json::from),
        tricky.prop_map(Json::from),
        tricky.prop_map(Json::from)
    ];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Json::from),
            prop::collection::btree_map(tricky, inner, 0..4).prop_map(|map| map.into_iter().collect())
        ]
    })
}

/// Gives whether the fast parser took the text.
pub fn assert_parsers_agree(text: &str) -> bool {
    let Some(tree) = parse_narrow_yaml(text) else { return false };
    match parse_yaml(text) {
        Ok(general) => assert_eq!(tree.root().to_json(), general, "{text:?}"),
        Err(fault) => panic!("only the fast parser takes {text:?}: {fault:?}"),
    }
    true
}

#[test]
fn the_fast_parser_takes_what_kubectl_prints() {
    for (path, bytes) in demo().iter().filter(|(path, _)| path.ends_with(".yaml")) {
        assert!(assert_parsers_agree(std::str::from_utf8(bytes).unwrap()), "{path}");
    }
}

#[test]
fn the_parsers_agree_where_fuzzing_once_parted_them() {
    for text in [
        "a: 'b\rc'",
        "a: \"b \u{85} c\"",
        "'a\u{2028} b': c",
        "a: -444444444444444.444",
        "- 44444444444444444444444444444444444444444444444444444",
    ] {
        assert_parsers_agree(text);
    }
}

const FORMS: [&str; 7] = [
    "pods.yaml",
    "pods.json",
    "configmaps.kyaml",
    "describe-pods.txt",
    "pods-table.txt",
    "events-table.txt",
    "describe-kinds.txt",
];

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn the_fast_parser_agrees_with_serde_yaml(value in value()) {
        assert_parsers_agree(&serde_yaml::to_string(&json!({ "top": value })).unwrap());
    }

    #[test]
    fn the_fast_parser_agrees_on_any_lines(text in r#"(( {0,4})(- )?([a-c]: ?|"a": )?([a-c1]{0,2}|\||\|-|'a|b'|"a\\|\[\]|a #b|a: b|- a)\r?\n){1,7}"#) {
        assert_parsers_agree(&text);
    }

    /// Fields of the schema take a shorter way through both parsers.
    #[test]
    fn the_fast_parser_agrees_on_fields(text in r#"(( {2})?(- )?(name|spec|terminationMessagePath):( (True|true|null|01|12|é|"a"|"a\\""|"a: #b"|/a#b|a #b|a:b|a:|[a ]{0,60}))?\r?\n){1,5}"#) {
        assert_parsers_agree(&text);
    }

    #[test]
    fn the_json_parser_agrees_with_serde_json(
        fields in prop::collection::btree_map("name|spec|terminationMessagePath|terminatXonMessagePath|[a-z]{0,3}", value(), 0..6),
        long in "[ -~]{0,70}",
    ) {
        let object = json!({ "image": long, "spec": fields, "type": "" });
        for text in [format!("{object}"), format!("{object:#}"), format!("{object:#}").replace('\n', "\r\n")] {
            prop_assert_eq!(&dumpscope::read::reread(text.as_bytes()).unwrap().root().to_json(), &object);
        }
    }
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn exported_yaml_reads_back_the_same(value in value()) {
        let object = json!({ "apiVersion": "example.com/v1", "kind": "Widget", "metadata": { "name": "w" }, "spec": value });
        let yaml = exported_text(&open(&[("x", object.to_string())]), dumpscope::api::view::Format::Yaml, true);
        prop_assert_eq!(&parse_yaml(&yaml).unwrap()["items"][0], &object);
    }

    #[test]
    fn a_cut_file_keeps_its_complete_objects_and_says_that_it_was_cut(form in 0..FORMS.len(), collapsed in any::<bool>(), share in 0.0..1.0) {
        let collapsed = collapsed && form < 2;
        let whole = fixture(&format!("forms/{}", FORMS[form]));
        let whole = if collapsed { collapse(&whole) } else { whole };
        let cut = (whole.len() as f64 * share) as usize;
        let (all, part) = (open(&[("x", &whole)]), open(&[("x", &whole.as_bytes()[..cut])]));
        let (records, kept) = (&all.analysis.dump.files[0].records, &part.analysis.dump.files[0].records);
        // A line of a table or a last line of YAML is complete only once the line break, or the next item, shows it.
        for (index, record) in records.iter().enumerate().filter(|(_, record)| record.origin.end + 20 < cut as u64) {
            prop_assert_eq!(kept.get(index).map(|kept| kept.root().to_json()), Some(record.root().to_json()), "{} cut at {}", FORMS[form], cut);
        }
        let name = |record: &dumpscope::read::record::Record| record.root().text_at("metadata.name").to_owned();
        prop_assert!(kept.iter().all(|kept| records.iter().any(|record| name(record) == name(kept))), "a false object in {} cut at {}", FORMS[form], cut);
        if form < 3 && (100..whole.rfind("List").unwrap()).contains(&cut) {
            prop_assert!(notes(&report(&part)).contains("cut short"), "{} cut at {}: {}", FORMS[form], cut, notes(&report(&part)));
        }
    }

    #[test]
    fn utf_16_is_decoded_however_it_arrives(text in r"[^\x{feff}]{0,200}", big_endian: bool, split in 0..400_usize) {
        let unit = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
        let (start, rest) = bytes.split_at(split.min(bytes.len()));
        let decoded = std::io::read_to_string(encoding::decode(&mut std::io::Read::chain(start, rest)).reader).unwrap();
        prop_assert_eq!(decoded, text);
    }

    #[test]
    fn a_cut_archive_keeps_what_came_before_and_says_so(kind in 0..3_usize, share in 0.2..0.95_f64) {
        let files: Files = (0..6).map(|index| (format!("{index}.yaml"), fixture("forms/pods.yaml").replace("namespace: ", &format!("namespace: n{index}-")).into())).collect();
        let archive = [tar(&files), gzip(&tar(&files)), zip(&files)][kind].clone();
        let report = read(&archive[..(archive.len() as f64 * share) as usize]);
        prop_assert!(notes(&report).contains("truncated"), "{}", notes(&report));
        prop_assert!(report["counts"]["Pod"].as_f64().unwrap_or(0.0) >= ((share * 6.0).floor() - 2.0) * 3.0);
    }
}

#[test]
fn a_cut_inside_a_row_or_a_description_is_noticed() {
    let (table, described) = (fixture("forms/pods-table.txt"), fixture("forms/describe-pods.txt"));
    assert!(notes(&read(&table[..table.len() - 60])).contains("cut short"));
    assert!(notes(&read(&described[..described.rfind("Volumes:").unwrap()])).contains("cut short"));
}
