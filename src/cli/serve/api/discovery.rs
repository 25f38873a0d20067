//! Tells a client which groups, versions and resources there are.

use hyper::StatusCode;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::resource::{self, Resource};
use super::{Api, Refusal, Reply};
use crate::kinds;
use crate::link::Dump;
use crate::model::pattern::pattern;
use crate::model::version;

const VERBS: [&str; 3] = ["get", "list", "watch"];

/// What stands for the version where the dump does not tell it.
const NO_VERSION: &str = "v0.0.0-unknown";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub minor: u32,
    text: String,
}

impl Version {
    pub fn of(dump: &Dump) -> Option<Self> {
        let parse = |text: &str| {
            // kubectl gives up on a server whose version lacks a part.
            let is_whole = pattern!(r"^v\d+\.\d+\.\d+\S*$").is_match(text);
            Some(Self { minor: version::minor(text).filter(|_| is_whole)?, text: text.into() })
        };
        let noted = dump.files.iter().filter_map(|file| file.collected.as_ref()?.cluster_version.as_deref());
        let kubelets = dump.stated(kinds::NODE).map(|node| node.at("status.nodeInfo.kubeletVersion").text());
        noted.dedup().chain(kubelets).filter_map(parse).max()
    }
}

/// The paths that name no version of a group.
pub fn root(api: &Api, segments: &[&str]) -> Result<Reply, Refusal> {
    let group_names = || api.resources.iter().map(|resource| &*resource.group).filter(|name| !name.is_empty()).unique();
    let answer = match segments {
        [] => json!({ "paths": ["/api", "/apis", "/healthz", "/livez", "/readyz", "/version"] }),
        ["healthz" | "livez" | "readyz"] => return Ok(Reply::text("ok")),
        ["version"] => match &api.version {
            Some(Version { minor, text }) => json!({ "major": "1", "minor": minor.to_string(), "gitVersion": text }),
            None => json!({ "major": "0", "minor": "0", "gitVersion": NO_VERSION }),
        },
        ["api"] => json!({ "kind": "APIVersions", "versions": versions(api, "") }),
        ["apis"] => {
            let groups = group_names().map(|name| group(api, name)).collect::<Json>();
            json!({ "kind": "APIGroupList", "apiVersion": "v1", "groups": groups })
        }
        ["apis", name] if group_names().contains(name) => group(api, name),
        // kubectl asks for these before it sends a manifest, and here prints a refusal only where it is plain text.
        ["openapi", ..] => {
            let refusal = Reply::text("this is a dump, not a cluster: it is read-only, and holds no OpenAPI schemas");
            return Ok(Reply { status: StatusCode::FORBIDDEN, ..refusal });
        }
        _ => return Err(Refusal::no_such_path()),
    };
    Ok(Reply::json(&answer))
}

/// A kind is listed under one version only, so it does not matter which of a group's comes first.
fn versions<'a>(api: &'a Api, group: &str) -> Vec<&'a str> {
    api.resources
        .iter()
        .filter(|resource| resource.group == group)
        .map(|resource| &*resource.version)
        .unique()
        .collect()
}

fn group(api: &Api, name: &str) -> Json {
    let entry = |version| json!({ "groupVersion": resource::api_version(name, version), "version": version });
    let versions: Vec<Json> = versions(api, name).into_iter().map(entry).collect();
    json!({ "kind": "APIGroup", "apiVersion": "v1", "name": name, "preferredVersion": versions.first(), "versions": versions })
}

pub fn resources(api: &Api, group: &str, version: &str) -> Result<Reply, Refusal> {
    let mut listed = Vec::new();
    for resource in api.resources.iter().filter(|resource| resource.group == group && resource.version == version) {
        listed.push(describe(resource));
        if resource.kind.is(kinds::POD) {
            listed.push(
                json!({ "name": "pods/log", "singularName": "", "namespaced": true, "kind": "Pod", "verbs": ["get"] }),
            );
        }
    }
    if listed.is_empty() {
        return Err(Refusal::no_such_path());
    }
    let group_version = resource::api_version(group, version);
    Ok(Reply::json(
        &json!({ "kind": "APIResourceList", "apiVersion": "v1", "groupVersion": group_version, "resources": listed }),
    ))
}

fn describe(resource: &Resource) -> Json {
    json!({
        "name": resource.plural,
        "singularName": resource.kind_name.to_lowercase(),
        "namespaced": resource.is_namespaced,
        "kind": resource.kind_name,
        "verbs": VERBS,
        "shortNames": resource.short_names,
        "categories": resource.categories,
    })
}
