//! What leaves the engine as text: reports, comparisons and exports.

use std::io;

use super::Engine;
use crate::api::choices::{ManagedFields, Noise, Redaction, Secrets};
use crate::api::view::{Format, Yaml};
use crate::model::tree::Tree;
use crate::privacy::redact::Redactor;
use crate::query::Item;
use crate::read;
use crate::read::record::Record;
use crate::report::export::{self, Options};
use crate::report::json::{Finding, Report};
use crate::report::{compare, prose};

impl Engine {
    pub fn report(&self, format: Format, redaction: Redaction) -> serde_json::Result<String> {
        let report = Report::new(&self.analysis, format == Format::Json);
        Ok(prose::report(
            &if redaction == Redaction::On { Redactor::new(&[&self.analysis.dump]).apply(&report)? } else { report },
            format,
        ))
    }

    pub fn finding_as_markdown(&self, index: usize, redaction: Redaction) -> serde_json::Result<String> {
        let Some(finding) = self.analysis.findings.get(index).map(|finding| Finding::new(&self.analysis.dump, finding))
        else {
            return Ok(String::new());
        };
        Ok(prose::finding(&if redaction == Redaction::On {
            Redactor::new(&[&self.analysis.dump]).apply(&finding)?
        } else {
            finding
        }))
    }

    pub fn diff(&self, after: &Self, format: Format, noise: Noise, redaction: Redaction) -> serde_json::Result<String> {
        let diff = compare::diff(&self.analysis, &after.analysis, noise == Noise::Shown);
        Ok(prose::diff(
            &if redaction == Redaction::On {
                Redactor::new(&[&self.analysis.dump, &after.analysis.dump]).apply(&diff)?
            } else {
                diff
            },
            format,
        ))
    }

    fn reread(&self, record: &Record) -> Option<Tree> {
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
        let reread = |record: &Record| self.reread(record);
        export::write(
            &self.analysis,
            items,
            format,
            Options {
                reread: (managed_fields == ManagedFields::Kept).then_some(&reread),
                reveal: secrets == Secrets::Shown,
            },
            out,
        )
    }

    pub fn yaml(&self, key: &str, managed_fields: ManagedFields, secrets: Secrets) -> Option<Yaml> {
        let reread = |record: &Record| self.reread(record);
        export::view(
            &self.analysis,
            self.analysis.find(key)?,
            Options {
                reread: (managed_fields == ManagedFields::Kept).then_some(&reread),
                reveal: secrets == Secrets::Shown,
            },
        )
    }
}
