//! Reads a route from a URL's fragment.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::str::FromStr;

use percent_encoding::percent_decode_str;

use super::{ID_SEPARATOR, ParsedLink, Pick, Route, ScreenName, parameter, upgrade};
use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::api::view::{Level, Place, Scope};
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::time::Time;

/// Sums and differences of times within this bound cannot overflow.
const FURTHEST_TIME: u64 = 1 << 50;

impl ParsedLink {
    pub fn parse(fragment: &str) -> Self {
        let (screen, query) = fragment.split_once('?').unwrap_or((fragment, ""));
        let mut values = decode(query);
        upgrade::to_latest(&mut values);
        let mut parameters = Parameters { values, rejected: Vec::new() };
        let route = Route {
            screen: match screen.trim_matches(['#', '/']) {
                "" => ScreenName::default(),
                name => ScreenName(Cow::Owned(name.into())),
            },
            scope: Scope {
                namespace: parameters.text(parameter::NAMESPACE),
                filter: parameters.text(parameter::FILTER),
            },
            zone: parameters.parsed(parameter::ZONE).unwrap_or_default(),
            sort: parameters.text(parameter::SORT),
            group: parameters.text(parameter::GROUP),
            columns: ids(&parameters.text(parameter::COLUMNS)),
            view: parameters.parsed(parameter::VIEW).unwrap_or_default(),
            toggled: ids(&parameters.text(parameter::TOGGLED)),
            lanes_by: parameters.parsed(parameter::LANES).unwrap_or_default(),
            lane: parameters.text(parameter::LANE),
            opened: ids(&parameters.text(parameter::OPENED)),
            range: parameters.time_range(),
            level: parameters.read(parameter::LEVEL, |word| Level::from_word(word.as_bytes())),
            with_events: parameters.flag(parameter::EVENTS),
            pattern: parameters.text(parameter::PATTERN),
            hidden_patterns: ids(&parameters.text(parameter::HIDDEN)),
            around: parameters.text(parameter::AROUND),
            noise: Noise::shown_if(parameters.flag(parameter::NOISE)),
            earlier: if parameters.flag(parameter::SWAP) { Side::Compared } else { Side::Open },
            selection: parameters.text(parameter::SELECTION),
            tab: parameters.parsed(parameter::TAB),
            pick: parameters.read(parameter::PICK, pick),
            wide: parameters.flag(parameter::WIDE),
            text: parameters.place(),
            open: parameters.text(parameter::OPEN),
        };
        let mut not_understood = parameters.rejected;
        not_understood.extend(parameters.values.into_keys());
        Self { route, not_understood }
    }
}

fn decode(query: &str) -> BTreeMap<String, String> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut values = BTreeMap::new();
    for pair in query.split('&') {
        if let Some((name, value)) = pair.split_once('=')
            && !value.is_empty()
        {
            values.insert(decoded(name), decoded(value));
        }
    }
    values
}

/// Each value is taken out as it is read, so that what is left over was not understood.
struct Parameters {
    values: BTreeMap<String, String>,
    rejected: Vec<String>,
}

impl Parameters {
    fn text(&mut self, name: &str) -> String {
        self.values.remove(name).unwrap_or_default()
    }

    fn flag(&mut self, name: &str) -> bool {
        self.values.remove(name).is_some()
    }

    fn read<T>(&mut self, name: &str, read: fn(&str) -> Option<T>) -> Option<T> {
        let value = read(&self.values.remove(name)?);
        if value.is_none() {
            self.rejected.push(name.into());
        }
        value
    }

    fn parsed<T: FromStr>(&mut self, name: &str) -> Option<T> {
        self.read(name, |text| text.parse().ok())
    }

    fn time_range(&mut self) -> Option<(Time, Time)> {
        if !self.values.contains_key(parameter::FROM) || !self.values.contains_key(parameter::TO) {
            return None;
        }
        self.read(parameter::FROM, time).zip(self.read(parameter::TO, time))
    }

    fn place(&mut self) -> Option<Place> {
        let file = self.text(parameter::FILE);
        let position = if file.is_empty() { self.parsed(parameter::FILE_POSITION)? } else { 0 };
        let (start, end) = self.read(parameter::BYTES, byte_range).unwrap_or((0, u64::MAX));
        Some(Place {
            file,
            text: Origin { file: position, start, end },
            focus: self.read(parameter::FOCUS, byte_range),
            field: self.read(parameter::FIELD, FieldPath::parse),
            needle: self.text(parameter::NEEDLE),
            is_log: self.flag(parameter::LOG),
            ..Place::default()
        })
    }
}

fn ids(text: &str) -> Vec<String> {
    text.split(ID_SEPARATOR).filter(|id| !id.is_empty()).map(String::from).collect()
}

fn time(text: &str) -> Option<Time> {
    text.parse::<Time>().ok().filter(|time| time.unsigned_abs() < FURTHEST_TIME)
}

fn byte_range(text: &str) -> Option<(u64, u64)> {
    let (start, end) = text.split_once('-')?;
    let (start, end) = (start.parse().ok()?, end.parse().ok()?);
    (start <= end).then_some((start, end))
}

fn pick(text: &str) -> Option<Pick> {
    match text.rsplit_once(':') {
        Some((file, start)) => Some(Pick::Named { file: file.into(), start: start.parse().ok()? }),
        None => text.parse().ok().map(Pick::Position),
    }
}
