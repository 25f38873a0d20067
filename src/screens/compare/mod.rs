//! The Compare screen.

mod changes;
mod findings;
mod links;
mod paging;
mod patterns;
mod topics;

use std::cell::RefCell;
use std::rc::Rc;

use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::api::view::{ComparedPart, ComparedSection, Comparison, ComparisonQuery, PartName, Scope};
use crate::report::compare::{Compared, Dumps, Selection};

/// The comparison that was last made, which serves every filter and every part. It must go when a dump changes.
#[derive(Default)]
pub struct Comparisons {
    last: RefCell<Option<(Noise, Side, Rc<Compared>)>>,
}

/// What the parts of the screen are drawn from.
struct Shown<'a> {
    selection: Selection<'a>,
    earlier: Side,
}

impl Comparisons {
    /// `dumps` are in the order that the query gives them.
    fn compared(&self, dumps: Dumps, query: &ComparisonQuery) -> Rc<Compared> {
        let mut last = self.last.borrow_mut();
        last.take_if(|(noise, earlier, _)| (*noise, *earlier) != (query.noise, query.earlier));
        let (.., compared) =
            last.get_or_insert_with(|| (query.noise, query.earlier, Rc::new(Compared::new(dumps, query.noise))));
        compared.clone()
    }

    pub fn page(&self, dumps: Dumps, query: &ComparisonQuery) -> Comparison {
        let compared = self.compared(dumps, query);
        let shown = Shown { selection: compared.select(dumps, &query.scope), earlier: query.earlier };
        let sections = [
            topics::section(&shown),
            findings::section(&shown),
            patterns::section(&shown),
            changes::section(&shown),
            notes(&compared),
        ];
        let [before, after] = compared.titles.clone();
        Comparison {
            titles: (before, after),
            warning: compared.kinship.warning().unwrap_or_default(),
            verdict: compared.select(dumps, &Scope::default()).summary(),
            hint: shown.selection.hint.clone(),
            sections: sections.into_iter().flatten().collect(),
        }
    }

    /// `None` where the comparison has no such part.
    pub fn part(&self, dumps: Dumps, query: &ComparisonQuery, name: &PartName) -> Option<ComparedPart> {
        let compared = self.compared(dumps, query);
        let shown = Shown { selection: compared.select(dumps, &query.scope), earlier: query.earlier };
        let (sort, which) = name.id.split_once(':')?;
        match sort {
            topics::TOPIC => topics::rows(&shown, which, name.offset),
            findings::OUTCOME => findings::rows(&shown, which, name.offset),
            findings::FINDING => findings::grounds(&shown, which),
            patterns::PATTERNS => patterns::rows(&shown, name.offset),
            changes::KIND => changes::rows(&shown, which, name.offset),
            changes::OBJECT => changes::fields(&shown, which, name.offset),
            changes::WHOLE => changes::whole_values(&shown, which),
            _ => None,
        }
    }
}

fn part_id(sort: &str, which: &str) -> String {
    format!("{sort}:{which}")
}

fn notes(compared: &Compared) -> Option<ComparedSection> {
    let notes = compared.notes();
    let prose = notes.iter().map(|note| note.trim_end_matches('.').into()).collect();
    let content = ComparedPart { prose, ..ComparedPart::default() };
    (!notes.is_empty()).then(|| ComparedSection {
        title: "How they were compared".into(),
        remark: String::new(),
        content,
    })
}
