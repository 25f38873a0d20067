//! The command line.

// Cargo builds every binary for the wasm tests too; there this one is empty.
#![cfg_attr(target_arch = "wasm32", no_main)]
#![cfg(not(target_arch = "wasm32"))]

fn main() -> std::process::ExitCode {
    dumpscope::cli::main()
}
