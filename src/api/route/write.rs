//! Writes a route as a URL's fragment.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{ID_SEPARATOR, Pick, Route, parameter};
use crate::api::choices::Noise;
use crate::api::protocol::Side;
use crate::api::view::{Level, Place};

/// References read better with their slashes and colons. Quotes and brackets are escaped, since they would end a link
/// in a ticket or a chat.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'*');

impl Route {
    pub fn fragment(&self) -> String {
        let mut fragment = Fragment { text: format!("#/{}", self.screen.as_str()), separator: '?' };
        fragment.value(parameter::NAMESPACE, &self.scope.namespace);
        fragment.value(parameter::FILTER, &self.scope.filter);
        fragment.value(parameter::ZONE, self.zone.into());
        fragment.value(parameter::SORT, &self.sort);
        fragment.value(parameter::GROUP, &self.group);
        fragment.value(parameter::COLUMNS, &self.columns.join(ID_SEPARATOR));
        fragment.value(parameter::VIEW, self.view.into());
        fragment.value(parameter::TOGGLED, &self.toggled.join(ID_SEPARATOR));
        fragment.value(parameter::LANES, self.lanes_by.into());
        fragment.value(parameter::LANE, &self.lane);
        fragment.value(parameter::OPENED, &self.opened.join(ID_SEPARATOR));
        if let Some((from, to)) = self.range {
            fragment.value(parameter::FROM, &from.to_string());
            fragment.value(parameter::TO, &to.to_string());
        }
        self.write_logs(&mut fragment);
        fragment.value(parameter::AROUND, &self.around);
        if self.noise == Noise::Shown {
            fragment.flag(parameter::NOISE);
        }
        if self.earlier == Side::Compared {
            fragment.flag(parameter::SWAP);
        }
        self.write_panel(&mut fragment);
        fragment.value(parameter::OPEN, &self.open);
        fragment.text
    }

    fn write_logs(&self, fragment: &mut Fragment) {
        fragment.value(parameter::LEVEL, self.level.map_or("", Level::name));
        if self.with_events {
            fragment.flag(parameter::EVENTS);
        }
        fragment.value(parameter::PATTERN, &self.pattern);
        fragment.value(parameter::HIDDEN, &self.hidden_patterns.join(ID_SEPARATOR));
    }

    fn write_panel(&self, fragment: &mut Fragment) {
        fragment.value(parameter::SELECTION, &self.selection);
        if let Some(tab) = self.tab {
            fragment.value(parameter::TAB, tab.into());
        }
        match &self.pick {
            Some(Pick::Named { file, start }) => fragment.value(parameter::PICK, &format!("{file}:{start}")),
            Some(Pick::Position(position)) => fragment.value(parameter::PICK, &position.to_string()),
            None => {}
        }
        if self.wide {
            fragment.flag(parameter::WIDE);
        }
        if let Some(place) = &self.text {
            fragment.place(place);
        }
    }
}

struct Fragment {
    text: String,
    separator: char,
}

impl Fragment {
    /// An empty value is left out.
    fn value(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.text += &format!("{}{name}={}", self.separator, utf8_percent_encode(value, ESCAPED));
            self.separator = '&';
        }
    }

    fn flag(&mut self, name: &str) {
        self.value(name, "1");
    }

    fn place(&mut self, place: &Place) {
        if place.file.is_empty() {
            self.value(parameter::FILE_POSITION, &place.text.file.to_string());
        } else {
            self.value(parameter::FILE, &place.file);
        }
        self.value(parameter::BYTES, &format!("{}-{}", place.text.start, place.text.end));
        if let Some((start, end)) = place.focus {
            self.value(parameter::FOCUS, &format!("{start}-{end}"));
        }
        if let Some(field) = &place.field {
            self.value(parameter::FIELD, &field.to_string());
        }
        self.value(parameter::NEEDLE, &place.needle);
        if place.is_log {
            self.flag(parameter::LOG);
        }
    }
}
