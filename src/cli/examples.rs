//! The examples at the end of each `--help`.

macro_rules! examples {
    ($($line:literal),+ $(,)?) => {
        concat!("Examples:", $("\n  ", $line),+)
    };
}

pub const ALL: &str = examples![
    "dumpscope report must-gather.tar.gz",
    "dumpscope logs --level error --since 10m must-gather.tar.gz",
    "dumpscope serve must-gather.tar.gz -- kubectl get pods -A",
    "dumpscope diff monday/ tuesday/",
];

pub const REPORT: &str = examples![
    "dumpscope report must-gather.tar.gz",
    "kubectl describe pods | dumpscope report -",
    "dumpscope report --format markdown --redact dump/ > ticket.md",
    "dumpscope report --fail-on critical dump/    # in CI",
];

pub const EXPORT: &str = examples![
    "dumpscope export paste.txt > objects.yaml",
    "dumpscope export --format json dump/ | jq '.items | length'"
];

pub const DIFF: &str = examples![
    "dumpscope diff monday/ tuesday/",
    "dumpscope diff --format json before.tar.gz after.tar.gz | jq .findings.new"
];

pub const LOGS: &str = examples![
    "dumpscope logs --level error --since 10m dump/",
    "dumpscope logs -n shop --pod cart-0 --previous dump/",
    "dumpscope logs --patterns --level warning dump/",
];

pub const SERVE: &str = examples![
    "dumpscope serve dump.tar.gz -- kubectl get pods -A",
    "dumpscope serve dump.tar.gz -- k9s",
    "dumpscope serve dump.tar.gz -- bash    # load once, and ask many times",
    "dumpscope serve dump.tar.gz            # prints how to connect",
];

pub const CLEAN: &str = examples![
    "dumpscope clean --output clean.tar.gz must-gather.tar.gz",
    "dumpscope clean --output clean.tar.gz --word acme --map private.json dump/",
];

pub const COMPLETIONS: &str = examples![
    "source <(dumpscope completions bash)    # in ~/.bashrc, and likewise for zsh",
    "dumpscope completions fish > ~/.config/fish/completions/dumpscope.fish",
];
