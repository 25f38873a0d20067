//! The Web Worker.

fn main() {
    dumpscope::worker::run();
}
