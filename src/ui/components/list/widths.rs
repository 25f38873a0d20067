//! The widths of a list's columns, and what the user has asked of them.

use std::cell::RefCell;

use leptos::prelude::*;

use crate::api::view::{Column, List, Need};
use crate::api::widths::{self, NARROWEST, Wish, Wishes};
use crate::ui::app::app;
use crate::ui::components::scroller::Scroller;

/// The padding of a row, in pixels.
const ROW_INDENT: f64 = 12.0;

thread_local! {
    /// They outlast a list's screen, and not the tab.
    static REMEMBERED: RefCell<Vec<(List, Wishes)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy)]
pub struct Widths {
    list: List,
    columns: Memo<Option<Vec<Column>>>,
    wishes: RwSignal<Wishes>,
    room: Memo<u16>,
    pixels: Memo<Vec<u16>>,
    /// Whether each column has any room.
    pub shown: Memo<Vec<bool>>,
}

impl Widths {
    pub fn new(list: List, columns: Memo<Option<Vec<Column>>>, scroller: Scroller) -> Self {
        let earlier = REMEMBERED.with_borrow(|all| Some(all.iter().find(|(own, _)| *own == list)?.1.clone()));
        let wishes = RwSignal::new(earlier.unwrap_or_default());
        let room = Memo::new(move |_| (scroller.size.get().width - ROW_INDENT) as u16);
        let sort = app().router.memo(|route| route.sort.clone());
        let pixels = Memo::new(move |_| {
            widths::fit(columns.read().as_deref().unwrap_or_default(), room.get(), &sort.read(), &wishes.read())
        });
        let shown = Memo::new(move |_| pixels.read().iter().map(|width| *width > 0).collect());
        Self { list, columns, wishes, room, pixels, shown }
    }

    pub fn of(self, position: usize) -> u16 {
        self.pixels.read().get(position).copied().unwrap_or(0)
    }

    pub fn room(self) -> u16 {
        self.room.get()
    }

    /// The number of columns that have something to show, and do not.
    pub fn left_out(self) -> usize {
        let (columns, shown) = (self.columns.read(), self.shown.read());
        let all = columns.iter().flatten().zip(shown.iter());
        all.filter(|(column, is_shown)| !**is_shown && column.need != Need::Empty).count()
    }

    /// For a style. They are shares, so that a row fits its list even in the moment before a new size is known.
    pub fn tracks(self) -> String {
        let mut tracks = String::from("--columns:");
        let mut spare = self.room();
        for width in self.pixels.read().iter().filter(|width| **width > 0) {
            tracks += &format!(" minmax(0, {width}fr)");
            spare = spare.saturating_sub(*width);
        }
        tracks + &format!(" minmax(0, {spare}fr)")
    }

    /// The columns before it keep their widths, so that its edge stays under the pointer.
    pub fn resize(self, position: usize, width: i32) {
        let pixels = self.pixels.get_untracked();
        let mut room = self.room.get_untracked();
        for (before, own) in pixels.into_iter().enumerate().take(position).filter(|(_, own)| *own > 0) {
            self.wish(before, Wish::Pixels(own));
            room = room.saturating_sub(own);
        }
        self.wish(position, Wish::Pixels(width.min(room.into()).max(NARROWEST.into()) as u16));
    }

    pub fn fit_to_content(self, position: usize) {
        if let Some(column) = self.column(position) {
            self.resize(position, column.width.into());
        }
    }

    pub fn toggle(self, position: usize) {
        self.wish(position, if untrack(|| self.of(position)) > 0 { Wish::Hidden } else { Wish::Shown });
    }

    pub fn reset(self) {
        self.set(Vec::new());
    }

    fn column(self, position: usize) -> Option<Column> {
        self.columns.read_untracked().as_ref()?.get(position).cloned()
    }

    fn wish(self, position: usize, wish: Wish) {
        let Some(column) = self.column(position) else { return };
        let mut wishes = self.wishes.get_untracked();
        wishes.retain(|(title, _)| *title != column.title);
        wishes.push((column.title, wish));
        self.set(wishes);
    }

    fn set(self, wishes: Wishes) {
        REMEMBERED.with_borrow_mut(|all| {
            all.retain(|(list, _)| *list != self.list);
            all.push((self.list, wishes.clone()));
        });
        self.wishes.set(wishes);
    }
}
