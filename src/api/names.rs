//! Which parts of a name give way where it does not fit. The style sheet does the cutting, so no width is needed here.

/// The words of a name stand between these.
const WORD_BREAKS: [char; 5] = ['-', '/', '_', ':', '='];

/// What most namespaces of a platform start with, for a name whose neighbours are not known.
const PLATFORM_PREFIX: &str = "openshift-";

const SHORTEST_SHARED_START: usize = 6;

/// A name this short is only ever cut at its end.
const LONGEST_UNSPLIT: usize = 12;
/// The tail is the last few words, such as a pod's random part or `master-0`, or else the end of one long word.
const SHORTEST_TAIL: usize = 5;
const LONGEST_TAIL: usize = 16;
const TAIL_OF_LONG_WORD: usize = 8;
/// A longer last part of a path is shortened as any name is.
const LONGEST_KEPT_FILE_NAME: usize = 24;

/// A name in the order of its text. The domain gives way first, then the lead, then the body, each from its end.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct NameParts<'a> {
    /// What it shares with its neighbours, or else its folders or its kind.
    pub lead: &'a str,
    pub body: &'a str,
    pub tail: &'a str,
    /// Of a host, or of what is named after one.
    pub domain: &'a str,
}

impl<'a> NameParts<'a> {
    /// `shared` is what most of its neighbours start with, or empty.
    pub fn of(name: &'a str, shared: &str) -> Self {
        // Only then does each byte take one place of a monospaced font.
        if name.len() <= LONGEST_UNSPLIT || !name.is_ascii() {
            return Self { body: name, ..Self::default() };
        }
        let (stem, domain) = name.split_at(domain_start(name).unwrap_or(name.len()));
        let (lead, rest) = stem.split_at(lead_length(stem, shared));
        let (body, tail) = rest.split_at(tail_start(rest));
        Self { lead, body, tail, domain }
    }
}

fn domain_start(name: &str) -> Option<usize> {
    let last_part = name.rfind('/').unwrap_or(0);
    let dot = last_part + name[last_part..].find('.')?;
    let labels = &name[dot + 1..];
    (labels.starts_with(|first: char| first.is_ascii_lowercase()) && labels.contains('.')).then_some(dot)
}

fn lead_length(stem: &str, shared: &str) -> usize {
    let length_of = |start: &str| Some(common_start(stem, start).len()).filter(|length| *length > 0);
    length_of(shared).or_else(|| stem.rfind('/')).or_else(|| length_of(PLATFORM_PREFIX)).unwrap_or(0)
}

/// The whole words that both start with. Empty where they are too short to be worth an ellipsis.
pub fn common_start<'a>(one: &'a str, other: &str) -> &'a str {
    let common = one.bytes().zip(other.bytes()).take_while(|(own, others)| own == others).count();
    let length = one[..one.floor_char_boundary(common)].rfind(WORD_BREAKS).map_or(0, |last| last + 1);
    if length < SHORTEST_SHARED_START { "" } else { &one[..length] }
}

fn tail_start(rest: &str) -> usize {
    if let Some(slash) = rest.rfind('/').filter(|slash| *slash > 0 && rest.len() - slash <= LONGEST_KEPT_FILE_NAME) {
        return slash;
    }
    let last_break = rest[..rest.len().saturating_sub(SHORTEST_TAIL)].rfind(WORD_BREAKS);
    match last_break.map(|position| position + 1) {
        Some(start) if rest.len() - start <= LONGEST_TAIL => start,
        _ if rest.len() > LONGEST_TAIL + TAIL_OF_LONG_WORD => rest.len() - TAIL_OF_LONG_WORD,
        _ => rest.len(),
    }
}
