//! Kubernetes quantities such as `250m` and `8Gi`.

use super::words;

const SCALES: [(&str, f64); 15] = [
    ("Ki", (1u64 << 10) as f64),
    ("Mi", (1u64 << 20) as f64),
    ("Gi", (1u64 << 30) as f64),
    ("Ti", (1u64 << 40) as f64),
    ("Pi", (1u64 << 50) as f64),
    ("Ei", (1u64 << 60) as f64),
    ("n", 1e-9),
    ("u", 1e-6),
    ("m", 1e-3),
    ("k", 1e3),
    ("M", 1e6),
    ("G", 1e9),
    ("T", 1e12),
    ("P", 1e15),
    ("E", 1e18),
];

/// Kubernetes counts nothing finer than a thousandth.
const MILLIS_IN_ONE: f64 = 1000.0;

pub fn parse(text: &str) -> Option<f64> {
    let (number, scale) = split_scale(text);
    let amount = number.parse::<f64>().ok()? * scale;
    amount.is_finite().then_some(amount)
}

fn split_scale(text: &str) -> (&str, f64) {
    for (suffix, scale) in SCALES {
        if let Some(number) = text.strip_suffix(suffix) {
            return (number, scale);
        }
    }
    (text, 1.0)
}

pub fn format(resource: &str, amount: f64) -> String {
    if resource.contains("memory") || resource.contains("storage") {
        words::bytes(amount as u64)
    } else {
        ((amount * MILLIS_IN_ONE).round() / MILLIS_IN_ONE).to_string()
    }
}
