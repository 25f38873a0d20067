//! The object that a key in a link names, as far as the key alone tells.

/// The keys of an object and of its events end in `Kind/namespace/name`, and perhaps in `~` and what tells them apart.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Named<'a> {
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> Named<'a> {
    /// `None` for the key of a file, and for one that gives only a position.
    pub fn by(key: &'a str) -> Option<Self> {
        if key.starts_with("file:") {
            return None;
        }
        let mut parts = key.split('~').next()?.rsplit('/');
        let (name, namespace, kind) = (parts.next()?, parts.next()?, parts.next()?);
        Some(Self { kind, namespace, name })
    }
}
