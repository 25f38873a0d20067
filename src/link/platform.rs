//! The objects that only the platform's own reports tell of: a node that operators have lost, and etcd.

use super::{Dump, Link, Linker, Object, Relation};
use crate::kinds::{self, Kind, health};
use crate::model::pattern::pattern;
use crate::model::time::{self, Time};
use crate::model::tree::Value;
use crate::read::file::Topic;

const ETCD: &str = "etcd";
/// The kind of the inferred object that stands for etcd where no operator does.
const ETCD_KIND: &str = "EtcdCluster";

/// An operator's word that a control plane node is not ready.
pub struct LostNode<'a> {
    pub name: &'a str,
    pub since: Option<Time>,
    /// The reason and the message of the node's Ready condition.
    pub reason: &'a str,
    pub message: &'a str,
    /// The operator's condition that says so.
    pub condition: Value<'a>,
}

/// By the words of library-go's node controller, which every operator of static pods runs.
pub fn lost_nodes(operator: &Object) -> Vec<LostNode<'_>> {
    let wording = pattern!(
        r#"node "([\w.-]+)" not ready"#,
        r"(?: since (\S+) (\S+) \+0000 UTC)?",
        r#"(?: because (\w+) \(([^"\n]*)\))?"#,
    );
    let mut lost = Vec::new();
    for condition in health::failing_conditions(&operator.kind, operator.root()) {
        for found in wording.captures_iter(condition.text_at("message")) {
            let [name, day, hour, reason, message] =
                std::array::from_fn(|group| found.get(group + 1).map_or("", |group| group.as_str()));
            lost.push(LostNode { name, since: time::parse(&format!("{day}T{hour}Z")), reason, message, condition });
        }
    }
    lost
}

impl Dump {
    /// The object that stands for etcd as a whole.
    pub fn etcd(&self) -> Option<&Object> {
        let operator = self.find_named(kinds::CLUSTER_OPERATOR, "", ETCD).filter(|operator| !operator.former);
        operator.or_else(|| self.find_latest(&Kind::named(ETCD_KIND), "", ETCD))
    }
}

pub fn link(linker: &mut Linker) {
    let mut blamed = Vec::new();
    for operator in linker.stated(kinds::CLUSTER_OPERATOR) {
        blamed.extend(lost_nodes(operator).iter().map(|lost| (operator.id, lost.name.to_owned())));
    }
    for (operator, name) in blamed {
        let file = linker[operator].file;
        let node = linker.resolve(&Kind::of(kinds::NODE), "", &name, "", file);
        linker.connect(operator, Link::inferred(Relation::Blames, node));
    }

    let tells_of_etcd = |file: &usize| {
        let answer = linker.files[*file].answer.as_ref();
        !linker.is_history(*file) && answer.is_some_and(|answer| answer.topic != Topic::Alerts)
    };
    if let Some(file) = linker.file_order().into_iter().find(tells_of_etcd)
        && linker.etcd().is_none()
    {
        linker.add_object(&Kind::named(ETCD_KIND), "", ETCD, file);
    }
}
