use super::prelude::*;

pub const RULE: Rule = Rule {
    name: "image-pull",
    explanation: "The runtime cannot pull a container's image. The cause is read from the words of containerd, CRI-O or Docker. \
        Workloads that fail on the same image are one finding.",
    causes: &[
        ("not-found", "the registry has no such repository or tag"),
        ("unauthorized", "the registry wants credentials, or refuses those given"),
        ("registry-unreachable", "DNS, the network or TLS fails before the registry answers"),
        ("rate-limited", "the registry's pull limit is reached"),
        ("wrong-platform", "the image has no build for the node's platform"),
        ("invalid-name", "the image name is malformed"),
    ],
    symptom: false,
    check,
};

/// In lower case. The first that fits wins: a wrong platform is also "not found", and a rate limit also "denied".
const CAUSES: [(&[&str], &str, &str); 6] = [
    (
        &["invalidimagename", "invalid reference format", "couldn't parse image"],
        "invalid-name",
        "its name is not valid",
    ),
    (
        &[
            "no match for platform",
            "no image found in manifest list",
            "no image found in image index",
            "no matching manifest",
        ],
        "wrong-platform",
        "it has no build for the node's platform",
    ),
    (
        &["toomanyrequests", "too many requests", "rate limit", "qps exceeded"],
        "rate-limited",
        "the registry's pull limit is reached",
    ),
    (
        &[
            "unauthorized",
            "403 forbidden",
            "access denied",
            "denied:",
            "is denied",
            "authentication required",
            "authorization failed",
            "no basic auth",
            "invalid username",
        ],
        "unauthorized",
        "the registry refuses access",
    ),
    (
        &[
            "no such host",
            "dial tcp",
            "i/o timeout",
            "x509:",
            "tls:",
            "tls handshake",
            "connection reset",
            "https client",
            "pinging ",
            "request canceled",
            "bad gateway",
            "service unavailable",
        ],
        "registry-unreachable",
        "the registry cannot be reached",
    ),
    (
        &["not found", "notfound", "manifest unknown", "name unknown", "errimageneverpull", "is not present"],
        "not-found",
        "it does not exist",
    ),
];

const REASONS: [&str; 7] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "ErrImageNeverPull",
    "InspectFailed",
    "ImageInspectError",
    "RegistryUnavailable",
];

fn check(case: &mut Case) {
    let dump = case.dump;
    let is_pull = |sign: &Sign| {
        sign.is(&REASONS)
            || (sign.is(&["Failed", "BackOff", "FailedSync"])
                && (sign.says(&REASONS) || sign.says(&["pull image", "pulling image"])))
    };
    for mut trouble in case.take(|sign| sign.on_pod() && is_pull(sign)) {
        case.absorb(&mut trouble, |sign| sign.reason == "FailedToRetrieveImagePullSecret");
        let pod = trouble.object;
        let in_message = trouble
            .latest()
            .find_map(|sign| between(sign.message, "image \"", "\"").or(between(sign.message, "image \\\"", "\\\"")));
        let image = in_message.or(Some(trouble.container().image()).filter(|image| !image.is_empty()));
        // The image's own name, which also stands in URLs, must not be taken for the registry's words.
        let wordings = trouble.latest().take(50).map(|sign| {
            let words =
                pattern!(r"https?://[^\s\x22]+").replace_all(sign.message, "").replace(image.unwrap_or("\n"), "");
            format!("{} {words}", sign.reason).to_ascii_lowercase()
        });
        let found = wordings
            .filter_map(|text| Some((CAUSES.iter().find(|(phrases, ..)| contains_any(&text, phrases))?, text)))
            .next();
        let lost_secret = trouble
            .signs
            .iter()
            .find(|sign| sign.reason == "FailedToRetrieveImagePullSecret")
            .and_then(|sign| between(sign.message, "(", ")"));
        let why = match &found {
            Some(((_, "unauthorized", why), text)) => {
                let or_missing = if text.contains("does not exist") { ", or has no such repository" } else { "" };
                let secrets = match (lost_secret, pod.known("spec.imagePullSecrets")) {
                    (Some(name), _) => format!(". Its pull secret {name} cannot be retrieved"),
                    (_, Some(secrets)) if secrets.is_empty() => ". The pod has no pull secret".into(),
                    _ => String::new(),
                };
                format!(": {why}{or_missing}{secrets}.")
            }
            Some((_, text)) if contains_any(text, &["errimageneverpull", "is not present"]) => {
                ": it is not on the node, and the pull policy is Never.".into()
            }
            Some(((.., why), _)) => format!(": {why}."),
            None => trouble
                .latest()
                .find(|sign| sign.says(&["Failed to pull"]))
                .map_or(". The registry's answer is in the pod's events.".into(), |sign| {
                    format!(".{}", quoted(sign.message))
                }),
        };
        let summary = format!(
            "{} {} pull {}{why}",
            dump.workload(pod).title(),
            trouble.tense("cannot", "could not"),
            image.unwrap_or("its image")
        );
        let draft =
            Draft::new(trouble, summary).cause(found.map(|((_, cause, _), _)| *cause)).next([command::describe(pod)]);
        case.report(match image {
            Some(image) => draft.scope(format!("{} {} {image}", dump.clocks[pod.file].source, pod.namespace)),
            None => draft,
        });
    }
}
