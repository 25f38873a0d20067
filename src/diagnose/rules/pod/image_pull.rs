use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "image-pull",
    explanation: "The runtime cannot pull a container's image. The cause is read from the words of containerd, CRI-O \
        or Docker. Workloads that fail on the same image are one finding.",
    causes: &[
        NOT_FOUND,
        UNAUTHORIZED,
        REGISTRY_UNREACHABLE,
        RATE_LIMITED,
        KUBELET_LIMIT,
        WRONG_PLATFORM,
        INVALID_NAME,
        SIGNATURE,
    ],
    role: Role::Root,
    claims,
    check,
};

const NOT_FOUND: Cause = Cause::new("not-found", "the registry has no such repository or tag");
const UNAUTHORIZED: Cause = Cause::new("unauthorized", "the registry wants credentials, or refuses those given");
const REGISTRY_UNREACHABLE: Cause =
    Cause::new("registry-unreachable", "DNS, the network or TLS fails before the registry answers");
const RATE_LIMITED: Cause = Cause::new("rate-limited", "the registry's pull limit is reached");
const KUBELET_LIMIT: Cause = Cause::new("kubelet-limit", "the kubelet holds it back, at its own `registryPullQPS`");
const WRONG_PLATFORM: Cause = Cause::new("wrong-platform", "the image has no build for the node's platform");
const INVALID_NAME: Cause =
    Cause::new("invalid-name", "the image name is malformed, or lacks a registry that the node asks for");
const SIGNATURE: Cause = Cause::new("signature", "the node's image policy rejects the image or its signature");

struct Answer {
    /// In lower case.
    phrases: &'static [&'static str],
    cause: Cause,
    why: &'static str,
}

/// The words of the kubelet, containerd, containers/image (CRI-O) and Docker. The first that fits wins: a wrong
/// platform is also "not found", and a rate limit also "denied".
const ANSWERS: [Answer; 11] = [
    Answer {
        phrases: &["invalidimagename", "invalid reference format", "couldn't parse image"],
        cause: INVALID_NAME,
        why: "its name is not valid",
    },
    Answer {
        phrases: &["short name mode is enforcing", "short-name resolution enforced", "did not resolve to an alias"],
        cause: INVALID_NAME,
        why: "its name lacks a registry, and the runtime does not guess one",
    },
    Answer {
        phrases: &["signaturevalidationfailed", "signature validation failed", "source image rejected"],
        cause: SIGNATURE,
        why: "the node's image policy rejects it",
    },
    Answer {
        phrases: &[
            "no match for platform",
            "no image found in manifest list",
            "no image found in image index",
            "no matching manifest",
        ],
        cause: WRONG_PLATFORM,
        why: "it has no build for the node's platform",
    },
    Answer {
        phrases: &["pull qps exceeded"],
        cause: KUBELET_LIMIT,
        why: "the kubelet limits how many pulls it starts each second",
    },
    Answer {
        phrases: &["toomanyrequests", "too many requests", "rate limit"],
        cause: RATE_LIMITED,
        why: "the registry's pull limit is reached",
    },
    Answer {
        phrases: &["repository does not exist"],
        cause: UNAUTHORIZED,
        why: "the registry refuses access, or has no such repository",
    },
    Answer {
        phrases: &[
            "unauthorized",
            "403 forbidden",
            "403 (forbidden)",
            "status: 401",
            "status: 403",
            "access denied",
            "denied:",
            "is denied",
            "authentication required",
            "authorization failed",
            "no basic auth",
            "invalid username",
            "insufficient_scope",
        ],
        cause: UNAUTHORIZED,
        why: "the registry refuses access",
    },
    Answer {
        phrases: &[
            "no such host",
            "proxyconnect",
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
            "gateway time",
            "internal server error",
            "failed to do request",
            "deadline exceeded",
            "connection refused",
            "no route to host",
            "network is unreachable",
            "unexpected eof",
            "registryunavailable",
        ],
        cause: REGISTRY_UNREACHABLE,
        why: "the registry cannot be reached",
    },
    Answer {
        phrases: &["errimageneverpull", "is not present"],
        cause: NOT_FOUND,
        why: "it is not on the node, and the pull policy is Never",
    },
    Answer {
        phrases: &["not found", "notfound", "manifest unknown", "name unknown"],
        cause: NOT_FOUND,
        why: "it does not exist",
    },
];

/// The kubelet's (pkg/kubelet/images) and the runtime interface's.
const REASONS: [&str; 8] = [
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
    "ErrImageNeverPull",
    "InspectFailed",
    "ImageInspectError",
    "RegistryUnavailable",
    "SignatureValidationFailed",
];

fn claims(sign: &Sign) -> Option<Fit> {
    let is_about_pull = || sign.says(&REASONS) || sign.says(&["pull image", "pulling image", "image pull failed"]);
    let is_pull = sign.is(&REASONS) || (sign.is(&["Failed", "BackOff", "FailedSync"]) && is_about_pull());
    (sign.on_pod() && is_pull).then_some(Fit::Message)
}

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let dump = case.dump;
    let mut drafts = Vec::new();
    for mut trouble in case.troubles() {
        let pod = trouble.object;
        let image = image(&trouble);
        let answer = trouble.latest().find_map(|sign| answer(sign, image));
        let tells_answer = |sign: &&Sign| {
            sign.says(&["Failed to ", "failed"]) || (sign.reason == "ErrImagePull" && !sign.message.is_empty())
        };
        let unknown_answer = trouble.latest().find(tells_answer).and_then(|sign| quoted(sign.message));
        case.add_effects(&mut trouble, |sign| sign.reason == "FailedToRetrieveImagePullSecret");
        let verb = trouble.tense("cannot", "could not");
        let mut headline = format!("{} {verb} pull {}", dump.workload(pod).title(), image.unwrap_or("its image"));
        let detail = match answer {
            Some(answer) => {
                headline += &format!(": {}", answer.why);
                pull_secrets(&trouble).filter(|_| answer.cause == UNAUTHORIZED)
            }
            None => unknown_answer.or(Some("The registry's answer is in the pod's events".into())),
        };
        let scope = image.map(|image| format!("{} {} {image}", dump.cluster_of(pod.file), pod.namespace));
        let draft = Draft::new(trouble, headline).details(detail).cause(answer.map(|answer| answer.cause));
        drafts.push(draft.scope(scope).next([command::describe(pod)]));
    }
    drafts
}

fn image<'a>(trouble: &Trouble<'a>) -> Option<&'a str> {
    let in_message =
        |sign: &Sign<'a>| between(sign.message, "image \"", "\"").or(between(sign.message, "image \\\"", "\\\""));
    // CRI-O reports an empty name where it cannot resolve a short one.
    let mut stated = trouble.latest().filter_map(in_message).chain([trouble.container().image()]);
    let pulled_last = || {
        let events = trouble.signs.first()?.dump.events_of(trouble.object);
        events.rev().filter(|event| event.reason() == "Pulling").find_map(|event| event.image())
    };
    stated.find(|image| !image.is_empty()).or_else(pulled_last)
}

fn answer(sign: &Sign, image: Option<&str>) -> Option<&'static Answer> {
    // The image's own name, which also stands in URLs, must not be taken for the registry's words.
    let mut words = pattern!(r"https?://[^\s\x22]+").replace_all(sign.message, "").into_owned();
    if let Some(image) = image {
        words = words.replace(image, "");
    }
    let words = format!("{} {words}", sign.reason).to_ascii_lowercase();
    ANSWERS.iter().find(|answer| contains_any(&words, answer.phrases))
}

fn pull_secrets(trouble: &Trouble) -> Option<String> {
    let lost = trouble.latest().find(|sign| sign.reason == "FailedToRetrieveImagePullSecret");
    if let Some(name) = lost.and_then(|sign| between(sign.message, "(", ")")) {
        return Some(format!("Its pull secret {name} cannot be retrieved"));
    }
    trouble.object.known("spec.imagePullSecrets")?.is_empty().then(|| "The pod has no pull secret".into())
}
