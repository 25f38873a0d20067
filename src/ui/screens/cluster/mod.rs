//! The platform: its version, update, operators, etcd, alerts and certificates.

mod drawing;

use leptos::prelude::*;

use super::{Badge, Screen, no_keys};
use crate::api::questions::GetCluster;
use crate::api::route::ScreenName;
use crate::api::view::{Cell, ClusterPage, ClusterPart};
use crate::ui::app::app;
use crate::ui::components::cells::{cell, table_head};
use crate::ui::components::messages::{failure, nothing};
use crate::ui::connection::Following;

pub static SCREEN: Screen = Screen {
    name: ScreenName::new("cluster"),
    title: "Cluster",
    key: "k",
    badge: Badge::None,
    filter_prompt: None,
    view: || view! { <ClusterScreen /> }.into_any(),
    on_key: no_keys,
};

#[component]
fn ClusterScreen() -> impl IntoView {
    let answer = Following::new(|| GetCluster { toggled: app().router.with(|route| route.toggled.clone()) });
    view! {
        {failure(answer)}
        <div class="cluster" tabindex="0" data-primary role="group" aria-label="Cluster">
            {move || answer.get().map(|answer| untrack(|| page(&answer)))}
        </div>
    }
}

fn page(page: &ClusterPage) -> AnyView {
    let mut views: Vec<AnyView> = page.remarks.iter().map(remark).collect();
    views.extend(page.parts.iter().map(part));
    if page.parts.is_empty() {
        views.push(nothing("This dump tells nothing of the platform. Add its nodes, or a must-gather."));
    }
    views.into_any()
}

fn remark(text: impl Into<String>) -> AnyView {
    view! { <p class="quiet">{text.into()}</p> }.into_any()
}

fn part(part: &ClusterPart) -> AnyView {
    let title = part.table.title.clone();
    let mut body = Vec::new();
    if !part.chart.is_empty() {
        body.push(drawing::chart(part));
    }
    body.push(table(part));
    body.extend(part.remarks.iter().map(remark));
    if !part.toggle.is_empty() {
        let (id, label) = (title.clone(), part.toggle.clone());
        let toggle = move |_| app().router.toggle(&id);
        body.push(view! { <button type="button" on:click=toggle>{label}</button> }.into_any());
    }
    view! {
        <section>
            <header>
                <h2>{title}</h2>
                {cell(part.status.clone())}
            </header>
            {body}
        </section>
    }
    .into_any()
}

fn table(part: &ClusterPart) -> AnyView {
    let mut columns = part.table.columns.clone();
    let class = if columns.is_empty() { "facts" } else { "records" };
    let has_bars = !part.bars.is_empty();
    if has_bars {
        columns.insert(1, "History".into());
    }
    let row = |(index, cells): (usize, &Vec<Cell>)| {
        let mut contents: Vec<AnyView> = cells.iter().cloned().map(cell).collect();
        if let Some(bars) = part.bars.get(index) {
            contents.insert(1, drawing::bars(bars));
        }
        view! { <tr>{contents.into_iter().map(|content| view! { <td>{content}</td> }).collect_view()}</tr> }.into_any()
    };
    let rows: Vec<AnyView> = part.table.rows.iter().enumerate().map(row).collect();
    view! {
        <table class=class>{(!columns.is_empty()).then(|| table_head(columns))} <tbody>{rows}</tbody></table>
        {has_bars.then(|| drawing::legend(part))}
    }
    .into_any()
}
