//! The page. It holds only what is on screen, asks the worker for the rest, and parses nothing.

mod app;
mod browser;
mod case;
mod components;
mod connection;
mod intake;
mod router;
mod screens;
mod shell;

pub fn run() {
    std::panic::set_hook(Box::new(|panic| browser::fail(&format!("The page met a fault of its own: {panic}"))));
    leptos::mount::mount_to_body(shell::Shell);
}
