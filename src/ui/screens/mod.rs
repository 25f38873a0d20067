//! The screens. Each has a folder, which describes it in a [`Screen`], and a line in [`GROUPS`].

mod case;
mod cluster;
mod compare;
mod lists;
mod logs;
mod map;
mod overview;
mod search;
mod timeline;

use leptos::prelude::AnyView;

use crate::api::route::ScreenName;
use crate::api::view::List;

/// In the order of the navigation.
pub static GROUPS: [Group; 4] = [
    Group { title: "", screens: &[&overview::SCREEN, &cluster::SCREEN] },
    Group { title: "Investigate", screens: &[&timeline::SCREEN, &logs::SCREEN, &lists::EVENTS, &map::SCREEN] },
    Group {
        title: "Objects",
        screens: &[&lists::PODS, &lists::SERVICES, &lists::WORKLOADS, &lists::NODES, &lists::RESOURCES],
    },
    Group { title: "Tools", screens: &[&search::SCREEN, &compare::SCREEN, &case::SCREEN, &lists::SOURCES] },
];

pub static FIRST: &Screen = &overview::SCREEN;

const FILTER_PROMPT: &str = "Filter: words, -not, status:, node:, app=web";

pub struct Group {
    pub title: &'static str,
    pub screens: &'static [&'static Screen],
}

pub struct Screen {
    pub name: ScreenName,
    pub title: &'static str,
    /// Leads to it after `g`.
    pub key: &'static str,
    pub badge: Badge,
    /// `None` where the filter and the namespace do not apply.
    pub filter_prompt: Option<&'static str>,
    pub view: fn() -> AnyView,
    /// Is offered the keys that nothing else wants, and gives whether it took one.
    pub on_key: fn(&str) -> bool,
}

impl PartialEq for Screen {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The number beside a screen's title.
#[derive(Clone, Copy)]
pub enum Badge {
    None,
    ActiveFindings,
    Rows(List),
}

fn no_keys(_: &str) -> bool {
    false
}

pub fn all() -> impl Iterator<Item = &'static Screen> {
    GROUPS.iter().flat_map(|group| group.screens).copied()
}

pub fn named(name: &ScreenName) -> Option<&'static Screen> {
    all().find(|screen| screen.name == *name)
}
