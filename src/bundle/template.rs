//! Matches the path templates of [`super::collector`].

use super::names::as_folder;

/// No file system has longer names, and the bound keeps the search in one segment short.
const LONGEST_SEGMENT: usize = 255;

#[derive(Default)]
pub struct Match<'a> {
    /// The path before what the template matched.
    pub root: &'a str,
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    placeholder: &'static str,
    text: &'a str,
}

impl<'a> Match<'a> {
    /// What stood for a placeholder. Empty where the template has none of that name.
    pub fn part(&self, placeholder: &str) -> &'a str {
        self.parts.iter().find(|part| part.placeholder == placeholder).map_or("", |part| part.text)
    }
}

pub fn matches<'a>(template: &'static str, path: &'a str) -> Option<Match<'a>> {
    // Nearly every template fails on how the path ends, which is quick to see.
    let is_open_ended = matches!(template.as_bytes().last(), Some(b'}' | b'*'));
    if !is_open_ended && template.as_bytes().last() != path.as_bytes().last() {
        return None;
    }
    let ending = template.bytes().rev().take_while(|byte| !matches!(byte, b'}' | b'*' | b'/')).count();
    if !path.ends_with(&template[template.len() - ending..]) {
        return None;
    }
    if !has_its_folders(template, path) {
        return None;
    }
    let mut found = Match::default();
    let mut segments = path.rsplit('/');
    let mut matched_bytes = 0;
    for piece in template.rsplit('/') {
        let segment = segments.next()?;
        let is_folder = matched_bytes > 0;
        let name = if is_folder { as_folder(segment) } else { segment };
        if name.len() > LONGEST_SEGMENT || !segment_matches(piece, name, &mut found) {
            return None;
        }
        matched_bytes += segment.len() + '/'.len_utf8();
    }
    found.root = &path[..path.len() + '/'.len_utf8() - matched_bytes];
    Some(found)
}

/// Whether the path's folders start as the template's do, which is far quicker to see than what placeholders stand for.
fn has_its_folders(template: &str, path: &str) -> bool {
    let is_slash = |byte: &u8| *byte == b'/';
    let mut folders = path.as_bytes().rsplit(is_slash).skip(1);
    template.as_bytes().rsplit(is_slash).skip(1).all(|piece| {
        let spelt = piece.iter().take_while(|byte| !matches!(byte, b'{' | b'*')).count();
        folders.next().is_some_and(|folder| folder.starts_with(&piece[..spelt]))
    })
}

fn segment_matches<'a>(template: &'static str, text: &'a str, found: &mut Match<'a>) -> bool {
    let Some(start) = template.bytes().position(|byte| matches!(byte, b'{' | b'*')) else { return template == text };
    let Some(text) = text.strip_prefix(&template[..start]) else { return false };
    let braced = template[start..].strip_prefix('{').and_then(|rest| rest.split_once('}'));
    let (placeholder, after) = braced.unwrap_or(("", &template[start + 1..]));
    if after.is_empty() {
        found.parts.push(Part { placeholder, text });
        return !text.is_empty();
    }
    // Kubernetes' names hold no underscore, which is why collectors join them with one.
    let longest = if braced.is_some() { text.find('_').unwrap_or(text.len()) } else { text.len() };
    let parts_before = found.parts.len();
    for end in (1..=longest).filter(|end| text.is_char_boundary(*end)) {
        if segment_matches(after, &text[end..], found) {
            found.parts.push(Part { placeholder, text: &text[..end] });
            return true;
        }
        found.parts.truncate(parts_before);
    }
    false
}
