//! The list of workloads.

use itertools::Itertools;

use super::columns::{self, AGE, BY_KIND, BY_NAMESPACE, FINDING, KIND, NAME, NAMESPACE, STATUS};
use crate::api::view::{Figure, Need, Piece, Shape, Style};
use crate::kinds::{self, health};
use crate::link::Object;
use crate::query::list::{Column, Datum, Definition, Members, Words};
use crate::query::{Analysis, Item};

/// As many characters of a digest as tell images apart.
const DIGEST_LENGTH: usize = 7;

pub const LIST: Definition = Definition {
    members: Members::Objects(is_listed),
    frame: Some(&super::kinds::FRAME),
    words: Words::FilterRows,
    columns: &[
        NAME,
        KIND,
        NAMESPACE,
        Column::new("Ready", Style::Text, ready).need(Need::High),
        STATUS,
        FINDING,
        AGE,
        Column::new("Images", Style::Text, images).drawn(short_images).need(Need::Low).least(160),
    ],
    groupings: &[BY_NAMESPACE, BY_KIND],
};

/// A Deployment stands for its ReplicaSets. Each Job of a CronJob has an outcome of its own.
fn is_listed(analysis: &Analysis, object: &Object) -> bool {
    object.kind.is_workload() && (object.is(kinds::JOB) || analysis.dump.workload(object).id == object.id)
}

fn ready(analysis: &Analysis, item: Item) -> Datum<'_> {
    let workload = analysis.object(item);
    match health::replicas(workload.kind.id(), workload.root()) {
        Some((ready, wanted)) if !workload.former => Datum::ratio(ready, wanted),
        _ => Datum::Unknown,
    }
}

fn images(analysis: &Analysis, item: Item) -> Datum<'_> {
    Datum::Text(columns::images(analysis, item))
}

/// Each image's last name, with its tag or the start of its digest.
fn short_images(analysis: &Analysis, item: Item) -> Option<Figure> {
    let images = Some(columns::images(analysis, item)).filter(|images| !images.is_empty())?;
    let short = |image: &str| {
        let name = image.rsplit('/').next().unwrap_or(image);
        match name.split_once("@sha256:") {
            Some((name, digest)) => format!("{name}@{}", digest.get(..DIGEST_LENGTH).unwrap_or(digest)),
            None => name.to_owned(),
        }
    };
    let pieces = vec![Piece::new(Shape::Words, images.split(", ").map(short).join(", "))];
    Some(Figure { pieces, description: images.replace(", ", "\n") })
}
