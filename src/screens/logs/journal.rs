//! The lines of nodes' journals that belong to a pod or a node.

use crate::kinds;
use crate::link::{Dump, Object};
use crate::query::log_stream::language::exactly;
use crate::read::file::Log;

/// The filter that finds an object's lines. Empty where no journal has any.
pub fn filter(dump: &Dump, object: &Object) -> String {
    let mut journals = dump.log_ids().map(|id| dump.log(id)).filter(|(attached, _)| attached.pod.is_none());
    if object.is(kinds::POD) {
        let name = format!("{}/{}", object.namespace, object.name);
        if journals.any(|(_, log)| log.digest.pods.unlisted > 0 || log.digest.pods.lines.contains_key(name.as_str())) {
            return format!("is:journal {} {}", exactly("ns", &object.namespace), exactly("pod", &object.name));
        }
    } else if object.is(kinds::NODE) && journals.any(|(_, log)| is_of_node(log, &object.name)) {
        return format!("is:journal {}", exactly("node", &object.name));
    }
    String::new()
}

/// A journal may write only the first label of a node's name.
fn is_of_node(log: &Log, node: &str) -> bool {
    if !log.clues.node.is_empty() {
        return log.clues.node == node && log.digest.lines > 0;
    }
    let label = node.split('.').next().unwrap_or(node);
    [node, label].iter().any(|host| log.digest.hosts.lines.contains_key(*host))
}
