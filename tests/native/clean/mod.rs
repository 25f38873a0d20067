//! A clean copy of a whole dump.

mod command;
mod diagnosis;
mod forms;
mod layout;
mod leaks;

use std::rc::Rc;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use dumpscope::engine::clean::{self, Choices, Cleaned};
use dumpscope::source::bytes::{Input, Memory, Store};
use regex::bytes::Regex;

use crate::harness::{Files, fixture, untar_gz};

/// Every name and value that must not get out has it.
const MARK: &str = "marked";

struct Copy {
    archive: Vec<u8>,
    files: Files,
    cleaned: Cleaned,
}

impl Copy {
    fn of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        Self::with_words(files, &[])
    }

    fn with_words(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], words: &[&str]) -> Self {
        let own_words = words.iter().map(|word| word.to_string()).collect();
        Self::with_choices(files, &Choices { own_words, excluded: Vec::new() })
    }

    fn with_choices(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], choices: &Choices) -> Self {
        let inputs: Vec<_> =
            files.iter().map(|(path, bytes)| Input::from_memory(path.as_ref(), bytes.as_ref())).collect();
        let (store, mut archive): (Rc<dyn Store>, _) = (Rc::new(Memory::default()), Vec::new());
        let cleaned = clean::write(&inputs, choices, &store, &mut archive, &|_, _| ()).unwrap();
        Self { files: untar_gz(&archive), archive, cleaned }
    }

    /// The planted cluster, and one more file.
    fn beside_site(path: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::of(&[(path, bytes.as_ref()), ("site.yaml", site().as_bytes())])
    }

    fn names(&self) -> Vec<&str> {
        self.files.iter().map(|(name, _)| name.as_str()).collect()
    }

    fn bytes(&self, ending: &str) -> &[u8] {
        let found = self.files.iter().find(|(name, _)| name.ends_with(ending));
        &found.unwrap_or_else(|| panic!("no {ending} in {:?}", self.names())).1
    }

    fn text(&self, ending: &str) -> String {
        String::from_utf8_lossy(self.bytes(ending)).into_owned()
    }

    fn why_left_out(&self, ending: &str) -> &str {
        let found = self.cleaned.left_out.iter().find(|(path, _)| path.ends_with(ending));
        &found.unwrap_or_else(|| panic!("no {ending} in {:?}", self.cleaned.left_out)).1
    }

    fn assert_no_leak(&self) {
        for (name, bytes) in &self.files {
            assert_no_leak(name.as_bytes());
            assert_no_leak(bytes);
        }
    }
}

fn site() -> String {
    fixture("clean/site.yaml").split_once('\n').unwrap().1.into()
}

/// Looks into base64 too.
fn assert_no_leak(bytes: &[u8]) {
    let planted = Regex::new(&format!(r"(?i-u){MARK}|10(\.|-|%2E)77|52\.9\.|fd77|77:77|abc77|77770000")).unwrap();
    let line = bytes.split(|byte| *byte == b'\n').find(|line| planted.is_match(line));
    assert_eq!(line.map(String::from_utf8_lossy), None);
    for run in Regex::new("[A-Za-z0-9+/]{8,}=*").unwrap().find_iter(bytes) {
        let decoded = STANDARD.decode(run.as_bytes()).unwrap_or_default();
        assert!(!planted.is_match(&decoded), "in base64: {}", String::from_utf8_lossy(&decoded));
    }
}

fn decoded(digits: &str) -> String {
    String::from_utf8(STANDARD.decode(digits).unwrap()).unwrap()
}
