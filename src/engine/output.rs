//! What leaves the engine as text: reports, comparisons and exports.

mod evidence;

use std::io;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Engine;
use crate::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use crate::api::questions::GetYaml;
use crate::api::view::{FieldColumn, Format, Scope, Yaml};
use crate::link::Dump;
use crate::model::json_path::JsonPath;
use crate::model::tree::Tree;
use crate::privacy::redact::Redactor;
use crate::query::Item;
use crate::read;
use crate::read::record::Record;
use crate::report::compare::json::Diff;
use crate::report::compare::{Compared, Dumps, Era};
use crate::report::export::{self, Options};
use crate::report::json::Report;
use crate::report::prose;

fn redacted<T: Serialize + DeserializeOwned>(data: T, redaction: Redaction, dumps: &[&Dump]) -> serde_json::Result<T> {
    match redaction {
        Redaction::On => Redactor::new(dumps).apply(&data),
        Redaction::Off => Ok(data),
    }
}

impl Engine {
    pub fn report(&self, format: Format, redaction: Redaction) -> serde_json::Result<String> {
        let dump = &self.analysis.dump;
        let findings = (0..self.analysis.findings.len()).map(|index| self.reported_finding(index)).collect();
        let mut report = Report::new(&self.analysis, findings);
        if format == Format::Json {
            report.add_lists(dump);
        }
        prose::report(&redacted(report, redaction, &[dump])?, format)
    }

    pub fn finding_as_markdown(&self, index: usize, redaction: Redaction) -> serde_json::Result<String> {
        if index >= self.analysis.findings.len() {
            return Ok(String::new());
        }
        Ok(prose::finding(&redacted(self.reported_finding(index), redaction, &[&self.analysis.dump])?))
    }

    pub fn diff(&self, after: &Self, format: Format, noise: Noise, redaction: Redaction) -> serde_json::Result<String> {
        self.diff_within(after, &Scope::default(), format, noise, redaction)
    }

    /// The part of the comparison that a namespace and a filter leave.
    pub fn diff_within(
        &self,
        after: &Self,
        scope: &Scope,
        format: Format,
        noise: Noise,
        redaction: Redaction,
    ) -> serde_json::Result<String> {
        let dumps = Dumps { before: &self.analysis, after: &after.analysis };
        let reported = |era, index| if era == Era::Before { self } else { after }.reported_finding(index);
        let diff = Diff::new(&Compared::new(dumps, noise).select(dumps, scope), &reported);
        prose::diff(&redacted(diff, redaction, &[&self.analysis.dump, &after.analysis.dump])?, format)
    }

    /// The whole item of a trimmed record, from its origin.
    pub fn reread(&self, record: &Record) -> Option<Tree> {
        let whole = read::reread(&self.bytes(record.origin).ok()?.to_vec().ok()?)?;
        // The origin may be a wrapper around the record, such as a watch event.
        (whole.root().text_at("metadata.name") == record.root().text_at("metadata.name")).then_some(whole)
    }

    pub fn export(
        &self,
        items: &[Item],
        format: Format,
        managed_fields: ManagedFields,
        secrets: Secrets,
        out: &mut dyn io::Write,
    ) -> io::Result<()> {
        let options = Options { managed_fields, secrets, reread: &|record| self.reread(record) };
        export::write(&self.analysis, items, format, options, out)
    }

    pub fn yaml(&self, key: &str, managed_fields: ManagedFields, secrets: Secrets) -> Option<Yaml> {
        let options = Options { managed_fields, secrets, reread: &|record| self.reread(record) };
        export::view(&self.analysis, self.analysis.find(key)?, options)
    }

    /// A column for the field on one line of what [`Self::yaml`] shows. Fails with a sentence for the user.
    pub fn field_column(&self, shown: &GetYaml, line: usize) -> Result<FieldColumn, &'static str> {
        let GetYaml { ref key, managed_fields, secrets } = *shown;
        let options = Options { managed_fields, secrets, reread: &|record| self.reread(record) };
        let found = self
            .analysis
            .find(key)
            .and_then(|item| Some((item, export::path_at_line(&self.analysis, item, options, line)?)));
        let (item, path) = found.ok_or("This line shows no field.")?;
        if JsonPath::parse(&path).is_ok_and(|path| path.find(self.analysis.fields(item)).is_empty()) {
            return Err("Lists do not hold this field, so its column would be empty.");
        }
        Ok(self.lists.field_column(&self.analysis, item, path))
    }
}
