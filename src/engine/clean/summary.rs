//! What the user is told of a clean copy, and the mapping that they may ask for.

use itertools::Itertools;
use serde::Serialize;
use strum::VariantArray;

use super::Cleaned;
use crate::api::view::CleanSummary;
use crate::engine::LINK_NOT_FOLLOWED;
use crate::model::words;
use crate::privacy::clean::{Category, Pair};

const MAPPING_VERSION: u32 = 1;
const FILE_NAME: &str = "clean-dump.tar.gz";

#[derive(Serialize)]
struct Mapping<'a> {
    version: u32,
    replaced: Vec<&'a Pair>,
    notes: Vec<String>,
}

impl Cleaned {
    pub fn summary(&self) -> CleanSummary {
        let row = |category: &Category| {
            let count = self.cleaner.stand_ins.count(*category);
            [category.title().into(), words::grouped(count.distinct as u64), words::grouped(count.places as u64)]
        };
        // A node's files have hundreds of links, which must not bury the rest.
        let mut left_out = self.left_out.clone();
        left_out.extend(self.links.iter().map(|path| (path.clone(), LINK_NOT_FOLLOWED.into())));
        let loss = match left_out.iter().unique_by(|(path, _)| path).count() {
            0 => "Nothing was left out.".into(),
            count => format!("Left out, in whole or in part: {}.", words::count(count, "file")),
        };
        CleanSummary {
            file_name: FILE_NAME.into(),
            headline: format!("The clean copy has {}. {loss}", words::count(self.files, "file")),
            counts: Category::VARIANTS.iter().map(row).collect(),
            left_out,
            notes: self.notes(),
        }
    }

    /// Each name and address with its stand-in, as JSON. It has no Secret value and no credential.
    pub fn mapping(&self) -> serde_json::Result<String> {
        let mut replaced: Vec<&Pair> = self.cleaner.stand_ins.mapping.iter().collect();
        replaced.sort_by_key(|pair| pair.category);
        Ok(serde_json::to_string_pretty(&Mapping { version: MAPPING_VERSION, replaced, notes: self.notes() })? + "\n")
    }

    fn notes(&self) -> Vec<String> {
        [self.notes.clone(), self.cleaner.stand_ins.notes()].concat()
    }
}
