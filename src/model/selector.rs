//! Label selectors, from an object's fields or from kubectl's syntax.

use super::pattern::{groups, pattern};
use super::tree::Value;

#[derive(Clone, Debug, PartialEq)]
enum Test {
    In(Vec<String>),
    NotIn(Vec<String>),
    Exists,
    Absent,
    Above(i64),
    Below(i64),
}

#[derive(Clone, Debug, PartialEq, Default)]
pub struct Selector(Vec<(String, Test)>);

impl Selector {
    /// A service's or a node selector's plain map.
    pub fn from_map(map: Value) -> Self {
        Self(map.children().map(|entry| (entry.key().into(), Test::In(vec![entry.text().into()]))).collect())
    }

    /// `matchLabels` and `matchExpressions`.
    pub fn from_fields(selector: Value) -> Self {
        let mut all = Self::from_map(selector.get("matchLabels"));
        all.0.extend(selector.each("matchExpressions").map(|expression| {
            let values = || expression.each("values").map(|value| value.text().to_owned()).collect();
            let bound = expression.get("values").first().integer().unwrap_or(0);
            let test = match expression.text_at("operator") {
                "NotIn" => Test::NotIn(values()),
                "Exists" => Test::Exists,
                "DoesNotExist" => Test::Absent,
                "Gt" => Test::Above(bound),
                "Lt" => Test::Below(bound),
                _ => Test::In(values()),
            };
            (expression.text_at("key").into(), test)
        }));
        all
    }

    /// `app=web,tier!=db,env in (a,b),!legacy`.
    pub fn parse(mut text: &str) -> Option<Self> {
        let requirement = pattern!(r"^(!?)([\w./-]+)(?:(==?|!=)([\w.-]*)| +(in|notin) *\(([\w., -]*)\))?(?:,|$)(.*)");
        let mut all = Vec::new();
        while !text.is_empty() {
            let [not, key, sign, value, set, members, rest] = groups(requirement, text)?;
            let members = || members.split(',').map(|member| member.trim().to_owned()).collect();
            let test = match (not, sign, set) {
                ("!", "", "") => Test::Absent,
                ("!", ..) => return None,
                (_, "", "") => Test::Exists,
                (_, "!=", _) => Test::NotIn(vec![value.into()]),
                (_, _, "in") => Test::In(members()),
                (_, _, "notin") => Test::NotIn(members()),
                _ => Test::In(vec![value.into()]),
            };
            all.push((key.into(), test));
            text = rest;
        }
        Some(Self(all))
    }

    pub fn matches(&self, labels: Value) -> bool {
        self.0.iter().all(|(key, test)| {
            let label = labels.get(key);
            let among = |values: &[String]| label.exists() && values.iter().any(|value| value == label.text());
            match test {
                Test::In(values) => among(values),
                Test::NotIn(values) => !among(values),
                Test::Exists => label.exists(),
                Test::Absent => !label.exists(),
                Test::Above(bound) => label.integer().is_some_and(|number| number > *bound),
                Test::Below(bound) => label.integer().is_some_and(|number| number < *bound),
            }
        })
    }
}
