//! The platform on one page. A part is there only where the dump tells of its subject.

mod etcd;
mod identity;
mod machines;
mod operators;
mod trust;
mod update;

use crate::api::view::{Cell, ClusterPage, ClusterPart, Section, When};
use crate::cluster::Cluster;
use crate::link::Object;
use crate::model::health::Health;
use crate::model::time::{Moment, Time};
use crate::model::words;
use crate::query::Analysis;

/// How many rows a part shows until all are asked for, and how many then.
const FIRST_ROWS: usize = 40;
const MOST_ROWS: usize = 2000;
const MESSAGE_CHARACTERS: usize = 400;
const SHOWN_REMARKS: usize = 8;

struct Page<'a> {
    analysis: &'a Analysis,
    cluster: Cluster<'a>,
    toggled: &'a [String],
}

/// Parts that show trouble come before the others. `toggled` has the titles of the parts that show all their rows.
pub fn page(analysis: &Analysis, toggled: &[String]) -> ClusterPage {
    let page = Page { analysis, cluster: Cluster::main(&analysis.dump), toggled };
    let parts = [
        page.capacity(),
        page.releases(),
        page.operators(),
        page.alerts(),
        page.etcd(),
        page.slow_applies(),
        page.elections(),
        page.pools(),
        page.machine_sets(),
        page.machines(),
        page.requests(),
        page.installed(),
        page.certificates(),
    ];
    let mut remarks: Vec<String> = page.cluster.others_note().into_iter().collect();
    remarks.extend(page.cluster.not_collected_note());
    let (troubled, calm): (Vec<_>, Vec<_>) =
        parts.into_iter().flatten().partition(|part| part.status.health.is_some_and(Health::is_bad));
    let leading = [page.identity(), page.update(), page.updating_nodes()].into_iter().flatten();
    let parts = leading.chain(troubled).chain(calm).map(|part| page.fitted(part, FIRST_ROWS));
    ClusterPage { parts: parts.collect(), remarks }
}

/// Without the columns that are empty in every row.
fn part(title: &str, columns: &[&str], mut rows: Vec<Vec<Cell>>) -> ClusterPart {
    let mut columns: Vec<String> = columns.iter().map(|column| (*column).into()).collect();
    for place in (0..columns.len()).rev() {
        if rows.iter().all(|row| row.get(place).is_some_and(Cell::is_empty)) {
            columns.remove(place);
            for row in &mut rows {
                row.remove(place);
            }
        }
    }
    ClusterPart { table: Section { title: title.into(), columns, rows }, ..ClusterPart::default() }
}

/// `None` without a row.
fn table(title: &str, columns: &[&str], rows: impl IntoIterator<Item = Vec<Cell>>) -> Option<ClusterPart> {
    Some(part(title, columns, rows.into_iter().collect())).filter(|part| !part.table.rows.is_empty())
}

fn message(text: &str) -> Cell {
    Cell::of(words::shorten(text, MESSAGE_CHARACTERS))
}

fn number(count: Option<i64>) -> Cell {
    Cell::of(count.map(|count| count.to_string()).unwrap_or_default())
}

impl Page<'_> {
    /// Cuts a long part short, and says so.
    fn fitted(&self, mut part: ClusterPart, first_rows: usize) -> ClusterPart {
        let rows = part.table.rows.len();
        if part.remarks.len() > SHOWN_REMARKS {
            let more = words::count(part.remarks.drain(SHOWN_REMARKS..).len(), "more note");
            part.remarks.push(format!("The JSON report has {more}."));
        }
        if rows <= first_rows || !part.toggle.is_empty() {
            return part;
        }
        let is_open = self.toggled.contains(&part.table.title);
        part.toggle = if is_open { "Show fewer".into() } else { format!("Show all {}", words::grouped(rows as u64)) };
        if is_open && rows > MOST_ROWS {
            part.remarks.push(format!("Only the first {} are shown.", words::grouped(MOST_ROWS as u64)));
        }
        let shown = if is_open { MOST_ROWS } else { first_rows };
        part.table.rows.truncate(shown);
        part.bars.truncate(shown);
        part
    }

    fn when(&self, time: Time, file: usize) -> When {
        self.analysis.when(Moment::exact(time), file)
    }

    fn time(&self, time: Option<Time>, file: usize) -> Cell {
        self.analysis.when_cell(time.map(Moment::exact), file)
    }

    /// A link without a mark, for a row that tells how its object is in a cell of its own.
    fn name(&self, object: &Object) -> Cell {
        Cell { health: None, ..self.analysis.link(object) }
    }

    /// A link to an object, in other words than its name.
    fn link_as(&self, object: &Object, text: impl Into<String>, health: Health) -> Cell {
        Cell { text: text.into(), health: Some(health), ..self.analysis.link(object) }
    }

    /// A link to the file that says something.
    fn in_file(&self, cell: Cell, file: usize) -> Cell {
        Cell { link: Some(self.analysis.file_key(file)), ..cell }
    }
}
