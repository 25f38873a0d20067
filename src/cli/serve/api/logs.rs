//! Finds the log that the kubelet would have given, or its reason for giving none.

use super::log_text::{self, Wanted};
use super::{Api, Refusal, Reply, Request, Target, entry};
use crate::kinds::pod::Container;
use crate::link::{AttachedLog, Dump, Object};
use crate::model::time::{self, Time};
use crate::model::tree::Value;
use crate::read::file::Log;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Run {
    Current,
    Previous,
}

pub fn answer(api: &Api, target: &Target, name: &str, request: &Request) -> Result<Reply, Refusal> {
    let analysis = &api.engine.analysis;
    let entry = entry::find(api, &target.resource, target.namespace.unwrap_or(""), name);
    let Some((item, entry)) = entry.and_then(|entry| Some((entry.item?, entry))) else {
        return Err(Refusal::no_such_object(&target.resource, name));
    };
    let pod = analysis.object(item);
    let container = container(entry.root(), name, request.text("container"))?;
    let run = if request.flag("previous") { Run::Previous } else { Run::Current };
    let log = find(&analysis.dump, pod, container, run);
    if log.is_none_or(|log| log.origin.range().is_empty()) {
        if entry.form.is_complete() && !pod.at("spec.nodeName").exists() {
            return Ok(Reply::text(""));
        }
        if let Some(reason) = kubelet_refusal(name, container, run) {
            return Err(Refusal::bad_request(reason));
        }
    }
    let Some(log) = log else {
        let which = if run == Run::Previous { "previous log" } else { "log" };
        return Err(Refusal::missing(format!(
            "the dump holds no {which} of container {:?} in pod {name:?}",
            container.name
        )));
    };
    stream(api, pod, log, request)
}

fn container<'a>(pod: Value<'a>, pod_name: &str, name: &str) -> Result<Container<'a>, Refusal> {
    let ephemeral = pod
        .each("spec.ephemeralContainers")
        .map(|spec| Container { name: spec.text_at("name"), ..Container::default() });
    if !name.is_empty() {
        let named = Container::all(pod).chain(ephemeral).find(|container| container.name == name);
        return named.ok_or_else(|| Refusal::bad_request(format!("container {name} is not valid for pod {pod_name}")));
    }
    match Container::all(pod).filter(|container| !container.init).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        ref several => {
            let names = several.iter().map(|container| container.name).collect::<Vec<_>>().join(" ");
            Err(Refusal::bad_request(format!(
                "a container name must be specified for pod {pod_name}, choose one of: [{names}]"
            )))
        }
    }
}

/// A pod lists its logs best first.
fn find<'a>(dump: &'a Dump, pod: &Object, container: Container, run: Run) -> Option<&'a Log> {
    let logs = pod.logs.iter().map(|id| dump.log(*id));
    let own = logs.filter(|(attached, _)| !attached.history && attached.container == container.name);
    let of_run = |attached: &AttachedLog| attached.previous == (run == Run::Previous);
    // While a container waits to be restarted, its last run is both its current and its previous one.
    let awaits_restart = container.status.at("state.waiting").exists() && container.last_end().exists();
    let (_, log) = own.filter(|(attached, _)| of_run(attached) || awaits_restart).min_by_key(|(attached, log)| {
        (
            log.origin.range().is_empty(),
            attached.rotated,
            !(awaits_restart && attached.holds_last_exit),
            !of_run(attached),
        )
    })?;
    Some(log)
}

/// The words of the kubelet's `validateContainerLogStatus`.
fn kubelet_refusal(pod: &str, container: Container, run: Run) -> Option<String> {
    let Container { name, status, .. } = container;
    if !status.exists() || status.at("lastState.terminated").exists() {
        return None;
    }
    if run == Run::Previous {
        return Some(format!("previous terminated container {name:?} in pod {pod:?} not found"));
    }
    let reason = match status.at("state.waiting.reason").non_empty()? {
        "ErrImagePull" => "image can't be pulled",
        "ImagePullBackOff" => "trying and failing to pull image",
        reason => reason,
    };
    Some(format!("container {name:?} in pod {pod:?} is waiting to start: {reason}"))
}

fn stream(api: &Api, pod: &Object, log: &Log, request: &Request) -> Result<Reply, Refusal> {
    let dump = &api.engine.analysis.dump;
    let unreadable = |cause: String| {
        let path = dump.files.get(log.origin.file).map_or("", |file| &file.path);
        Refusal::unreadable(format!("{path} cannot be read again: {cause}"))
    };
    let capture = dump.clocks.get(pod.file).and_then(|clock| clock.capture).map(|capture| capture.at);
    let capture = capture.or(dump.captured()).filter(|time| *time > 0).or(log.digest.own_date());
    let calendar = log.digest.calendar(capture);
    let span = log.digest.span.and_then(|span| calendar.time(span.first).zip(calendar.time(span.last)));
    // A capture that was worked out from the objects' dates may lie before the log's end.
    let now = capture.max(span.map(|(_, last)| last)).unwrap_or_default();
    let since = since(request, now)?;
    let wanted = Wanted {
        tail: request.number("tailLines")?,
        since: since.filter(|_| span.is_some()),
        limit: request.number("limitBytes")?,
        timestamps: request.flag("timestamps"),
        first_time: span.map(|(first, _)| first),
        now,
    };
    if log.origin.range().is_empty() {
        return Ok(Reply::text(""));
    }
    let text = api.engine.bytes(log.origin).map_err(|_| unreadable("there was no room to keep it".into()))?;
    let mut reply =
        Reply::streamed(log_text::read(text, wanted).map_err(|error| unreadable(error.to_string()))?).plain();
    if span.is_none() && (since.is_some() || wanted.timestamps) {
        reply.warnings.push("The lines of this log carry no times.".into());
    }
    Ok(reply)
}

fn since(request: &Request, now: Time) -> Result<Option<Time>, Refusal> {
    if let Some(seconds) = request.number::<u32>("sinceSeconds")? {
        return Ok(Some(now - Time::from(seconds) * time::SECOND));
    }
    match request.text("sinceTime") {
        "" => Ok(None),
        text => chrono::DateTime::parse_from_rfc3339(text)
            .map(|date| Some(date.timestamp_millis()))
            .map_err(|_| Refusal::bad_request(format!("sinceTime must be RFC 3339, and not {text:?}"))),
    }
}
