//! What the messages of events name, however many there are.

use dumpscope::kinds;
use dumpscope::link::Relation;

use super::objects::*;
use crate::harness::*;

#[test]
fn a_missing_secret_lies_in_the_namespace_that_the_message_gives() {
    let wordings = [
        ("kubernetes.io/csi: failed to find the secret login in the namespace vault with error:", "vault"),
        ("error getting secret login in namespace vault:", "vault"),
        ("fetching NodePublishSecretRef vault/login failed:", "vault"),
        ("Couldn't get secret vault/login err:", "vault"),
        ("error getting secret other in namespace vault, then", "mill"),
        ("MountVolume.SetUp failed for volume \"kubernetes.io/secret/login\" :", "mill"),
    ];
    for (wording, namespace) in wordings {
        let failure = event("db-0", "u", "11:00:00", &format!("FailedMount {wording} secrets \"login\" not found"));
        let engine = open(&[("x", failure.to_string())]);
        let dump = &engine.analysis.dump;
        let used = dump[dump.events[0].about].linked(Relation::Uses).map(|id| dump.reference(&dump[id]));
        assert_eq!(used.collect::<Vec<_>>(), [format!("Secret/{namespace}/login")], "{wording}");
    }
}

#[test]
fn an_image_is_never_empty() {
    let image = |cause: &str| {
        let failure = event("db-0", "u", "11:00:00", &format!("Failed Failed to inspect image \"\": {cause}"));
        open(&[("x", failure.to_string())]).analysis.dump.events[0].image().map(str::to_owned)
    };
    assert_eq!(
        image("short name mode is enforcing, but image name saw:3 returns ambiguous list").as_deref(),
        Some("saw:3")
    );
    assert_eq!(image("no such store"), None);
}

#[test]
fn an_unnamed_object_reads_well_within_a_sentence() {
    let engine =
        open(&[("x", "Events:\n  Type    Reason  Age  From     Message\n  Normal  Pulled  5m   kubelet  done\n")]);
    let pod = &engine.analysis.dump.objects[0];
    assert_eq!([pod.title(), pod.mention()], ["A pod", "a pod"]);
}

#[test]
fn the_first_of_many_events_still_names_a_container() {
    let pulled = |second: u32| event("db-0", "u", &format!("11:{:02}:{:02}", second / 60, second % 60), "Pulled done");
    let events =
        [event("db-0", "u", "10:00:00", "Created Created container first")].into_iter().chain((0..600).map(pulled));
    let engine = open(&[("x", list(events))]);
    assert_eq!(engine.analysis.dump.objects[0].at("spec.containers").first().text_at("name"), "first");
}

#[test]
fn an_object_named_twice_far_apart_is_linked_once() {
    let mut pod = pod("db-0", "u", "11:00:00");
    let volume =
        |number: u32| json!({ "name": format!("v{number}"), "configMap": { "name": format!("c{}", number % 100) } });
    pod["spec"]["volumes"] = (0..200).map(volume).collect();
    assert_eq!(open(&[("x", pod.to_string())]).analysis.dump.objects[0].linked(Relation::Uses).count(), 100);
}

#[test]
fn a_row_pairs_with_the_nearest_of_many_like_events() {
    let pulled =
        |minute: u32| event("db-0", "u", &format!("{:02}:{:02}:00", 8 + minute / 60, minute % 60), "Pulled done");
    let mut files = gather("all", "12:00:00", node("oak", "n"), vec![], (0..200).map(pulled).collect());
    let table = "LAST SEEN   TYPE     REASON   OBJECT     MESSAGE\n3h55m       Normal   Pulled   pod/db-0   done\n";
    files.push(("all/image/namespaces/mill/events.log".into(), table.into()));
    let report = report(&open(&files));
    let paired = items(&report["events"]).iter().find(|event| event["age"] == "3h55m").unwrap();
    assert_eq!(items(&report["events"]).len(), 200);
    assert!([at("08:04:00"), at("08:05:00")].contains(&text(&paired["last"]).to_owned()), "{paired}");
}

#[test]
fn a_loop_of_owners_ends_and_an_endless_chain_says_so() {
    let chain = |length: u32, last_owner: u32| {
        let link = |number: u32| {
            let mut pod = pod(&format!("p{number}"), "", "11:00:00");
            let owner = if number + 1 == length { last_owner } else { number + 1 };
            pod["metadata"]["ownerReferences"] = json!([{ "kind": "Pod", "name": format!("p{owner}") }]);
            pod
        };
        open(&[("x", list((0..length).map(link)))])
    };
    let looped = report(&chain(3, 1));
    assert_eq!((&looped["pods"][0]["owners"], notes(&looped)), (&json!(["Pod/mill/p1", "Pod/mill/p2"]), "[]".into()));
    let mut long = chain(40, 40);
    long.analyse();
    let dump = &long.analysis.dump;
    assert_eq!(dump.owners(dump.find_named(kinds::POD, "mill", "p0").unwrap()).count(), 32);
    assert_eq!(notes(&report(&long)).matches("more than 32 owners").count(), 1);
}
