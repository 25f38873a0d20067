//! A stretch of text that must go, and the edit that replaces it.

use std::cmp::Reverse;
use std::ops::Range;

use super::encoded::Decoded;

/// What the user is given counts of.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, strum::VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Category {
    #[strum(serialize = "ip")]
    Address,
    Mac,
    Email,
    Node,
    Cluster,
    Host,
    Domain,
    #[strum(serialize = "id")]
    CloudId,
    Secret,
    #[strum(serialize = "token")]
    Credential,
    Certificate,
    Word,
}

impl Category {
    /// As in a stand-in and in the mapping.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Address => "IP addresses",
            Self::Mac => "MAC addresses",
            Self::Email => "E-mail addresses",
            Self::Node => "Node names",
            Self::Cluster => "Cluster names",
            Self::Host => "Host names",
            Self::Domain => "Domains",
            Self::CloudId => "Cloud ids",
            Self::Secret => "Secret values",
            Self::Credential => "Credentials",
            Self::Certificate => "Certificates",
            Self::Word => "Your own words",
        }
    }
}

#[derive(Clone)]
pub enum What {
    /// A value under a Secret's `data`, which must stay base64.
    SecretData,
    Secret(Category),
    Address,
    Name(Category),
    /// Base64 of a text, which is cleaned in its turn.
    Encoded(Box<Decoded>),
    /// A line of a key or a certificate, with what takes its place.
    Overwritten(String),
    /// A line of a certificate that stays, and must not be taken for a token.
    Harmless,
}

impl What {
    /// Of two marks of one stretch the lower counts. Secrets come first, since the mapping lists names.
    fn rank(&self) -> u8 {
        match self {
            Self::SecretData => 0,
            Self::Secret(Category::Secret) => 1,
            Self::Overwritten(_) | Self::Harmless => 2,
            Self::Secret(_) => 3,
            Self::Name(Category::Word) => 6,
            Self::Name(_) => 4,
            Self::Address => 5,
            Self::Encoded(_) => 7,
        }
    }
}

#[derive(Clone)]
pub struct Mark {
    pub range: Range<usize>,
    pub what: What,
}

impl Mark {
    pub fn name(range: Range<usize>, category: Category) -> Self {
        Self { range, what: What::Name(category) }
    }

    pub fn credential(range: Range<usize>) -> Self {
        Self { range, what: What::Secret(Category::Credential) }
    }

    pub fn moved(self, distance: usize) -> Self {
        Self { range: moved(&self.range, distance), what: self.what }
    }
}

/// A range of a part, as one of the text in which that part starts at `distance`.
pub fn moved(range: &Range<usize>, distance: usize) -> Range<usize> {
    range.start + distance..range.end + distance
}

pub fn sort(marks: &mut [Mark]) {
    marks.sort_by_key(|mark| (mark.range.start, Reverse(mark.range.end), mark.what.rank()));
}

pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

/// The edits are in order, and apart from one another.
pub fn apply(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let added: usize = edits.iter().map(|edit| edit.text.len()).sum();
    let mut edited = Vec::with_capacity(original.len() + added);
    let mut copied = 0;
    for edit in edits {
        edited.extend_from_slice(&original[copied..edit.range.start]);
        edited.extend_from_slice(edit.text.as_bytes());
        copied = edit.range.end;
    }
    edited.extend_from_slice(&original[copied..]);
    edited
}
