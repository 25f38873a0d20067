//! The case that goes with a clean copy of its dump.
//!
//! A quote has lost the surroundings by which cleaning knows a secret. So a pin's names are only used to find its thing
//! in the copy, and the pin is made anew from what stands there.

use crate::api::route::{ParsedLink, Route};
use crate::api::view::{Case, Pin, Scope};
use crate::engine::Engine;
use crate::engine::clean::Cleaned;
use crate::query::Item;
use crate::report::case::pin::{Anchor, Pinned};
use crate::report::sources;

impl Engine {
    /// For the original dump: each pin with the file and the line that it has here, since those hold in the copy too.
    pub fn case_to_clean(&self, mut case: Case) -> serde_json::Result<Case> {
        for (position, pin) in case.pins.iter_mut().enumerate() {
            let pinned = Pinned::read(&pin.record);
            let anew = self.find_again(&pinned).map_or_else(|_| withheld(&pinned, position), |found| found.pinned);
            pin.record = anew.record()?;
        }
        Ok(case)
    }

    /// For the copy, with what [`Self::case_to_clean`] gave.
    pub fn cleaned_case(&self, case: &Case, cleaned: &mut Cleaned) -> serde_json::Result<Case> {
        let mut pins = Vec::new();
        for (position, pin) in case.pins.iter().enumerate() {
            let pinned = with_stand_ins(Pinned::read(&pin.record), cleaned);
            let anew = self.in_copy(&pinned).unwrap_or_else(|| withheld(&pinned, position));
            pins.push(Pin { record: anew.record()?, note: cleaned.text(&pin.note) });
        }
        Ok(Case {
            title: cleaned.text(&case.title),
            notes: cleaned.text(&case.notes),
            pins,
            dump: sources::title(&self.analysis.dump),
            view: self.cleaned_view(&case.view, cleaned),
            previous_view: self.cleaned_view(&case.previous_view, cleaned),
        })
    }

    fn in_copy(&self, pinned: &Pinned) -> Option<Pinned> {
        let at_their_line = || {
            let Anchor::Lines { count, .. } = pinned.anchor else { return None };
            let file = self.analysis.dump.files.iter().position(|file| Some(&file.name) == pinned.file.as_ref())?;
            self.found_lines(file, pinned.line?, count)
        };
        Some(self.find_again(pinned).ok().or_else(at_their_line)?.pinned)
    }

    /// What was typed may be a part of an address or a pattern for one, which no cleaning would know, so it goes.
    fn cleaned_view(&self, fragment: &str, cleaned: &mut Cleaned) -> String {
        if fragment.is_empty() {
            return String::new();
        }
        let Route { screen, scope, zone, view, lanes_by, range, level, with_events, selection, tab, .. } =
            ParsedLink::parse(fragment).route;
        let mut route = Route { screen, zone, view, lanes_by, range, level, with_events, tab, ..Route::default() };
        if let Some(object @ Item::Object(_)) = self.analysis.find(&cleaned.path(&selection)) {
            route.selection = self.analysis.key(object);
        }
        let namespace = cleaned.text(&scope.namespace);
        if self.analysis.dump.objects.iter().any(|object| *object.namespace == *namespace) {
            route.scope = Scope { namespace, ..Scope::default() };
        }
        route.fragment()
    }
}

/// Its number keeps it apart from others of the same time.
fn withheld(pinned: &Pinned, position: usize) -> Pinned {
    Pinned { anchor: Anchor::Withheld, title: format!("Pin {}", position + 1), ..Pinned::default() }.at(pinned.moment())
}

fn with_stand_ins(mut pinned: Pinned, cleaned: &mut Cleaned) -> Pinned {
    let (paths, texts) = match &mut pinned.anchor {
        Anchor::Finding { subject, .. } => (vec![subject], vec![]),
        Anchor::Object { object } => (vec![object], vec![]),
        Anchor::Field { object, path } => (vec![object], vec![path]),
        Anchor::Event { about, reason, name } => (vec![about], vec![reason, name]),
        Anchor::Lines { pod, container, .. } => (Vec::from_iter(pod), Vec::from_iter(container)),
        Anchor::Range { .. } | Anchor::Withheld | Anchor::Unknown => (vec![], vec![]),
    };
    for path in paths.into_iter().chain(&mut pinned.file) {
        *path = cleaned.path(path);
    }
    for text in texts.into_iter().chain([&mut pinned.quote]) {
        *text = cleaned.text(text);
    }
    pinned
}
