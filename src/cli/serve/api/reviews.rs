//! A client's questions about what it may do. k9s shows nothing until it is told yes.

use hyper::StatusCode;
use serde_json::{Value as Json, json};

use super::{LIVE_SUBRESOURCES, Refusal, Reply};

const AUTHORIZATION: &str = "authorization.k8s.io";
const READING: [&str; 3] = ["get", "list", "watch"];

/// Kubernetes' own clients send these in protobuf, behind this mark.
const PROTOBUF_MARK: &[u8] = b"k8s\0";
/// The numbers of `Unknown.raw`, `SelfSubjectAccessReview.spec` and `resourceAttributes`, and of two fields in those.
const TO_ATTRIBUTES: [u64; 3] = [2, 2, 1];
const VERB: u64 = 2;
const SUBRESOURCE: u64 = 6;

/// `None` where the path names no review.
pub fn answer(group: &str, segments: &[&str], body: &[u8]) -> Option<Result<Reply, Refusal>> {
    let (kind, status) = match (group, segments) {
        (AUTHORIZATION, ["selfsubjectaccessreviews"]) => {
            let Some([verb, subresource]) = asked(body) else {
                return Some(Err(Refusal::bad_request("the body is no SelfSubjectAccessReview")));
            };
            let is_allowed = READING.contains(&&*verb) && !LIVE_SUBRESOURCES.contains(&&*subresource);
            let reason = if is_allowed { "" } else { "a dump is read-only" };
            ("SelfSubjectAccessReview", json!({ "allowed": is_allowed, "reason": reason }))
        }
        (AUTHORIZATION, ["selfsubjectrulesreviews"]) => {
            let rule = json!({ "verbs": READING, "apiGroups": ["*"], "resources": ["*"] });
            ("SelfSubjectRulesReview", json!({ "resourceRules": [rule], "nonResourceRules": [], "incomplete": false }))
        }
        ("authentication.k8s.io", ["selfsubjectreviews"]) => {
            ("SelfSubjectReview", json!({ "userInfo": { "username": "dumpscope" } }))
        }
        _ => return None,
    };
    let review = json!({ "apiVersion": format!("{group}/v1"), "kind": kind, "metadata": {}, "status": status });
    Some(Ok(Reply { status: StatusCode::CREATED, ..Reply::json(&review) }))
}

/// The verb and the subresource. They are empty in a question about a bare path.
fn asked(body: &[u8]) -> Option<[String; 2]> {
    if let Some(message) = body.strip_prefix(PROTOBUF_MARK) {
        let attributes = TO_ATTRIBUTES.into_iter().try_fold(message, protobuf_field).unwrap_or_default();
        let text = |number| String::from_utf8_lossy(protobuf_field(attributes, number).unwrap_or_default()).into();
        return Some([VERB, SUBRESOURCE].map(text));
    }
    let review: Json = serde_json::from_slice(body).ok()?;
    Some(["verb", "subresource"].map(|key| review["spec"]["resourceAttributes"][key].as_str().unwrap_or("").into()))
}

/// Every field of these messages is a key, a length and that many bytes.
fn protobuf_field(mut message: &[u8], number: u64) -> Option<&[u8]> {
    const WIRE_TYPE_BITS: u32 = 3;
    loop {
        let (key, rest) = varint(message)?;
        let (length, rest) = varint(rest)?;
        let (field, rest) = rest.split_at_checked(length.try_into().ok()?)?;
        if key >> WIRE_TYPE_BITS == number {
            return Some(field);
        }
        message = rest;
    }
}

/// Seven bits a byte, the lowest first. The eighth says that more follow.
fn varint(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (digits, rest) = bytes.split_at(bytes.iter().position(u8::is_ascii)? + 1);
    Some((digits.iter().rfold(0, |number, digit| number << 7 | u64::from(digit & 0x7f)), rest))
}
