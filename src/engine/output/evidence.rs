//! A finding as it leaves the engine, where the files behind its evidence can be read again.

use crate::diagnose::Evidence;
use crate::engine::Engine;
use crate::report::finding::Finding;

impl Engine {
    /// `index` is a place in the analysis' findings.
    pub fn reported_finding(&self, index: usize) -> Finding {
        let finding = &self.analysis.findings[index];
        Finding::with_lines(&self.analysis.dump, finding, &|evidence| self.line_of(evidence))
    }

    /// Its line in its file, from 1.
    fn line_of(&self, evidence: &Evidence) -> Option<u64> {
        let dump = &self.analysis.dump;
        let origin = evidence.origin(dump)?;
        let text = self.texts.get(origin.file)?;
        if let Evidence::LogLine { log, number, .. } = evidence {
            // A log in an archive is not unpacked again for this.
            let is_whole_file = dump.log(*log).1.origin.start == 0;
            return if is_whole_file { Some(*number) } else { text.line_at(origin.start) };
        }
        let field = evidence.path(dump).and_then(|path| self.locate(origin, &path));
        text.line_at(field.map_or(origin.start, |line| line.start))
    }
}
