//! Buttons, switches and pickers. Each boxes its callbacks, so that its markup is compiled once.

use leptos::html::Select;
use leptos::prelude::*;

use crate::api::route::Route;
use crate::ui::app::app;
use crate::ui::browser;

pub fn button(label: &'static str, action: impl Fn() + 'static) -> AnyView {
    fn boxed(label: &'static str, action: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" on:click=move |_| action()>
                {label}
            </button>
        }
        .into_any()
    }
    boxed(label, Box::new(action))
}

/// A button that stays pressed.
pub fn switch(
    label: impl Into<String>,
    is_on: impl Fn() -> bool + Send + Sync + 'static,
    action: impl Fn() + 'static,
) -> AnyView {
    fn boxed(label: String, is_on: Signal<bool>, action: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" aria-pressed=move || is_on.get().to_string() on:click=move |_| action()>
                {label}
            </button>
        }
        .into_any()
    }
    boxed(label.into(), Signal::derive(is_on), Box::new(action))
}

/// A switch for a signal of its own.
pub fn flag(label: &'static str, is_on: RwSignal<bool>) -> AnyView {
    switch(label, move || is_on.get(), move || is_on.update(|is_on| *is_on = !*is_on))
}

/// Switches of which one is pressed, for a field of the route.
pub fn choice<T: Clone + PartialEq + Send + Sync + 'static>(
    options: impl IntoIterator<Item = (T, impl Into<String>)>,
    read: fn(&Route) -> &T,
    write: fn(&mut Route, T),
) -> AnyView {
    let router = app().router;
    let mut switches = Vec::new();
    for (value, label) in options {
        let chosen = value.clone();
        switches.push(switch(
            label,
            move || router.with(|route| *read(route) == value),
            move || router.go(|route| write(route, chosen.clone())),
        ));
    }
    view! { <span class="choice">{switches}</span> }.into_any()
}

pub struct SelectOption {
    value: String,
    label: String,
}

impl SelectOption {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into(), label: label.into() }
    }
}

pub fn select(
    label: &'static str,
    options: Vec<SelectOption>,
    value: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    fn boxed(
        label: &'static str,
        options: Vec<SelectOption>,
        value: Signal<String>,
        choose: Box<dyn Fn(String)>,
    ) -> AnyView {
        let node = NodeRef::<Select>::new();
        Effect::new(move || {
            if let Some(select) = node.get() {
                select.set_value(&value.read());
            }
        });
        let option = |option: SelectOption| view! { <option value=option.value>{option.label}</option> };
        view! {
            <select aria-label=label title=label node_ref=node on:change=move |event| choose(event_target_value(&event))>
                {options.into_iter().map(option).collect_view()}
            </select>
        }
        .into_any()
    }
    boxed(label, options, value, Box::new(choose))
}

/// An item of a list of commands.
pub fn command(purpose: Option<&'static str>, command: String) -> AnyView {
    view! {
        <li>
            {purpose.map(|purpose| view! { <span class="quiet">{purpose}</span> })}
            <code>{command.clone()}</code>
            {button("Copy", move || browser::copy(command.clone()))}
        </li>
    }
    .into_any()
}
