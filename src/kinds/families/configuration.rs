//! What pods are configured with.

use itertools::Itertools;

use super::vocabulary::*;
use crate::kinds::printed::outline::Row;

pub(super) const FAMILY: &[Description] = &[CONFIG_MAP, SECRET, SERVICE_ACCOUNT];

const CONFIG_MAP: Description = Description {
    short_names: &["cm"],
    table: TableForm {
        signatures: &[Signature::only(&["DATA", "AGE"])],
        columns: &[column("DATA", COUNT)],
        layouts: &[Layout { columns: "NAME DATA AGE", wide: &[], recognition: Recognition::WhenWide }],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&[]).provided(has_data)],
        finish: |printout, config_map| set(config_map, "data", config_data(printout.appendix.rows)),
        ending: Ending::Unmarked,
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "ConfigMap")
};

fn has_data(printout: &Printout) -> bool {
    printout.heading() == "Data"
}

/// Each key stands above a line of dashes, and its value runs to the next such key.
fn config_data(appendix: &[Row]) -> Json {
    let binary_start = appendix.iter().rposition(|row| row.text == "BinaryData").unwrap_or(appendix.len());
    let mut rows = appendix.iter().take(binary_start).peekable();
    let mut values: Vec<(&str, Vec<&Row>)> = Vec::new();
    while let Some(row) = rows.next() {
        if row.text.ends_with(':') && rows.next_if(|next| next.text == "----").is_some() {
            values.push((row.text.trim_end_matches(':'), Vec::new()));
        } else if let Some((_, lines)) = values.last_mut() {
            lines.push(row);
        }
    }
    let joined = |lines: Vec<&Row>| lines.iter().map(|row| row.text_beyond(0)).join("\n").trim_end().to_owned();
    values.into_iter().map(|(key, lines)| (key, joined(lines))).collect()
}

const SECRET: Description = Description {
    table: TableForm {
        signatures: &[Signature::only(&["TYPE", "DATA", "AGE"])],
        columns: &[column("TYPE", ANY_WORD).fills("type", text), column("DATA", COUNT)],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Type"]).provided(has_data)],
        mapping: &[field("Type", "type", TEXT)],
        finish: fill_secret_data,
        ending: Ending::Unmarked,
    },
    ..Description::namespaced("v1", "Secret")
};

/// Only sizes are printed, but for a service account's token.
fn fill_secret_data(printout: &Printout, secret: &mut Json) {
    let entries = printout.appendix.lines().filter_map(|line| line.split_once(':'));
    set(secret, "data", entries.map(|(key, value)| (key, value.trim())).collect::<Json>());
}

const SERVICE_ACCOUNT: Description = Description {
    short_names: &["sa"],
    table: TableForm {
        signatures: &[Signature::only(&["SECRETS", "AGE"]), Signature::only(&["AGE"]).possible()],
        columns: &[column("SECRETS", COUNT)],
        ..TableForm::PLAIN
    },
    described: DescribedForm {
        signatures: &[keys(&["Image pull secrets"])],
        mapping: &[field("Image pull secrets", "imagePullSecrets", |entry| {
            entry.lines().map(|line| json!({ "name": fields::first_word(line) })).collect()
        })],
        ..DescribedForm::PLAIN
    },
    ..Description::namespaced("v1", "ServiceAccount")
};
