//! What makes the command line pleasant: colour, completions, examples, and a report's first screen.

use std::process::Command;

use crate::harness::*;

fn report_with(variables: &[(&str, &str)], format: &str) -> String {
    printed_with(variables, &["report", "--format", format, "tests/fixtures/forms/pods.yaml"])
}

fn printed_with(variables: &[(&str, &str)], arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dumpscope"));
    command.args(arguments).current_dir(root());
    let output = command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.to_vec()).output().unwrap();
    assert!(output.stderr.is_empty());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn colour_is_only_for_text_that_wants_it_and_changes_no_word() {
    let (piped, forced) = (report_with(&[], "text"), report_with(&[("CLICOLOR_FORCE", "1")], "text"));
    assert!(forced.contains("\x1b[31mCritical") && !piped.contains('\x1b'));
    assert_eq!(anstream::adapter::strip_str(&forced).to_string(), piped);
    assert_eq!(report_with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")], "text"), piped);
    assert!(!report_with(&[("CLICOLOR_FORCE", "1")], "markdown").contains('\x1b'));
    let logs = printed_with(&[("CLICOLOR_FORCE", "1")], &["logs", "--level", "warning", "public/demo.tar.gz"]);
    assert!(logs.contains("\x1b[31merror") && logs.contains("\x1b[33mwarning"), "{logs}");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let (status, script, _) = run(&format!("completions {shell}"), b"");
        assert!(status == 0 && script.contains("serve") && script.contains("fail-on"), "{shell}");
    }
}

#[test]
fn each_help_ends_in_examples_of_flags_that_it_lists() {
    for command in ["report", "export", "diff", "logs", "serve", "completions"] {
        let (_, help, _) = run(&format!("{command} --help"), b"");
        let (usage, examples) = help.split_once("\nExamples:\n").unwrap();
        for example in examples.lines() {
            let (_, arguments) = example.split_once(&format!("dumpscope {command} ")).unwrap();
            let own = arguments.split(' ').take_while(|word| !matches!(*word, "--" | "|"));
            assert!(own.filter(|word| word.starts_with("--")).all(|flag| usage.contains(flag)), "{example}");
        }
    }
}

#[test]
fn a_report_of_many_findings_sums_them_up_on_its_first_screen() {
    let (_, report, _) = run("report tests/fixtures/released/demo.tar.gz", b"");
    let (top, details) = report.split_once("\nActive (").unwrap();
    let active: usize = details.split(')').next().unwrap().parse().unwrap();
    let listed = top.lines().filter(|line| line.starts_with("  Critical: ") || line.starts_with("  Warning: ")).count();
    assert!(top.lines().count() <= 24 && listed == 10, "{top}");
    assert!(top.contains(&format!("More below: {} under Active", active - listed)), "{top}");
}
