//! Links into either dump. The panel knows only the open one's objects, so those of the other open as text.

use super::Shown;
use crate::api::protocol::Side;
use crate::api::view::{COMPARED_FILE, ComparedLink, Place};
use crate::query::Item;
use crate::report::compare::{Era, Located};

pub fn plain(text: String) -> ComparedLink {
    ComparedLink { text, key: None, place: None }
}

impl Shown<'_> {
    pub fn side(&self, era: Era) -> Side {
        let is_open = (era == Era::Before) == (self.earlier == Side::Open);
        if is_open { Side::Open } else { Side::Compared }
    }

    pub fn text_link(&self, text: String, era: Era, mut place: Place) -> ComparedLink {
        if self.side(era) == Side::Compared {
            place.file.insert_str(0, COMPARED_FILE);
        }
        ComparedLink { text, key: None, place: Some(place) }
    }

    pub fn object_link(&self, text: String, Located { era, id }: Located) -> ComparedLink {
        let analysis = self.selection.dumps.of(era);
        if self.side(era) == Side::Open {
            return ComparedLink { text, key: Some(analysis.key(Item::Object(id))), place: None };
        }
        match analysis.dump.origin(&analysis.dump[id]) {
            Some(origin) => self.text_link(text, era, analysis.place(origin)),
            None => plain(text),
        }
    }
}
