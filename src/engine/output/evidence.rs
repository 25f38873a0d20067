//! A finding as it leaves the engine, where the files behind its evidence can be read again.

use crate::engine::Engine;
use crate::report::finding::Finding;

impl Engine {
    /// `index` is a place in the analysis' findings.
    pub fn reported_finding(&self, index: usize) -> Finding {
        Finding::new(&self.analysis.dump, &self.analysis.findings[index])
    }
}
