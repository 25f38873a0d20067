//! Tables with kinds, columns and values that are new to us.

use super::*;

fn cell<'a>(object: &'a Object, title: &str) -> &'a str {
    object.printed("columns").get(title).text()
}

#[test]
fn a_table_of_an_unknown_kind_keeps_its_rows_and_columns() {
    let engine = open_text(
        "\
NAME    SYNC STATUS   #SHARDS   V1.2 API   COUNT   STATE   STATE   AGE
north   Out of sync   3                    many    up      warm    5d
south   Synced        12        yes        2       down    cold    4h
",
    );
    let north = named(&engine, "north");
    let cells = ["SYNC STATUS", "#SHARDS", "V1.2 API", "COUNT", "STATE", "STATE'"].map(|title| cell(north, title));
    assert_eq!(cells, ["Out of sync", "3", "", "many", "up", "warm"]);
    assert_eq!(report(&engine)["counts"], json!({ "Unknown": 2 }));
    let (status, notes) = outcome(&engine);
    assert_eq!(status, "read");
    assert!(notes.contains("does not tell its kind"), "{notes}");
}

#[test]
fn rows_of_two_unknown_tables_stay_apart_though_they_share_a_name() {
    let engine = open_text("NAME   SIZE   AGE\nmain   3      5d\n\nNAME   ZONE   AGE\nmain   east   5d\n");
    assert_eq!(engine.analysis.dump.objects.len(), 2);
}

#[test]
fn a_kind_that_only_looks_like_a_known_one_is_not_taken_for_it() {
    let aligned = "NAME     READY   AGE\nissuer   False   5d\n";
    for table in [aligned, &collapse(aligned)] {
        let engine = open_text(table);
        let issuer = named(&engine, "issuer");
        assert_eq!((&*issuer.kind.name, issuer.status.as_str()), ("Unknown", "Not Ready"));
    }
}

#[test]
fn built_in_kinds_are_told_by_their_columns() {
    let tables = [
        ("APIService", "NAME   SERVICE   AVAILABLE   AGE\nv1.    Local     True        5d"),
        ("PodDisruptionBudget", "NAME MIN AVAILABLE MAX UNAVAILABLE ALLOWED DISRUPTIONS AGE web 1 N/A 0 5d"),
        ("IngressClass", "NAME            CONTROLLER   PARAMETERS   AGE\nedge (default)  a.io/edge    <none>       5d"),
        ("NetworkPolicy", "NAME   POD-SELECTOR     AGE\nwall   tier in (a,b)    5d"),
        ("PriorityClass", "NAME   VALUE   GLOBAL-DEFAULT   AGE\nlow    -10     false            5d"),
        ("ConfigMap", "NAME    DATA   AGE   TEAM\nflags   2      5d    web"),
    ];
    for (kind, table) in tables {
        assert_eq!(read(format!("{table}\n"))["counts"], json!({ kind: 1 }));
    }
}

#[test]
fn the_architecture_after_a_kernel_keeps_the_row_in_every_shape() {
    let header = "NAME   STATUS   ROLES    AGE   VERSION   INTERNAL-IP   EXTERNAL-IP   OS-IMAGE         KERNEL-VERSION    CONTAINER-RUNTIME";
    let row = "arm    Ready    <none>   2d    v1.36.0   192.0.2.4     <none>        Talos (v1.12)    6.12.9 (arm64)    containerd://2.1.0";
    let aligned = format!("{header}\n{row}\n");
    for table in [&aligned, &collapse(&aligned), &format!("{row}\n")] {
        let engine = open_text(table);
        let info = named(&engine, "arm").at("status.nodeInfo");
        let fields = ["osImage", "kernelVersion", "architecture"].map(|field| info.text_at(field));
        assert_eq!(fields, ["Talos (v1.12)", "6.12.9", "arm64"], "{table}");
    }
}

#[test]
fn a_new_column_keeps_its_row_and_its_neighbours() {
    let aligned = "\
NAME    READY   STATUS    PRESSURE     RESTARTS     AGE
web-1   1/1     Running   very high    3 (8s ago)   5m
web-2   0/1     Error                  7            6m
";
    for table in [aligned, &collapse(aligned).replace("very high", "low").replace("Error", "Error none")] {
        let pods = &read(table)["pods"];
        assert_eq!((&pods[0]["restarts"], &pods[1]["restarts"]), (&json!(3), &json!(7)), "{table}");
    }
    assert_eq!(cell(named(&open_text(aligned), "web-1"), "PRESSURE"), "very high");
}

#[test]
fn a_new_value_in_a_known_column_keeps_its_row() {
    let engine =
        open_text("NAME    STATUS    COMPLETIONS   DURATION   AGE\nsweep   Waiting   0/1           5s         5m\n");
    assert_eq!(named(&engine, "sweep").status, "Waiting");
    assert_eq!(outcome(&engine).0, "read");
}

#[test]
fn a_collapsed_table_of_events_that_was_cut_says_so_and_invents_nothing() {
    let whole = "NAMESPACE LAST SEEN TYPE REASON OBJECT MESSAGE a 9m Normal Pulled pod/web Pulled in 5s";
    assert_eq!(read(whole)["files"][0]["status"], "rebuilt");
    for remains in
        ["a 8m Warn", "a 8m Warning", "a 8m Warning Back", "a 8m Warning BackOff po", "a 8m Warning BackOff pod/w"]
    {
        let report = read(format!("{whole} {remains}"));
        assert_eq!(column(&report["events"], "message"), ["Pulled in 5s"], "{remains}");
        assert_eq!(report["files"][0]["status"], "partial", "{remains}");
        assert!(notes(&report).contains("cut short"), "{remains}");
    }
}

#[test]
fn a_wide_stateful_set_with_labels_is_no_job_that_has_not_started() {
    assert_eq!(read("mail   queue   1/1   25h   relay   relay:3   app=queue\n")["counts"], json!({ "StatefulSet": 1 }));
}

#[test]
fn a_file_name_tells_the_kind_only_where_the_columns_leave_it_open() {
    let dated = "NAME   CREATED AT\nmain   2026-01-05T10:00:00Z\n";
    let sized = "NAME   SIZE   AGE\nmain   3      5d\n";
    let files = [
        ("out/clusterroles.txt", dated, "ClusterRole"),
        ("pantries.example.com.txt", sized, "Pantry"),
        ("pods.txt", sized, "Unknown"),
        ("leases.txt", "NAME   DATA   AGE\nmain   1      5d\n", "ConfigMap"),
    ];
    for (path, table, kind) in files {
        assert_eq!(report(&open(&[(path, table)]))["counts"], json!({ kind: 1 }), "{path}");
    }
}
