//! The names of clusters that no object states: in a kubeconfig, and inside the names that GKE and AKS make up.

use memchr::memmem;

use super::words;
use crate::link::Object;
use crate::model::pattern::pattern;
use crate::privacy::redact::span::Class;

/// How far from its telltale word a kubeconfig or a list of contexts is read.
const NEAR_BYTES: usize = 16 * 1024;

/// Those in a context's `gke_PROJECT_ZONE_NAME`, and in a resource group's `MC_GROUP_NAME_REGION`.
pub fn in_word(word: &str) -> Vec<(&str, Class)> {
    if !word.starts_with("gke_") && !word.starts_with("MC_") && !word.starts_with("mc_") {
        return Vec::new();
    }
    // Metrics and the kernel's files may begin alike.
    let is_place = |part: &str| pattern!(r"north|south|east|west|central").is_match(part);
    match word.split('_').collect::<Vec<_>>()[..] {
        ["gke", project, zone, name] if is_place(zone) => vec![(project, Class::Account), (name, Class::Cluster)],
        ["MC" | "mc", group, name, region] if is_place(region) => vec![(group, Class::Account), (name, Class::Cluster)],
        _ => Vec::new(),
    }
}

/// GKE names a node `gke-CLUSTER-POOL-…`.
pub fn of_node(node: &Object) -> Option<&str> {
    let pool = node.at("metadata.labels").get("cloud.google.com/gke-nodepool").non_empty().unwrap_or("default-pool");
    Some(node.name.strip_prefix("gke-")?.rsplit_once(&format!("-{pool}-"))?.0)
}

/// Those in a kubeconfig, and in the output of `config get-contexts`.
pub fn in_contexts(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut examined = 0;
    for at in memmem::find_iter(text.as_bytes(), "current-context") {
        if at < examined {
            continue;
        }
        let entry = pattern!(r#"(?m-u)\b(?:cluster|current-context)"?: "?([A-Za-z][\w.-]*)"?,?\r?$"#);
        let near = words::widened(text, &(at..at), NEAR_BYTES, NEAR_BYTES);
        examined = near.end;
        names.extend(entry.captures_iter(&text[near]).filter_map(|found| Some(found.get(1)?.as_str())));
    }
    for at in memmem::find_iter(text.as_bytes(), "CURRENT   NAME") {
        let mut lines = text[words::widened(text, &(at..at), 0, NEAR_BYTES)].lines();
        let Some(column) = lines.next().and_then(|header| header.find("CLUSTER ")) else { continue };
        let rows = lines.take_while(|row| row.starts_with(['*', ' ']));
        names.extend(rows.filter_map(|row| row.get(column..)?.split(' ').next()));
    }
    names.retain(|name| name.bytes().all(words::is_of_word));
    names
}
