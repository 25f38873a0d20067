//! Scrolls through any number of rows while only those in view exist.

use leptos::html::Div;
use leptos::prelude::*;

use super::browser;

/// Browsers cannot lay out an element much taller than this, so a longer list is scrolled to scale.
const TALLEST: f64 = 8_000_000.0;
/// Rows are asked for in blocks of this many, with one block to spare on each side.
const BLOCK: usize = 8;

#[derive(Clone, Copy)]
pub struct Scroller {
    pub node: NodeRef<Div>,
    pub length: RwSignal<usize>,
    /// Whether rows may be taller than `row_height`. The first row in view then always starts at the top.
    pub uneven: RwSignal<bool>,
    row_height: f64,
    /// The height of a header that sticks above the rows.
    header: f64,
    top: RwSignal<f64>,
    pub size: RwSignal<(f64, f64)>,
}

impl Scroller {
    pub fn new(row_height: f64, header: f64) -> Self {
        let (node, length, uneven, top) = Default::default();
        let scroller = Self { node, length, uneven, row_height, header, top, size: RwSignal::new((800.0, 600.0)) };
        Effect::new(move || {
            let Some(element) = scroller.node.get() else { return };
            let measured = element.clone();
            let measure = move || {
                scroller.size.set((measured.client_width().into(), f64::from(measured.client_height()) - header))
            };
            measure();
            browser::on_resize(&element, measure);
        });
        scroller
    }

    pub fn on_scroll(self) {
        self.node.get_untracked().iter().for_each(|element| self.top.set(element.scroll_top().into()));
    }

    fn in_view(self) -> f64 {
        (self.size.get().1 / self.row_height).max(1.0)
    }

    /// The last row that can be at the top, and how far the list must be scrolled for that.
    fn travel(self) -> (f64, f64) {
        let rows = (self.length.get() as f64 - if self.uneven.get() { 1.0 } else { self.in_view() }).max(0.0);
        (rows, (rows * self.row_height).min(TALLEST))
    }

    pub fn height(self) -> String {
        let (rows, pixels) = self.travel();
        format!(
            "{}px",
            if rows > 0.0 || self.uneven.get() {
                pixels + self.size.get().1
            } else {
                self.length.get() as f64 * self.row_height
            }
        )
    }

    /// The row at the top, with the fraction of it that is scrolled past.
    pub fn first(self) -> f64 {
        let (rows, pixels) = self.travel();
        if pixels > 0.0 { (self.top.get() / pixels * rows).min(rows) } else { 0.0 }
    }

    /// The offset and the number of the rows to ask for.
    pub fn window(self) -> (usize, usize) {
        let first = (self.first() + 0.01) as usize;
        (
            if self.uneven.get() { first } else { (first / BLOCK).saturating_sub(1) * BLOCK },
            self.in_view() as usize + 3 * BLOCK,
        )
    }

    /// The transform that puts rows from `offset` on where they belong.
    pub fn shift(self, offset: usize) -> String {
        format!(
            "translateY({}px)",
            (self.top.get() + if self.uneven.get() { 0.0 } else { (offset as f64 - self.first()) * self.row_height })
                .round()
        )
    }

    /// The full height to scroll through, with the rows from `offset` on in their place.
    pub fn rows(self, offset: impl Fn() -> usize + Send + Sync + 'static, rows: AnyView) -> AnyView {
        view! {
            <div class="rows" style:height=move || self.height()>
                <div style:transform=move || self.shift(offset())>{rows}</div>
            </div>
        }
        .into_any()
    }

    pub fn scroll_to(self, row: f64) {
        let (rows, pixels) = untrack(|| self.travel());
        if let Some(element) = self.node.get_untracked() {
            element.set_scroll_top(
                (row.max(0.0) / rows.max(f64::EPSILON) * pixels).min(pixels + self.header).ceil() as i32
            );
            self.on_scroll();
        }
    }

    /// Scrolls no further than it takes to show a row.
    pub fn reveal(self, row: usize) {
        let (first, in_view, row) = untrack(|| (self.first(), self.in_view(), row as f64));
        if row < first || row + 1.0 > first + in_view {
            self.scroll_to(if row < first { row } else { row + 1.0 - in_view });
        }
    }

    /// Where a key moves the cursor, if it is one that does.
    pub fn moved(self, cursor: Option<usize>, key: &str) -> Option<usize> {
        let (last, page) = untrack(|| (self.length.get().checked_sub(1), self.in_view() as usize));
        let row = match (key, cursor) {
            ("ArrowDown" | "j", None) | ("Home", _) => 0,
            ("ArrowDown" | "j", Some(row)) => row + 1,
            ("ArrowUp" | "k", _) => cursor.unwrap_or(0).saturating_sub(1),
            ("PageDown", _) => cursor.unwrap_or(0) + page,
            ("PageUp", _) => cursor.unwrap_or(0).saturating_sub(page),
            ("End", _) => usize::MAX,
            _ => return None,
        };
        Some(row.min(last?)).inspect(|row| self.reveal(*row))
    }
}
