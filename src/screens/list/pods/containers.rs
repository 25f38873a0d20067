//! A mark for each container of a pod.

use crate::api::view::{Figure, Piece, Shape};
use crate::kinds::pod::{Container, PodSummary};
use crate::link::Object;
use crate::model::health::Health;
use crate::query::{Analysis, Item};
use crate::screens::detail::container;

pub const HELP: &str = "A mark for each container, with the init containers small and first. \
    Circle: ready. Triangle: not ready. Square: failing. Grey circle: finished. Ring: not started, or unknown.";

/// Of more containers, those in the worst state get a mark, and the others are counted.
const MOST_MARKS: usize = 8;
const MOST_INIT_MARKS: usize = 3;

pub fn marks(analysis: &Analysis, item: Item) -> Option<Figure> {
    let pod = analysis.object(item);
    let summary = pod.summary.as_ref().filter(|_| !pod.former)?;
    let mut inits = Vec::new();
    let mut lasting = Vec::new();
    for own in Container::all(pod.root()) {
        let label = format!("{} {}: {}", container::role(&own), own.name, container::state_words(&own));
        let health = container::health(analysis, pod, &own);
        if own.init && !own.is_sidecar() {
            inits.push(Piece::mark(Shape::InitContainer, health, label));
        } else {
            lasting.push(Piece::mark(Shape::Unit, health, label));
        }
    }
    let has_states = Container::all(pod.root()).any(|own| own.status.exists());
    if lasting.is_empty() || (!has_states && pod.printed("ready").exists()) {
        lasting = marks_of_row(analysis, pod, summary);
    }

    let labels: Vec<&str> = inits.iter().chain(&lasting).map(|mark| mark.label.as_str()).collect();
    let description = labels.join("\n");
    let unmarked = keep_worst(&mut inits, MOST_INIT_MARKS) + keep_worst(&mut lasting, MOST_MARKS);
    let divider = (!inits.is_empty()).then(|| Piece::new(Shape::Divider, ""));
    let mut pieces = vec![Piece::new(Shape::Count, summary.ready_text())];
    pieces.extend(inits.into_iter().chain(divider).chain(lasting));
    if unmarked > 0 {
        pieces.push(Piece::new(Shape::Aside, format!("+{unmarked}")));
    }
    Some(Figure { pieces, description })
}

/// A table's row counts the containers, and does not say which are the ready ones.
fn marks_of_row(analysis: &Analysis, pod: &Object, summary: &PodSummary) -> Vec<Piece> {
    if summary.total as usize > MOST_MARKS {
        return Vec::new();
    }
    let health = analysis.health(pod);
    let mark = |number: u32| match health {
        _ if number < summary.ready => Piece::mark(Shape::Unit, Health::Healthy, "A container: ready".into()),
        Health::Done => Piece::mark(Shape::Unit, health, "A container: finished".into()),
        _ => Piece::mark(Shape::Unit, health.min(Health::Degraded), "A container: not ready".into()),
    };
    (0..summary.total).map(mark).collect()
}

/// Gives how many it took away.
fn keep_worst(marks: &mut Vec<Piece>, most: usize) -> usize {
    let surplus = marks.len().saturating_sub(most);
    if surplus > 0 {
        marks.sort_by_key(|mark| std::cmp::Reverse(mark.health));
        marks.truncate(most);
    }
    surplus
}
