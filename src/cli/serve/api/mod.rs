//! Answers one request of the Kubernetes API from a dump.

mod discovery;
mod entry;
mod events;
mod log_text;
mod logs;
mod objects;
mod reply;
mod request;
mod resource;
mod reviews;
mod selection;
mod table;

use std::rc::Rc;

use hyper::Method;
use itertools::Itertools;

pub use self::reply::{Chunks, Refusal, Reply};
pub use self::request::Request;
use self::resource::Resource;
use crate::api::choices::Secrets;
use crate::engine::Engine;
use crate::kinds;

/// Where an object goes whose namespace the dump does not tell.
const DEFAULT_NAMESPACE: &str = "default";

/// The subresources that reach into a running container or node.
const LIVE_SUBRESOURCES: [&str; 4] = ["exec", "attach", "portforward", "proxy"];

pub struct Api {
    engine: Engine,
    secrets: Secrets,
    /// In the order in which kubectl is to prefer them.
    resources: Vec<Rc<Resource>>,
    /// That of the newest kubelet, or else the one that the collector noted.
    version: Option<discovery::Version>,
}

/// What a path names.
struct Target<'a> {
    resource: Rc<Resource>,
    /// As the client asked for it.
    api_version: String,
    namespace: Option<&'a str>,
    name: Option<&'a str>,
    subresource: Option<&'a str>,
}

impl Api {
    pub fn new(engine: Engine, secrets: Secrets) -> Self {
        let resources = resource::all(&engine.analysis).into_iter().map(Rc::new).collect();
        Self { version: discovery::Version::of(&engine.analysis.dump), engine, secrets, resources }
    }

    /// The namespace for a command without `-n`: the only one of the dump, or else the default.
    pub fn usual_namespace(&self) -> &str {
        entry::namespaces(&self.engine.analysis.dump).into_iter().exactly_one().unwrap_or(DEFAULT_NAMESPACE)
    }

    pub fn answer(self: &Rc<Self>, request: &Request) -> Result<Reply, Refusal> {
        let segments: Vec<&str> = request.segments.iter().map(String::as_str).collect();
        let (group, version, rest) = match segments[..] {
            ["api", version, ref rest @ ..] => ("", version, rest),
            ["apis", group, version, ref rest @ ..] => (group, version, rest),
            _ => return require_reading(request).and_then(|()| discovery::root(self, &segments)),
        };
        if request.method == Method::POST
            && let Some(reply) = reviews::answer(group, rest, request.body)
        {
            return reply;
        }
        if rest.is_empty() {
            return require_reading(request).and_then(|()| discovery::resources(self, group, version));
        }
        let target = self.target(group, version, rest);
        if let Some(live) =
            target.as_ref().and_then(|target| target.subresource).filter(|it| LIVE_SUBRESOURCES.contains(it))
        {
            return Err(Refusal::forbidden(format!(
                "this is a dump, not a cluster: nothing runs in it for {live} to reach"
            )));
        }
        require_reading(request)?;
        let target = target.ok_or_else(Refusal::no_such_path)?;
        match (target.name, target.subresource) {
            (Some(name), Some("log")) if target.resource.kind.is(kinds::POD) => {
                logs::answer(self, &target, name, request)
            }
            (_, None | Some("status")) => objects::answer(self, &target, request),
            _ => Err(Refusal::no_such_path()),
        }
    }

    fn target<'a>(&self, group: &str, version: &str, segments: &[&'a str]) -> Option<Target<'a>> {
        let find = |plural: &str| self.resources.iter().find(|known| known.group == group && known.plural == plural);
        let (namespace, rest) = match segments {
            ["namespaces", namespace, rest @ ..] if rest.first().and_then(|plural| find(plural)).is_some() => {
                (Some(*namespace), rest)
            }
            _ => (None, segments),
        };
        let resource = find(rest.first()?).filter(|known| known.is_namespaced || namespace.is_none())?.clone();
        let api_version = resource::api_version(group, version);
        Some(Target { resource, api_version, namespace, name: rest.get(1).copied(), subresource: rest.get(2).copied() })
    }
}

fn require_reading(request: &Request) -> Result<(), Refusal> {
    if matches!(*request.method, Method::GET | Method::HEAD) { Ok(()) } else { Err(Refusal::read_only()) }
}
