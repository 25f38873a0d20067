//! Matches the path templates of [`super::layouts`].

#[derive(Default)]
pub struct Match<'a> {
    /// The path before what the template matched.
    pub root: &'a str,
    parts: Vec<(&'static str, &'a str)>,
}

impl<'a> Match<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.parts.iter().find(|part| part.0 == name).map(|part| part.1)
    }
}

pub fn matches<'a>(template: &'static str, path: &'a str) -> Option<Match<'a>> {
    // Nearly every template fails on how the path ends, which is quick to see.
    let literal = template.bytes().rev().take_while(|byte| !matches!(byte, b'}' | b'*')).count();
    path.as_bytes().ends_with(&template.as_bytes()[template.len() - literal..]).then_some(())?;
    let (mut found, mut segments, mut length) = (Match::default(), path.rsplit('/'), 0);
    for piece in template.rsplit('/') {
        // No file system has longer names, and the bound keeps the search below short.
        let segment = segments.next().filter(|segment| segment.len() <= 255)?;
        segment_matches(piece, segment, &mut found).then_some(())?;
        length += segment.len() + 1;
    }
    found.root = &path[..path.len() + 1 - length];
    Some(found)
}

fn segment_matches<'a>(template: &'static str, text: &'a str, found: &mut Match<'a>) -> bool {
    let Some(at) = template.bytes().position(|byte| matches!(byte, b'{' | b'*')) else { return template == text };
    let Some(text) = text.strip_prefix(&template[..at]) else { return false };
    let (name, after) =
        template[at..].strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(("", &template[at + 1..]));
    // Kubernetes' names hold no underscore, which is why collectors join them with one.
    let longest = if name.is_empty() || after.is_empty() { text.len() } else { text.find('_').unwrap_or(text.len()) };
    let shortest = if after.is_empty() { text.len().max(1) } else { 1 };
    let end =
        (shortest..=longest).find(|end| text.is_char_boundary(*end) && segment_matches(after, &text[*end..], found));
    found.parts.extend(end.map(|end| (name, &text[..end])));
    end.is_some()
}
