//! Why a worker stopped, and whether that was for want of memory.

/// A worker that dies with this much memory has most likely run out of it.
const FULL_BYTES: f64 = (2_u64 << 30) as f64;

/// What is said on running out of memory, in lower case.
const OUT_OF_MEMORY: [&str; 6] = [
    // Rust's `alloc`.
    "capacity overflow",
    "memory allocation of",
    // V8, SpiderMonkey and JavaScriptCore.
    "out of memory",
    // V8.
    "array buffer allocation failed",
    "maximum memory size exceeded",
    // SpiderMonkey.
    "failed to grow memory",
];

#[derive(Clone, PartialEq)]
pub struct Death {
    pub cause: String,
    /// The file that it was reading.
    pub path: Option<String>,
    pub out_of_memory: bool,
}

impl Death {
    pub(super) fn new(cause: String, path: Option<String>, memory: f64) -> Self {
        let lower_case = cause.to_ascii_lowercase();
        let out_of_memory = memory > FULL_BYTES || OUT_OF_MEMORY.iter().any(|message| lower_case.contains(message));
        Self { cause, path, out_of_memory }
    }
}
