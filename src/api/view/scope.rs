//! The part of the dump that the user is looking at.

plain_data! {
    /// The namespace picker and the filter box. Empty means everything.
    pub struct Scope {
        pub namespace: String,
        pub filter: String,
    }
}
