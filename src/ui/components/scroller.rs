//! Scrolls through any number of rows while only those in view exist.

use leptos::html::Div;
use leptos::prelude::*;

use crate::ui::browser;

/// Browsers cannot lay out an element much taller than this, so a longer list is scrolled to scale.
const TALLEST_PIXELS: f64 = 8_000_000.0;
/// Rows are asked for in blocks of this many.
const BLOCK: usize = 8;
/// One above the view, one below, and one for the part of a block that is scrolled past.
const SPARE_BLOCKS: usize = 3;
/// A row that is this close to the top counts as at the top, since scroll positions are rounded.
const ROW_TOLERANCE: f64 = 0.01;
/// How many lines' worth of the rows before it show above the first uneven row.
const LINES_OF_CONTEXT: usize = 4;
/// Until the element has been measured.
const FIRST_SIZE: Size = Size { width: 800.0, height: 600.0 };

#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

/// The rows to ask for.
#[derive(Clone, Copy, PartialEq)]
pub struct RowWindow {
    pub offset: usize,
    pub limit: usize,
}

/// How far a list can be scrolled.
struct Travel {
    /// The last row that can be at the top.
    rows: f64,
    pixels: f64,
}

#[derive(Clone, Copy)]
pub struct Scroller {
    pub node: NodeRef<Div>,
    /// Whether rows may be taller than `row_height`. They must then be [`Self::arranged`].
    pub is_uneven: RwSignal<bool>,
    pub size: RwSignal<Size>,
    length: RwSignal<usize>,
    row_height: f64,
    /// The height of a header that sticks above the rows.
    header_height: f64,
    scroll_top: RwSignal<f64>,
}

impl Scroller {
    pub fn new(row_height: f64) -> Self {
        Self::below_header(row_height, 0.0)
    }

    pub fn below_header(row_height: f64, header_height: f64) -> Self {
        let scroller = Self {
            node: NodeRef::new(),
            is_uneven: RwSignal::default(),
            size: RwSignal::new(FIRST_SIZE),
            length: RwSignal::default(),
            row_height,
            header_height,
            scroll_top: RwSignal::default(),
        };
        Effect::new(move || {
            if let Some(element) = scroller.node.get() {
                scroller.measure(&element);
                browser::on_resize(&element.clone(), move || scroller.measure(&element));
            }
        });
        scroller
    }

    fn measure(self, element: &web_sys::Element) {
        let height = f64::from(element.client_height()) - self.header_height;
        self.size.set(Size { width: element.client_width().into(), height });
    }

    /// Takes the number of rows from an answer that itself depends on this scroller.
    pub fn follow_length(self, length: Memo<Option<usize>>) {
        Effect::new(move || self.set_length(length.get().unwrap_or(0)));
    }

    pub fn set_length(self, length: usize) {
        self.length.set(length);
    }

    pub fn on_scroll(self) {
        if let Some(element) = self.node.get_untracked() {
            self.scroll_top.set(element.scroll_top().into());
        }
    }

    fn rows_in_view(self) -> f64 {
        (self.size.get().height / self.row_height).max(1.0)
    }

    fn travel(self) -> Travel {
        let last_page = if self.is_uneven.get() { 1.0 } else { self.rows_in_view() };
        let rows = (self.length.get() as f64 - last_page).max(0.0);
        Travel { rows, pixels: (rows * self.row_height).min(TALLEST_PIXELS) }
    }

    /// The height to scroll through, for a style.
    pub fn height(self) -> String {
        let travel = self.travel();
        let pixels = if travel.rows > 0.0 || self.is_uneven.get() {
            travel.pixels + self.size.get().height
        } else {
            self.length.get() as f64 * self.row_height
        };
        format!("{pixels}px")
    }

    /// With the fraction of it that is scrolled past.
    fn top_row(self) -> f64 {
        let travel = self.travel();
        if travel.pixels > 0.0 { (self.scroll_top.get() / travel.pixels * travel.rows).min(travel.rows) } else { 0.0 }
    }

    pub fn first_in_view(self) -> usize {
        (self.top_row() + ROW_TOLERANCE) as usize
    }

    pub fn window(self) -> RowWindow {
        let (top_row, in_view) = (self.first_in_view(), self.rows_in_view() as usize);
        if self.is_uneven.get() {
            return RowWindow { offset: top_row.saturating_sub(in_view), limit: 2 * in_view + 1 };
        }
        RowWindow { offset: (top_row / BLOCK).saturating_sub(1) * BLOCK, limit: in_view + SPARE_BLOCKS * BLOCK }
    }

    /// Uneven rows before the first in view fill whatever room the others leave, so that the end has no blank below it.
    pub fn arranged(self, offset: usize, mut rows: Vec<AnyView>) -> AnyView {
        if !self.is_uneven.get() {
            return rows.into_any();
        }
        let later = rows.split_off(self.first_in_view().saturating_sub(offset).min(rows.len()));
        let context = rows.len().min(LINES_OF_CONTEXT) as f64 * self.row_height;
        view! {
            <div class="uneven" style=format!("height: {}px; --context: {context}px", self.size.get().height)>
                <div>{rows}</div>
                <div>{later}</div>
            </div>
        }
        .into_any()
    }

    /// The transform that puts rows from `offset` on where they belong.
    pub fn transform(self, offset: usize) -> String {
        let below_top = if self.is_uneven.get() { 0.0 } else { (offset as f64 - self.top_row()) * self.row_height };
        format!("translateY({}px)", (self.scroll_top.get() + below_top).round())
    }

    /// The full height to scroll through, with the rows from `offset` on in their place.
    pub fn rows(self, offset: Memo<Option<usize>>, rows: AnyView) -> AnyView {
        view! {
            <div class="rows" style:height=move || self.height()>
                <div style:transform=move || self.transform(offset.get().unwrap_or(0))>{rows}</div>
            </div>
        }
        .into_any()
    }

    pub fn scroll_to(self, row: f64) {
        let Some(element) = self.node.get_untracked() else { return };
        let travel = untrack(|| self.travel());
        let pixels = row.max(0.0) / travel.rows.max(f64::EPSILON) * travel.pixels;
        element.set_scroll_top(pixels.min(travel.pixels + self.header_height).ceil() as i32);
        self.on_scroll();
    }

    /// Scrolls no further than it takes to show a row.
    fn reveal(self, row: usize) {
        let row = row as f64;
        let top_row = untrack(|| self.top_row());
        let rows_in_view = untrack(|| self.rows_in_view());
        if row < top_row || self.is_uneven.get_untracked() {
            self.scroll_to(row);
        } else if row + 1.0 > top_row + rows_in_view {
            self.scroll_to(row + 1.0 - rows_in_view);
        }
    }

    /// Moves a cursor by a key and keeps it in view. Gives its row, or `None` where the key is not one that moves.
    pub fn move_cursor(self, cursor: RwSignal<Option<usize>>, key: &str) -> Option<usize> {
        let last = self.length.get_untracked().checked_sub(1)?;
        let page = untrack(|| self.rows_in_view()) as usize;
        let present = cursor.get_untracked();
        let wanted = match key {
            "ArrowDown" | "j" => present.map_or(0, |row| row + 1),
            "ArrowUp" | "k" => present.unwrap_or(0).saturating_sub(1),
            "PageDown" => present.unwrap_or(0) + page,
            "PageUp" => present.unwrap_or(0).saturating_sub(page),
            "Home" => 0,
            "End" => last,
            _ => return None,
        };
        let row = wanted.min(last);
        self.reveal(row);
        cursor.set(Some(row));
        Some(row)
    }
}
