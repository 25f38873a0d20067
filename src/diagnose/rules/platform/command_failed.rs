use crate::diagnose::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "command-failed",
    explanation: "A paste holds an error of kubectl, Helm, kubeadm or `openshift-install` that no other rule explains. \
        It ranks below any finding about an object.",
    causes: &[UNREACHABLE, TLS, UNAUTHENTICATED, UNKNOWN_KIND, IMMUTABLE, INVALID, OWNERSHIP, RELEASE_LOCKED, TIMEOUT],
    role: Role::Remainder,
    claims: |sign| (sign.reason == "CommandFailed" && sign.object.kind.name.is_empty()).then_some(Fit::Reason),
    check,
};

const UNREACHABLE: Cause = Cause::new("unreachable", "the API server does not answer");
const TLS: Cause = Cause::new("tls", "a certificate is not trusted, or has expired");
const UNAUTHENTICATED: Cause = Cause::new("unauthenticated", "the API server does not accept the credentials");
const UNKNOWN_KIND: Cause = Cause::new("unknown-kind", "the cluster does not serve a manifest's kind or version");
const IMMUTABLE: Cause = Cause::new("immutable", "a manifest changes a field that cannot be changed");
const INVALID: Cause = Cause::new("invalid", "a manifest is not valid");
const OWNERSHIP: Cause = Cause::new("ownership", "an object or a release of that name is there already");
const RELEASE_LOCKED: Cause = Cause::new("release-locked", "an earlier Helm operation never ended");
const TIMEOUT: Cause = Cause::new("timeout", "what it waited for did not become ready");

struct Error {
    phrases: &'static [&'static str],
    cause: Cause,
    why: &'static str,
    /// Empty where the message says it all.
    next: &'static str,
}

const fn error(phrases: &'static [&'static str], cause: Cause, why: &'static str, next: &'static str) -> Error {
    Error { phrases, cause, why, next }
}

/// The words of client-go, the API server and Helm. The first that fits wins.
const ERRORS: [Error; 10] = [
    error(&["x509: ", "tls: "], TLS, "a certificate is not accepted", "kubectl config view --minify"),
    error(
        &["must be logged in", "provide credentials", "getting credentials"],
        UNAUTHENTICATED,
        "the API server does not accept its credentials",
        "kubectl config view --minify",
    ),
    error(
        &["localhost:8080", "127.0.0.1:8080"],
        UNREACHABLE,
        "it likely found no kubeconfig, since it tried the default address",
        "kubectl config get-contexts",
    ),
    error(
        &["connect to the server", "connection to the server", "cluster unreachable"],
        UNREACHABLE,
        "the API server cannot be reached",
        "kubectl cluster-info",
    ),
    error(
        &["no matches for kind"],
        UNKNOWN_KIND,
        "the cluster does not serve that kind in that version",
        "kubectl api-resources",
    ),
    error(
        &["is immutable", "updates to statefulset spec", "pod updates may not change"],
        IMMUTABLE,
        "it would change a field that cannot be changed",
        "",
    ),
    error(
        &["is invalid", "error validating", "error parsing", "cannot be handled as", "parse error"],
        INVALID,
        "a manifest is not valid",
        "",
    ),
    error(
        &["invalid ownership metadata", "already exists", "name that is still in use"],
        OWNERSHIP,
        "something of that name is there already",
        "helm list --all --all-namespaces",
    ),
    error(
        &["another operation", "has no deployed releases"],
        RELEASE_LOCKED,
        "an earlier operation on the release did not end well",
        "helm list --all --all-namespaces",
    ),
    error(
        &["timed out waiting", "deadline exceeded"],
        TIMEOUT,
        "what it waited for did not become ready in time",
        "kubectl get pods -A",
    ),
];

fn check<'a>(case: &Case<'a>) -> Vec<Draft<'a>> {
    let place = |sign: &Sign| ERRORS.iter().position(|error| sign.says(error.phrases));
    let mut drafts = Vec::new();
    for (place, trouble) in case.troubles().flat_map(|trouble| trouble.split_by(place)) {
        let known = place.and_then(|place| ERRORS.get(place));
        let headline = known.map_or("A command failed".into(), |error| format!("A command failed: {}", error.why));
        let next = known.map_or("kubectl get pods -A", |error| error.next);
        let (message, scope) = (quoted(trouble.message()), format!("{} {place:?}", trouble.object.id.0));
        let draft = Draft::new(trouble, headline).details(message).cause(known.map(|error| error.cause));
        drafts.push(draft.scope(scope).vague().next([(!next.is_empty()).then(|| command::literal(next))]));
    }
    drafts
}
