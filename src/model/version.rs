//! Versions of Kubernetes, as its programs print them.

use super::pattern::{groups, pattern};

/// The 34 of `v1.34.3-eks-2d98532`.
pub fn minor(version: &str) -> Option<u32> {
    let [minor] = groups(pattern!(r"^v?1\.(\d{1,4})\b"), version)?;
    minor.parse().ok()
}
