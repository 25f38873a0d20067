//! Which records are one pattern.

use dumpscope::logs::pattern::{self, Masker};
use itertools::Itertools;

use super::records;

fn pattern_of(text: &str) -> String {
    Masker::default().pattern(&records(text)[0]).into()
}

#[test]
fn ids_numbers_names_and_addresses_are_masked() {
    let values = [
        "7",
        "-0.25",
        "13µs",
        "0x1f",
        "deadbeef",
        "xkqzv",
        "3f2a9c1e-0b7d-4c55-9e21-aa04c1d7e6f3",
        "192.0.2.7:80",
        "[2001:db8::1]:443",
        "[::1]:80",
        "db.example.com",
        "https://example.com/a?b=c&d",
        "/var/lib/kiln",
        "potter@example.com",
        "kiln/oven-0",
        "\"oven\"",
        "\"\"",
        "[]",
        "[1, 2, 3]",
        "{Name:oven Spec:{Hot:true}}",
        "Tue, 04 Mar 2025 05:06:07",
    ];
    for value in values {
        assert_eq!(pattern_of(&format!("cannot reach {value} in time")), "cannot reach <*> in time", "{value}");
    }
}

#[test]
fn what_tells_faults_apart_is_kept() {
    for (line, pattern) in [
        ("dial tcp 192.0.2.7:80: i/o timeout", "dial tcp <*>: i/o timeout"),
        ("java.io.IOException: can't write, won't retry", "java.io.IOException: can't write, won't retry"),
        ("sync user=ada reason=Evicted", "sync user=<*> reason=Evicted"),
        ("failed: [no disk on node-1, no disk on node-2, no disk on node-3]", "failed: [no disk on <*>]"),
        (
            r#"{"level":"error","msg":"sync failed","id":"a","error":"EOF after 3 bytes"}"#,
            "sync failed: EOF after <*> bytes",
        ),
        (r#"E0304 05:06:07.000000 1 a.go:1] "Sync failed" err="no route" pod="a/b""#, "Sync failed: no route"),
        ("Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'a'", "KeyError: <*>"),
        ("订单12失败", "订单<*>失败"),
    ] {
        assert_eq!(pattern_of(line), pattern);
    }
}

#[test]
fn a_plain_word_is_masked_where_its_siblings_show_it_to_be_a_name_in_any_order() {
    let patterns = ["ada", "grace", "edsger", "barbara"].map(|user| format!("user {user} has no quota"));
    for order in patterns.iter().permutations(patterns.len()) {
        assert_eq!(pattern::widen(order.into_iter().map(String::as_str)), ["user <*> has no quota"; 4]);
    }
}

#[test]
fn outcomes_and_short_messages_are_not_joined() {
    let outcomes = ["started", "stopped", "failed", "timeout", "<*>"].map(|word| format!("the nightly backup {word}"));
    let short = ["secret", "node", "pod", "role"].map(|kind| format!("{kind} <*> not found"));
    let few = ["read", "write"].map(|verb| format!("cannot {verb} the recipe"));
    let all = [&outcomes[..], &short, &few].concat();
    assert_eq!(pattern::widen(all.iter().map(String::as_str)), all);
}
