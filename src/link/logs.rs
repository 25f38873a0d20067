//! Attaches logs to their pods.

use super::{Dump, Linker, Object, ObjectId};
use crate::kinds;
use crate::kinds::Kind;
use crate::kinds::pod::Container;
use crate::read::file::{File, Log, LogName};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct LogId(pub u32);

#[derive(Debug)]
pub struct AttachedLog {
    pub pod: Option<ObjectId>,
    /// Empty where neither the path nor the pod tells it.
    pub container: String,
    pub previous: bool,
    file: usize,
    index: usize,
}

impl Dump {
    pub fn log(&self, id: LogId) -> (&AttachedLog, &Log) {
        let attached = &self.logs[id.0 as usize];
        (attached, &self.files[attached.file].logs[attached.index])
    }

    pub fn log_ids(&self) -> impl Iterator<Item = LogId> + use<> {
        (0..self.logs.len() as u32).map(LogId)
    }
}

pub fn attach(dump: &mut Linker, files: &[File]) {
    let kind = Kind::of(kinds::POD);
    for (file, content) in files.iter().enumerate() {
        for (index, log) in content.logs.iter().enumerate() {
            let name = if log.name.pod.is_empty() {
                from_file_name(dump, content).unwrap_or_else(|| log.name.clone())
            } else {
                log.name.clone()
            };
            let pod = (!name.pod.is_empty()).then(|| dump.resolve(&kind, &name.namespace, &name.pod, "", file));
            let mut container = name.container;
            if let Some(pod) = pod {
                let id = LogId(dump.logs.len() as u32);
                dump.object_mut(pod).logs.push(id);
                let own: Vec<_> =
                    Container::all(dump[pod].root()).filter(|container| !container.init).take(2).collect();
                if let ([only], true) = (&own[..], container.is_empty() && !dump[pod].is_inferred()) {
                    container = only.name.into();
                }
            }
            dump.logs.push(AttachedLog { pod, container, previous: name.previous, file, index });
        }
    }
}

/// The pod whose whole name is a part of the file's name, between separators.
fn from_file_name(dump: &Dump, file: &File) -> Option<LogName> {
    let name = file.path.rsplit('/').next().filter(|name| name.len() <= 255)?;
    let cuts: Vec<usize> = name.match_indices(['-', '_', '.', ' ']).map(|(at, _)| at).take(24).collect();
    let starts = || [0].into_iter().chain(cuts.iter().map(|cut| cut + 1));
    let parts = starts().flat_map(|start| {
        cuts.iter().copied().chain([name.len()]).filter(move |end| *end > start).map(move |end| (start, end))
    });
    let kind = Kind::of(kinds::POD);
    let pod_in = |(start, end): (usize, usize)| -> Option<(&Object, usize)> {
        let before = name[..start].trim_end_matches(['-', '_', '.']);
        // After a hyphen the name may be a longer one, of a pod that the dump does not hold.
        let whole = |rest: &str| {
            !rest.starts_with('-')
                || ["-previous", "-log", "-current"].iter().any(|word| rest.starts_with(word))
                || end - start > 12
        };
        let id =
            dump.find(&kind, before, &name[start..end], "").or_else(|| dump.find(&kind, "", &name[start..end], ""))?;
        whole(&name[end..]).then_some((&dump[id], end))
    };
    let previous = name.contains("previous");
    if let Some((pod, end)) = parts.filter_map(pod_in).max_by_key(|(pod, _)| pod.name.len()) {
        let named = Container::all(pod.root())
            .map(|container| container.name)
            .filter(|container| name[end..].contains(container));
        let container = named.max_by_key(|container| container.len()).unwrap_or("").into();
        return Some(LogName { namespace: pod.namespace.to_string(), pod: pod.name.to_string(), container, previous });
    }
    // Rancher joins namespace and pod with a hyphen, so only a known namespace tells where to part them.
    let prefixes = dump
        .names
        .namespaces()
        .filter_map(|namespace| Some((namespace, name.strip_prefix(namespace)?.strip_prefix('-')?)));
    let (namespace, pod) =
        prefixes.max_by_key(|(namespace, _)| namespace.len()).filter(|_| file.collected.is_some())?;
    Some(LogName {
        namespace: namespace.into(),
        pod: pod.trim_end_matches("-previous").into(),
        container: String::new(),
        previous,
    })
}
