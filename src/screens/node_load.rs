//! What the pods of a node ask of it.

use crate::api::view::{Figure, Piece, Shape};
use crate::kinds::pod;
use crate::link::{Dump, Object, Relation};
use crate::model::form::Form;
use crate::model::health::Health;
use crate::model::quantity;
use crate::query::list::Datum;
use crate::query::{Analysis, Item};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Requests,
    Limits,
}

/// One sum over the pods of a node.
#[derive(Clone, Copy)]
pub struct Load {
    resource: &'static str,
    bound: Bound,
}

pub const CPU_REQUESTS: Load = Load { resource: "cpu", bound: Bound::Requests };
pub const CPU_LIMITS: Load = Load { resource: "cpu", bound: Bound::Limits };
pub const MEMORY_REQUESTS: Load = Load { resource: "memory", bound: Bound::Requests };
pub const MEMORY_LIMITS: Load = Load { resource: "memory", bound: Bound::Limits };

struct Usage {
    /// The sum, and its share of what the node offers. `None` where the dump does not tell what the pods ask for.
    known: Option<(f64, f64)>,
    /// `0.5 of 4 (12%)`.
    text: String,
}

impl Load {
    pub fn value(self, analysis: &Analysis, item: Item) -> Datum<'static> {
        let usage = self.usage(&analysis.dump, analysis.object(item));
        usage.map_or(Datum::Unknown, |Usage { known, text }| Datum::Share {
            share: known.map_or(0.0, |(_, share)| share),
            text,
        })
    }

    pub fn gauge(self, analysis: &Analysis, item: Item) -> Option<Figure> {
        let usage = self.usage(&analysis.dump, analysis.object(item))?;
        let (_, share) = usage.known?;
        let percent = share * 100.0;
        let fill = Piece::on_track(Shape::Fill, Health::Unknown, 0, percent.clamp(0.0, 100.0).ceil() as u8);
        Some(Figure { pieces: vec![Piece::new(Shape::Count, format!("{percent:.0}%")), fill], description: usage.text })
    }

    /// `0.5 (12%)`, beside what the node offers.
    pub fn amount(self, dump: &Dump, node: &Object) -> Option<String> {
        let (sum, share) = self.usage(dump, node)?.known?;
        Some(format!("{} ({:.0}%)", quantity::format(self.resource, sum), share * 100.0))
    }

    fn usage(self, dump: &Dump, node: &Object) -> Option<Usage> {
        let offered = quantity::parse(node.at("status.allocatable").get(self.resource).text())?;
        let offer = quantity::format(self.resource, offered);
        let printed = node.printed(if self.bound == Bound::Requests { "requested" } else { "limited" });
        let Some(sum) = quantity::parse(printed.get(self.resource).text()).or_else(|| self.sum(dump, node)) else {
            return Some(Usage { known: None, text: format!("? of {offer}") });
        };
        let share = if offered > 0.0 { sum / offered } else { 0.0 };
        let text = format!("{} of {offer} ({:.0}%)", quantity::format(self.resource, sum), share * 100.0);
        Some(Usage { known: Some((sum, share)), text })
    }

    /// `None` where the dump holds no pod of the node, or does not tell what one of them asks for.
    fn sum(self, dump: &Dump, node: &Object) -> Option<f64> {
        let pods = pods_on(dump, node);
        if pods.is_empty() {
            return None;
        }
        let mut sum = 0.0;
        for pod in pods.into_iter().filter(|pod| !has_finished(pod)) {
            if pod.form <= Form::Row {
                return None;
            }
            sum += match self.bound {
                Bound::Requests => pod::request(pod.root(), self.resource),
                Bound::Limits => pod::limit(pod.root(), self.resource),
            };
        }
        Some(sum)
    }
}

/// The pods on a node at capture. Those that are only named count where the dump holds a record of none.
pub fn pods_on<'a>(dump: &'a Dump, node: &Object) -> Vec<&'a Object> {
    let linked = node.linked_from(Relation::RunsOn).map(|id| &dump[id]);
    let mut pods: Vec<&Object> = linked.filter(|pod| !pod.former && !dump.is_absent(pod)).collect();
    if pods.iter().any(|pod| !pod.is_inferred()) {
        pods.retain(|pod| !pod.is_inferred());
    }
    pods
}

/// The scheduler reserves nothing for such a pod.
fn has_finished(pod: &Object) -> bool {
    match pod.at("status.phase").non_empty() {
        Some(phase) => matches!(phase, "Succeeded" | "Failed"),
        None => pod.health == Health::Done,
    }
}
