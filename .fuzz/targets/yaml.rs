//! What both YAML parsers take, they must read alike.
#![no_main]

use dumpscope::read::{parse_narrow_yaml, parse_yaml};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Some(fast) = parse_narrow_yaml(text)
        && let Ok(general) = parse_yaml(text)
    {
        assert_eq!(fast.root().to_json(), general, "{text:?}");
    }
});
