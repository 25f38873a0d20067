//! Fields with their values before and after a change.

use leptos::prelude::*;

use super::cells::table_head;
use crate::model::words;

/// A longer value ends in an ellipsis.
const LONGEST_VALUE: usize = 2000;

pub fn changed_fields(fields: &[(String, String, String)]) -> Option<AnyView> {
    let row = |(path, before, after): &(String, String, String)| {
        view! {
            <tr>
                <th scope="row">{breakable(path)}</th>
                <td class="before">{words::shorten(before, LONGEST_VALUE)}</td>
                <td class="after">{words::shorten(after, LONGEST_VALUE)}</td>
            </tr>
        }
    };
    let table = || {
        view! {
            <table class="fields">
                {table_head(["Field", "Before", "After"].map(String::from).into())}
                <tbody>{fields.iter().map(row).collect_view()}</tbody>
            </table>
        }
    };
    (!fields.is_empty()).then(|| table().into_any())
}

/// A path wraps after a dot, and not inside a name.
fn breakable(path: &str) -> AnyView {
    let step = |step: &str| view! { {step.to_owned()} <wbr /> };
    path.split_inclusive('.').map(step).collect_view().into_any()
}
