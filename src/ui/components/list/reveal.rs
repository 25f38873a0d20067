//! Brings the selected row into view, where a link or a jump has chosen it.

use leptos::prelude::*;

use super::ListState;
use crate::api::questions::GetTable;
use crate::api::view::ListQuery;
use crate::ui::app::app;
use crate::ui::connection::Following;

pub fn follow_selection(state: ListState) {
    let found = Following::optional(move || {
        let key = state.selection.get();
        let under_cursor = state.cursor.get_untracked().and_then(|index| state.row_at(index));
        let is_at_hand = key.is_empty() || under_cursor.is_some_and(|row| row.key == key);
        // A new order or filter starts at the top, so only a new selection asks again.
        let query = ListQuery { locate: key, ..state.query.get_untracked() };
        (!is_at_hand).then_some(GetTable { query, offset: 0, limit: 0 })
    });
    let wanted = RwSignal::new(None::<usize>);
    Effect::new(move || {
        let Some(place) = found.current().and_then(|table| table.located) else { return };
        for folder in &place.toggle {
            app().router.toggle(folder);
        }
        wanted.set(Some(place.position));
    });
    Effect::new(move || {
        let Some(position) = wanted.get().filter(|_| state.table.current().is_some()) else { return };
        wanted.set(None);
        // The list has its full height only once it has been drawn.
        request_animation_frame(move || show(state, position));
    });
}

fn show(state: ListState, position: usize) {
    let Some(size) = state.scroller.size.try_get_untracked() else { return };
    let in_view = (size.height / super::ROW_HEIGHT) as usize;
    let first = untrack(|| state.scroller.first_in_view());
    if !(first..first + in_view).contains(&position) {
        state.scroller.scroll_to(position.saturating_sub(in_view / 2) as f64);
    }
    state.cursor.set(Some(position));
}
