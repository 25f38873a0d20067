//! Compares a field with a value that someone typed.

use std::cmp::Ordering;

use crate::model::{quantity, time};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    /// The longer of two that begin alike comes first.
    const SIGNS: [(&str, Self); 7] = [
        ("==", Self::Equal),
        ("=", Self::Equal),
        ("!=", Self::Unequal),
        ("<=", Self::AtMost),
        ("<", Self::Less),
        (">=", Self::AtLeast),
        (">", Self::Greater),
    ];

    /// The operator at the start of a text, and what follows it.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        Self::SIGNS.into_iter().find_map(|(sign, operator)| Some((operator, text.strip_prefix(sign)?)))
    }

    fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, PartialEq, Debug)]
pub struct Comparison {
    pub operator: Operator,
    pub value: String,
}

/// A number, or a quantity such as `500m` and `2Gi`.
pub fn amount(text: &str) -> Option<f64> {
    text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '-' | '+' | '.'))
        .then(|| quantity::parse(text))?
}

impl Comparison {
    /// Amounts and dates compare as what they stand for, and all else as text. No word is more or less than an amount.
    pub fn holds(&self, field: &str) -> bool {
        let is_equation = matches!(self.operator, Operator::Equal | Operator::Unequal);
        // The versions 1.1 and 1.10 are not the same, but 1Gi and 1024Mi are.
        let is_plain = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
        let order = match (amount(field), amount(&self.value)) {
            _ if is_equation && is_plain(field) && is_plain(&self.value) => Some(field.cmp(&self.value)),
            (Some(own), Some(other)) => own.partial_cmp(&other),
            (None, Some(_)) if !is_equation => None,
            _ => match time::parse(field).zip(time::parse(&self.value)) {
                Some((own, other)) => Some(own.cmp(&other)),
                None => Some(field.cmp(&self.value)),
            },
        };
        order.is_some_and(|order| self.operator.admits(order))
    }
}
