//! Label selectors, from an object's fields or from kubectl's syntax.

use super::pattern::{groups, pattern};
use super::tree::Value;

#[derive(Clone, Debug, PartialEq)]
enum Operator {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    DoesNotExist,
    GreaterThan(i64),
    LessThan(i64),
}

/// What one label must be like.
#[derive(Clone, Debug, PartialEq)]
struct Requirement {
    key: String,
    operator: Operator,
}

impl Requirement {
    fn from_entry(entry: Value) -> Self {
        Self { key: entry.key().into(), operator: Operator::In(vec![entry.text().into()]) }
    }

    fn from_expression(expression: Value) -> Self {
        let values = || expression.each("values").map(|value| value.text().to_owned()).collect();
        let bound = expression.get("values").first().integer().unwrap_or(0);
        let operator = match expression.text_at("operator") {
            "NotIn" => Operator::NotIn(values()),
            "Exists" => Operator::Exists,
            "DoesNotExist" => Operator::DoesNotExist,
            "Gt" => Operator::GreaterThan(bound),
            "Lt" => Operator::LessThan(bound),
            _ => Operator::In(values()),
        };
        Self { key: expression.text_at("key").into(), operator }
    }

    /// The requirement at the start of the text, and what follows its comma.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let syntax = pattern!(r"^(!?)([\w./-]+)(?:(==?|!=|[<>])([\w.-]*)| +(in|notin) *\(([\w., -]*)\))?(?:,|$)(.*)");
        let [negation, key, comparison, value, set_operator, members, rest] = groups(syntax, text)?;
        let members = || members.split(',').map(|member| member.trim().to_owned()).collect();
        let operator = match (negation, comparison, set_operator) {
            ("!", "", "") => Operator::DoesNotExist,
            ("!", ..) => return None,
            (_, "", "") => Operator::Exists,
            (_, "!=", _) => Operator::NotIn(vec![value.into()]),
            (_, ">", _) => Operator::GreaterThan(value.parse().ok()?),
            (_, "<", _) => Operator::LessThan(value.parse().ok()?),
            (_, _, "in") => Operator::In(members()),
            (_, _, "notin") => Operator::NotIn(members()),
            _ => Operator::In(vec![value.into()]),
        };
        Some((Self { key: key.into(), operator }, rest))
    }

    fn is_met_by(&self, labels: Value) -> bool {
        let label = labels.get(&self.key);
        let is_among = |values: &[String]| label.exists() && values.iter().any(|value| value == label.text());
        match &self.operator {
            Operator::In(values) => is_among(values),
            Operator::NotIn(values) => !is_among(values),
            Operator::Exists => label.exists(),
            Operator::DoesNotExist => !label.exists(),
            Operator::GreaterThan(bound) => label.integer().is_some_and(|number| number > *bound),
            Operator::LessThan(bound) => label.integer().is_some_and(|number| number < *bound),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Default)]
pub struct Selector(Vec<Requirement>);

impl Selector {
    /// A service's or a node selector's plain map.
    pub fn from_map(map: Value) -> Self {
        Self(map.children().map(Requirement::from_entry).collect())
    }

    /// `matchLabels` and `matchExpressions`.
    pub fn from_fields(selector: Value) -> Self {
        let labels = selector.each("matchLabels").map(Requirement::from_entry);
        let expressions = selector.each("matchExpressions").map(Requirement::from_expression);
        Self(labels.chain(expressions).collect())
    }

    /// `app=web,tier!=db,env in (a,b),!legacy`.
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut requirements = Vec::new();
        while !text.is_empty() {
            let (requirement, rest) = Requirement::parse(text)?;
            requirements.push(requirement);
            text = rest;
        }
        Some(Self(requirements))
    }

    pub fn matches(&self, labels: Value) -> bool {
        self.0.iter().all(|requirement| requirement.is_met_by(labels))
    }
}
