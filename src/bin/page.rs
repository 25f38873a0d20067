//! The page.

fn main() {
    dumpscope::ui::run();
}
