//! The widths of columns, and where names give way.

use dumpscope::api::names::NameParts;
use dumpscope::api::view::{Column, List, Need};
use dumpscope::api::widths::{Wish, fit};
use proptest::prelude::*;

use super::cluster::*;
use crate::harness::*;

fn shown(columns: &[Column], widths: &[u16]) -> String {
    let shown = columns.iter().zip(widths).filter(|(_, width)| **width > 0);
    shown.map(|(column, _)| column.title.as_str()).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_column_is_as_wide_as_the_longest_name_of_the_whole_list() {
    let long = format!("m{}", "x".repeat(60));
    let mut pods: Vec<Json> = (0..1500).map(|number| pod(&format!("{}{number}", ["a", "z"][number % 2]))).collect();
    pods.push(pod(&long));
    let engine = cluster(&pods);
    let columns = |filter, offset| engine.lists.table(&engine.analysis, &query(List::Pods, filter), offset, 20).columns;
    let at_top = columns("", 0);
    assert!((440..470).contains(&at_top[0].width) && at_top[1].width < 110, "{at_top:?}");
    assert_eq!((columns("", 1400), columns("z1", 0)), (at_top.clone(), at_top));
}

#[test]
fn columns_give_way_by_their_need_unless_the_user_asks_for_them() {
    let columns = rows(&open(&demo()), List::Pods, "").columns;
    let titles = |room, sort, wishes: &[(String, Wish)]| shown(&columns, &fit(&columns, room, sort, wishes));
    assert_eq!(titles(1700, "", &[]), "Name, Namespace, Ready, Status, Restarts, Last reason, Age, Finding, Node, IP");
    assert_eq!(titles(600, "", &[]), "Name, Ready, Status, Restarts, Age");
    assert!(titles(600, "-IP", &[]).ends_with("IP"));
    let wishes = [("Status".into(), Wish::Hidden), ("Node".into(), Wish::Pixels(123))];
    assert!(!titles(1700, "", &wishes).contains("Status") && fit(&columns, 600, "", &wishes).contains(&123));
    let whole = fit(&columns, 1700, "", &[]);
    assert!(columns.iter().zip(whole).all(|(column, width)| width >= column.width));
}

#[test]
fn a_column_with_nothing_in_it_takes_no_room() {
    let columns = rows(&cluster(&[pod("saw")]), List::Pods, "").columns;
    assert_eq!(shown(&columns, &fit(&columns, 1700, "", &[])), "Name, Namespace, Ready, Status, Restarts, Age, Node");
}

proptest! {
    #[test]
    fn columns_never_take_more_than_the_room(
        sizes in prop::collection::vec((20..400u16, 0..900u16, 0..5usize), 1..30),
        room in 0..4000u16,
        chosen in 40..3000u16,
    ) {
        let needs = [Need::Essential, Need::Asked, Need::High, Need::Low, Need::Empty];
        let column = |(title, (least, more, need)): (usize, (u16, u16, usize))| {
            Column { title: title.to_string(), least, width: least + more, need: needs[need], ..Column::default() }
        };
        let columns: Vec<Column> = sizes.into_iter().enumerate().map(column).collect();
        let widths = fit(&columns, room, "2", &[("1".into(), Wish::Pixels(chosen))]);
        prop_assert!(widths.iter().sum::<u16>() <= room);
    }

    #[test]
    fn the_parts_of_a_name_make_up_the_name(name in "[a-c0-9./:é-]{0,60}", shared in 0..20usize) {
        let parts = NameParts::of(&name, &name[..name.floor_char_boundary(shared)]);
        prop_assert_eq!([parts.lead, parts.body, parts.tail, parts.domain].concat(), name.as_str());
    }
}

#[test]
fn a_name_keeps_what_tells_it_from_others() {
    let parts = |name, shared| {
        let NameParts { lead, body, tail, domain } = NameParts::of(name, shared);
        [lead, body, tail, domain].join("|")
    };
    assert_eq!(parts("openshift-authentication", ""), "openshift-|authentication||");
    assert_eq!(parts("pdf-renderer-7767b46c-dh9fm", ""), "|pdf-renderer-7767b46c-|dh9fm|");
    assert_eq!(parts("etcd-ip-10-0-135-148.ec2.internal", ""), "|etcd-ip-10-0-|135-148|.ec2.internal");
    assert_eq!(parts("gather/etcd_info/endpoint_status.json", ""), "gather/etcd_info|/endpoint_|status.json|");
    assert_eq!(parts("site-7f3k-master-0", "site-7f3k-"), "site-7f3k-|master-0||");

    assert_eq!(parts("gather/nodes/n1/kubelet.log", "gather/namespaces/"), "gather/|nodes/n1|/kubelet.log|");

    let names = ["site-7f3k-master-0", "site-7f3k-master-1", "site-7f3k-worker-a", "site-7f3k-worker-b", "bastion"];
    assert_eq!(rows(&cluster(&names.map(pod)), List::Pods, "").columns[0].shared_start, "site-7f3k-");
}

#[test]
fn an_image_is_shown_by_its_last_name_and_kept_whole() {
    let image = "registry.example/mill/saw@sha256:0123456789abcdef";
    let mut workload = object("apps/v1", "Deployment", "saw");
    workload["spec"] = json!({ "template": { "spec": { "containers": [{ "name": "saw", "image": image }] } } });
    let table = rows(&cluster(&[workload]), List::Workloads, "registry.example");
    assert_eq!(cells(&table, "Images"), [image]);
    assert_eq!(super::pods::figure(&table, 0, "Images").unwrap().pieces[0].text, "saw@0123456");
}
