//! What people paste: fragments, rows in any dress, lone messages and logs. And what must not pass for any of them.

use crate::harness::*;

fn findings(report: &Json) -> Vec<String> {
    let line = |finding: &Json| {
        let [rule, cause, subject, summary] = ["rule", "cause", "subject", "summary"].map(|key| text(&finding[key]));
        format!("{rule}{}{cause} {subject}: {summary}", if cause.is_empty() { "" } else { "/" })
    };
    items(&report["findings"]).iter().map(line).collect()
}

/// A heading ends with the first finding, as `RULE[/CAUSE] SUBJECT`, and then the words that its summary must hold,
/// each after a bar. It must be an alarm, and say what to run next unless its message says it all.
#[test]
fn each_paste_gets_its_answer_first() {
    let mut wrong = Vec::new();
    for (heading, body) in cases(&fixture("stories.txt")) {
        let mut wanted = heading.split_once("=> ").unwrap().1.split(" | ");
        let report = read(format!("{body}\n"));
        let (found, first) = (findings(&report), &report["findings"][0]);
        let start = format!("{}: ", wanted.next().unwrap());
        let fits = found.first().is_some_and(|line| line.starts_with(&start) && wanted.all(|word| line.contains(word)));
        if !fits || first["state"] != "active" || first["severity"] == "info" || items(&first["evidence"]).is_empty() {
            wrong.push(format!("{heading}\n    gave {found:?} {} {}", first["severity"], notes(&report)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn prose_and_healthy_output_raise_no_alarm() {
    let mut wrong = Vec::new();
    for (heading, body) in cases(&fixture("quiet.txt")) {
        let report = read(format!("{body}\n"));
        let is_alarm = |finding: &Json| finding["state"] == "active" && finding["severity"] != "info";
        let may_recover = heading.ends_with("recovered");
        if items(&report["findings"]).iter().any(|finding| is_alarm(finding) || !may_recover) {
            wrong.push(format!("{heading}: {:?}", findings(&report)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Our source quotes every message that the readers know, and the manual explains them. Each file is pasted without
/// its name.
#[test]
fn our_own_docs_and_source_give_no_finding() {
    let mut texts = sources(&root().join("src"));
    texts.extend(sources(&root().join("scripts")));
    texts.extend(sources(&root().join("style")));
    let pages = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for page in pages
        .filter(|path| path.is_file())
        .chain(["README.md", "CONTRIBUTING.md", "LICENSE"].map(|name| root().join(name)))
    {
        texts.insert(page.display().to_string(), std::fs::read_to_string(page).unwrap());
    }
    // This one is a dump, on which the worker warms up.
    texts.retain(|path, _| !path.ends_with("rehearsal.yaml"));
    assert!(texts.len() > 300);
    let found = texts.iter().map(|(path, text)| (path, findings(&read(text))));
    let wrong: Vec<_> = found.filter(|(_, findings)| !findings.is_empty()).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

const JOURNAL: &str = "May 04 10:00:01 n1 kubelet[7]: E0504 10:00:01.000001 7 pod_workers.go:1298] \"Error syncing pod, \
    skipping\" err=\"failed to \\\"StartContainer\\\" for \\\"app\\\" with ErrImagePull: \\\"failed to pull and unpack image \
    \\\\\\\"example/app:9\\\\\\\": not found\\\"\" pod=\"shop/ghost-1\"\n";

#[test]
fn a_bundles_logs_do_not_become_objects() {
    let has_ghost = |files: &Files| report(&open(files))["findings"].to_string().contains("ghost-1");
    let journal = |path: &str| (path.to_owned(), JOURNAL.as_bytes().to_vec());
    assert!(has_ghost(&vec![journal("case/notes.txt")]));

    let mut folder: Files = (0..30).map(|number| (format!("case/{number}.txt"), b"hello".to_vec())).collect();
    folder.push(journal("case/notes.txt"));
    assert!(!has_ghost(&folder));
    folder.push(journal("Paste 1"));
    assert!(has_ghost(&folder));

    let pod_log = ("gather/namespaces/a/pods/p/c/c/logs/current.log".to_owned(), b"hello\n".to_vec());
    assert!(!has_ghost(&vec![pod_log, journal("gather/notes.txt")]));
    let pods = ("pods.yaml".to_owned(), fixture("forms/pods.yaml").into_bytes());
    assert!(!has_ghost(&vec![pods, journal("kubelet.log")]));
}

const ROWS: &str = "NAME    READY   STATUS             RESTARTS   AGE\n\
    web-1   0/1     CrashLoopBackOff   6          9m\n\
    db-0    1/1     Running            0          9m\n";

#[test]
fn a_later_paste_joins_the_story_and_says_that_it_is_a_guess() {
    let log = "panic: assignment to entry in nil map\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:12 +0x1d\n";
    let found = findings(&report(&open(&[("Paste 1", ROWS), ("Paste 2", log)])));
    assert!(
        matches!(&found[..], [only] if only.starts_with("crash-loop/panic Pod//web-1") && only.contains("likely web-1's")),
        "{found:?}"
    );

    let two_failing = ROWS.replace("1/1     Running            0", "0/1     CrashLoopBackOff   4");
    let report = report(&open(&[("Paste 1", two_failing.as_str()), ("Paste 2", log)]));
    assert_eq!(report["logs"][0]["pod"], Json::Null);
    assert!(findings(&report).iter().any(|finding| finding.starts_with("logged-failure/panic Pod//: A pod")));
}

#[test]
fn a_nameless_finding_gives_the_command_that_would_name_it() {
    for (paste, command) in [
        ("0/3 nodes are available: 3 Insufficient cpu.\n", "kubectl get pod -A"),
        ("conditions:\n- type: Synced\n  status: \"False\"\n", "kubectl get events --field-selector type=Warning -A"),
        (ROWS, "kubectl logs web-1 --all-containers --previous"),
    ] {
        assert_eq!(read(paste)["findings"][0]["next"][0], command);
    }
}

#[test]
fn a_table_that_is_cut_anywhere_keeps_its_names() {
    let names: Vec<String> = (0..5).map(|number| format!("ledger-6c8d7f9b54-b2k4{number}")).collect();
    let rows: String = names.iter().map(|name| format!("{name}   1/1     Running   0          17m\n")).collect();
    let table = format!("NAME                      READY   STATUS    RESTARTS   AGE\n{rows}");
    for length in table.len() / 2..table.len() {
        for ending in ["", "\n", "\n\nThat is all I have.\n"] {
            let report = read(format!("{}{ending}", &table[..length]));
            let found = column(&report["pods"], "ref");
            assert!(found.len() + 1 >= table[..length].matches('\n').count(), "{length}: {found:?}");
            assert!(found.iter().all(|pod| names.contains(&pod.replace("Pod//", ""))), "{length}: {found:?}");
        }
    }
}

#[test]
fn a_secrets_values_beside_a_fragment_stay_hidden() {
    let paste = "status:\n  conditions:\n  - type: Ready\n    status: \"False\"\ndata:\n  message: aHVudGVyMg==\n";
    let engine = open(&[("x", paste)]);
    let value = paste.find("aHVud").unwrap() as u64;
    assert!(engine.analysis.dump.files[0].sensitive.iter().any(|range| range.contains(&value)));
    assert_eq!(findings(&report(&engine)).len(), 1);
    assert!(!report(&engine).to_string().contains("aHVud"));
}

/// The fuzz target `pastes` does the same for longer, and with any bytes.
#[test]
fn a_paste_that_is_cut_or_spliced_points_into_its_text() {
    let stories = fixture("stories.txt");
    let bodies: Vec<&str> = cases(&stories).into_iter().map(|(_, body)| body).collect();
    let mut records = 0;
    for (number, body) in bodies.iter().enumerate() {
        let other = bodies[(number * 7 + 3) % bodies.len()];
        let (head, tail) = body.split_at(body.floor_char_boundary(body.len() * (number % 5 + 1) / 6));
        for paste in [format!("{head}é{other}"), format!("{other}\n...\n{tail}"), body.replace(": ", ":\u{a0}é ")] {
            let engine = open(&[("x", &paste)]);
            for record in &engine.analysis.dump.files[0].records {
                assert!(record.origin.start <= record.origin.end && record.origin.end <= paste.len() as u64, "{paste}");
                records += 1;
            }
        }
    }
    assert!(records > bodies.len());
}
