//! The part of a comparison that the filter and the namespace leave.

use regex::bytes::Regex;

use super::{
    Compared, Contrast, Dumps, Era, Fate, Located, NewPattern, ObjectChange, Outcome, Relation, Topic, kind_of,
};
use crate::api::view::Scope;
use crate::model::{difference, words};
use crate::query::Item;
use crate::query::filter::{Equations, Filter, is_named};

pub struct Selection<'a> {
    pub compared: &'a Compared,
    pub dumps: Dumps<'a>,
    /// Every topic, with those of its contrasts that are left.
    pub topics: Vec<(&'a Topic, Vec<&'a Contrast>)>,
    findings: Vec<(Outcome, usize)>,
    /// `None` unless both dumps have logs.
    pub patterns: Option<Vec<&'a NewPattern>>,
    pub changes: Vec<&'a ObjectChange>,
    /// How much the filter hides, and what is wrong with it.
    pub hint: String,
}

impl Compared {
    pub fn select<'a>(&'a self, dumps: Dumps<'a>, scope: &Scope) -> Selection<'a> {
        let filter = Filter::parse(scope, Equations::AreLabelSelectors);
        let sieve = Sieve { dumps, scope, filter, relation: self.kinship.relation };
        let contrasts =
            |topic: &'a Topic| topic.contrasts.iter().filter(|own| sieve.keeps_contrast(topic, own)).collect();
        let patterns = self.patterns.listed.as_ref();
        let mut selection = Selection {
            compared: self,
            dumps,
            topics: self.topics.iter().map(|topic| (topic, contrasts(topic))).collect(),
            findings: self.findings.iter().copied().filter(|own| sieve.keeps_finding(own.0.era(), own.1)).collect(),
            patterns: patterns.map(|listed| listed.iter().filter(|own| sieve.keeps_pattern(own)).collect()),
            changes: self.changes.listed.iter().filter(|change| sieve.keeps_change(change)).collect(),
            hint: sieve.filter.hint.clone(),
        };
        if selection.rows() < self.rows() {
            let (hidden, all) =
                (words::grouped((self.rows() - selection.rows()) as u64), words::count(self.rows(), "row"));
            selection.hint = format!("The filter hides {hidden} of {all}. {}", selection.hint).trim_end().into();
        }
        selection
    }

    fn rows(&self) -> usize {
        let contrasts: usize = self.topics.iter().map(|topic| topic.contrasts.len()).sum();
        contrasts + self.findings.len() + self.patterns.listed.as_ref().map_or(0, Vec::len) + self.changes.listed.len()
    }
}

impl<'a> Selection<'a> {
    /// Indexes in the dump of [`Outcome::era`].
    pub fn findings(&self, outcome: Outcome) -> Vec<usize> {
        self.findings.iter().filter(|(own, _)| *own == outcome).map(|(_, index)| *index).collect()
    }

    /// Each kind with its changes, the most telling first.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &[&'a ObjectChange])> {
        let runs = self.changes.chunk_by(|one, next| kind_of(&one.reference) == kind_of(&next.reference));
        runs.filter_map(|run| Some((kind_of(&run.first()?.reference), run)))
    }

    /// The number of its rows of all sorts.
    fn rows(&self) -> usize {
        let contrasts: usize = self.topics.iter().map(|(_, contrasts)| contrasts.len()).sum();
        contrasts + self.findings.len() + self.patterns.as_ref().map_or(0, Vec::len) + self.changes.len()
    }

    /// The counts of findings and objects, in two sentences.
    pub fn summary(&self) -> String {
        let [new, resolved, only_before, persisting, unsure_before, unsure_after] =
            Outcome::ALL.map(|outcome| self.findings(outcome).len());
        let [added, removed, changed] = Fate::counts(&self.changes);
        let (findings, objects) = if self.compared.kinship.relation.is_apart() {
            (
                format!("{only_before} only before, {new} only after and {persisting} in both"),
                format!("{removed} only before, {added} only after and {changed} different"),
            )
        } else {
            (
                format!("{new} new, {resolved} resolved and {persisting} persisting"),
                format!("{added} added, {removed} removed and {changed} changed"),
            )
        };
        match unsure_before + unsure_after {
            0 => format!("Findings: {findings}. Objects: {objects}."),
            unsure => format!("Findings: {findings}; {unsure} unconfirmed. Objects: {objects}."),
        }
    }
}

struct Sieve<'a> {
    dumps: Dumps<'a>,
    scope: &'a Scope,
    filter: Filter,
    relation: Relation,
}

fn fits(pattern: &Regex, text: &str) -> bool {
    pattern.is_match(text.as_bytes())
}

impl Sieve<'_> {
    /// Words are sought in the object's name, and by `shows`.
    fn keeps(&self, located: Option<Located>, shows: &dyn Fn(&Regex) -> bool) -> bool {
        let Some(located) = located else {
            // What is of no object has no namespace, kind or label, and answers to words alone.
            return self.scope.namespace.is_empty()
                && (self.filter.is_empty() || self.filter.sought().is_some_and(shows));
        };
        let has_text = |pattern: &Regex| is_named(self.dumps.object(located), pattern) || shows(pattern);
        self.filter.matches_with(self.dumps.of(located.era), Item::Object(located.id), &has_text)
    }

    fn keeps_contrast(&self, topic: &Topic, contrast: &Contrast) -> bool {
        let texts = [Some(topic.title), Some(&contrast.name), contrast.before.as_deref(), contrast.after.as_deref()];
        self.keeps(contrast.object, &|pattern| texts.iter().flatten().any(|text| fits(pattern, text)))
    }

    fn keeps_finding(&self, era: Era, index: usize) -> bool {
        let finding = &self.dumps.of(era).findings[index];
        let shows = |pattern: &Regex| fits(pattern, &finding.name()) || fits(pattern, &finding.summary());
        [&finding.subject]
            .into_iter()
            .chain(&finding.affected)
            .any(|id| self.keeps(Some(Located { era, id: *id }), &shows))
    }

    fn keeps_pattern(&self, new: &NewPattern) -> bool {
        new.examples.iter().any(|(log, _)| {
            let pod = self.dumps.after.dump.log(*log).0.pod.map(|id| Located { era: Era::After, id });
            self.keeps(pod, &|pattern| fits(pattern, &new.pattern))
        })
    }

    fn keeps_change(&self, change: &ObjectChange) -> bool {
        let in_field = |pattern: &Regex, field: &difference::Difference| {
            let mut values = [&field.before, &field.after].into_iter().filter(|value| !value.is_null());
            fits(pattern, &field.path.to_string()) || values.any(|value| fits(pattern, &difference::text(value)))
        };
        self.keeps(Some(change.object), &|pattern| {
            fits(pattern, change.fate.word())
                || fits(pattern, change.fate.label(self.relation))
                || fits(pattern, &change.reference)
                || change.differences.iter().any(|field| in_field(pattern, field))
        })
    }
}
