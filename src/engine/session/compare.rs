//! The requests that need the second dump.

use super::call::Dispatch;
use super::{Refusal, Session};
use crate::api::protocol::Side;
use crate::api::questions::{GetComparedPart, GetComparison, WriteComparedFinding, WriteComparison};
use crate::api::view::{COMPARED_FILE, Place};
use crate::engine::Engine;
use crate::report::compare::Dumps;
use crate::screens::compare::Comparisons;

impl Session {
    /// Files for the open dump join it. Those for the other side are a second dump in place of the last.
    pub(super) fn engine_to_add_to(&mut self, side: Side) -> &mut Engine {
        if side == Side::Compared {
            self.forget_compared();
        }
        self.engine_mut(side)
    }

    pub(super) fn engine_mut(&mut self, side: Side) -> &mut Engine {
        self.comparisons = Comparisons::default();
        match side {
            Side::Open => &mut self.open,
            Side::Compared => &mut self.compared,
        }
    }

    pub(super) fn forget_compared(&mut self) {
        self.comparisons = Comparisons::default();
        self.compared = Engine::new(self.store.clone());
    }

    pub(super) fn answer_on_comparisons(&self, on: &mut Dispatch) {
        on.answer(|GetComparison { query }| self.comparisons.page(self.dumps(query.earlier), &query));
        on.try_answer(|GetComparedPart { query, name }| {
            let part = self.comparisons.part(self.dumps(query.earlier), &query, &name);
            part.ok_or_else(|| Refusal::Failed("The comparison no longer has this part.".into()))
        });
        on.text(|WriteComparedFinding { index, redaction }| Ok(self.compared.finding_as_markdown(index, redaction)?));
        on.text(|WriteComparison { format, noise, earlier, redaction }| {
            let (earlier, later) = self.earlier_and_later(earlier);
            Ok(earlier.diff(later, format, noise, redaction)?)
        });
    }

    fn earlier_and_later(&self, earlier: Side) -> (&Engine, &Engine) {
        match earlier {
            Side::Open => (&self.open, &self.compared),
            Side::Compared => (&self.compared, &self.open),
        }
    }

    fn dumps(&self, earlier: Side) -> Dumps<'_> {
        let (earlier, later) = self.earlier_and_later(earlier);
        Dumps { before: &earlier.analysis, after: &later.analysis }
    }

    /// The dump that a place lies in, and the place as that dump names it.
    pub(super) fn holder_of(&self, place: &Place) -> (Side, &Engine, Place) {
        match place.file.strip_prefix(COMPARED_FILE) {
            Some(file) => (Side::Compared, &self.compared, Place { file: file.into(), ..place.clone() }),
            None => (Side::Open, &self.open, place.clone()),
        }
    }
}
