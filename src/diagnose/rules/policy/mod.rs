//! What the API server refuses.

family! {
    "Policy":
    quota_exceeded,
    admission_denied,
}
