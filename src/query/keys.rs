//! The keys that name objects and events in links. A key says what a thing is, and not where it was read, so it is the
//! same however the dump was packed.
//!
//! | Key | Names |
//! | --- | --- |
//! | `Kind/namespace/name` | The object that has this name at capture |
//! | `Kind/namespace/name~uid` | Another one of that name. Without a uid, it has a fingerprint |
//! | `event:Reason/Kind/namespace/name~fingerprint` | An event |
//! | `object:12`, `event:12` | The same by position, as the first release wrote them |

use flate2::Crc;

use super::{Analysis, Item};
use crate::kinds::Kind;
use crate::link::{Event, Object, ObjectId};

const EVENT_PREFIX: &str = "event:";
const OBJECT_PREFIX: &str = "object:";

/// Stands between a name and what tells its bearers apart.
const QUALIFIER: char = '~';

/// Links are kept, so this is a checksum that is the same on every machine and in every release.
fn fingerprint<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut checksum = Crc::new();
    for part in parts {
        checksum.update(part);
        checksum.update(b"\0");
    }
    format!("{:08x}", checksum.sum())
}

impl Analysis {
    /// What names an item in a URL.
    pub fn key(&self, item: Item) -> String {
        match item {
            Item::Object(id) => self.object_key(&self.dump[id]),
            Item::Event(id) => self.event_key(&self.dump[id]),
        }
    }

    /// The item with this key. `None` where the dump does not hold it.
    pub fn find(&self, key: &str) -> Option<Item> {
        if let Some(rest) = key.strip_prefix(EVENT_PREFIX) {
            return self.find_event(key, rest).map(|event| Item::Event(event.id));
        }
        if let Some(position) = key.strip_prefix(OBJECT_PREFIX) {
            return self.dump.objects.get(position.parse::<usize>().ok()?).map(|object| Item::Object(object.id));
        }
        self.find_by_reference(key).or_else(|| self.find_by_qualified_key(key)).map(Item::Object)
    }

    fn object_key(&self, object: &Object) -> String {
        let reference = self.dump.reference(object);
        if !object.former && self.find_by_reference(&reference) == Some(object.id) {
            return reference;
        }
        self.qualified_key(object)
    }

    fn qualified_key(&self, object: &Object) -> String {
        let reference = self.dump.reference(object);
        if !object.uid.is_empty() {
            return format!("{reference}{QUALIFIER}{}", object.uid);
        }
        let messages = self.dump.events_of(object).map(|event| event.root().all_text());
        let texts = [object.root().all_text()].into_iter().chain(messages);
        format!("{reference}{QUALIFIER}{}", fingerprint(texts.map(str::as_bytes)))
    }

    fn event_key(&self, event: &Event) -> String {
        let about = &self.dump[event.about];
        let metadata = event.root().get("metadata");
        let mut traits = vec![metadata.text_at("name"), metadata.text_at("uid"), event.message()];
        if !metadata.get("uid").exists() {
            // A printed row has no identity but all that it says.
            traits.extend([&*about.uid, event.root().all_text()]);
        }
        let fingerprint = fingerprint(traits.into_iter().map(str::as_bytes));
        format!("{EVENT_PREFIX}{}/{}{QUALIFIER}{fingerprint}", event.reason(), self.dump.reference(about))
    }

    fn find_by_reference(&self, reference: &str) -> Option<ObjectId> {
        let (kind, rest) = reference.split_once('/')?;
        let (namespace, name) = rest.split_once('/')?;
        let kind = match kind.split_once('.') {
            Some((name, group)) => Kind::new(&format!("{group}/"), name),
            None => Kind::named(kind),
        };
        self.dump.find(&kind, namespace, name, "")
    }

    fn find_by_qualified_key(&self, key: &str) -> Option<ObjectId> {
        let (reference, _) = key.rsplit_once(QUALIFIER)?;
        let mut likely = self.dump.objects.iter().filter(|object| reference.ends_with(&*object.name));
        likely.find(|object| self.qualified_key(object) == key).map(|object| object.id)
    }

    /// `rest` is the key without its prefix.
    fn find_event(&self, key: &str, rest: &str) -> Option<&Event> {
        if let Ok(position) = rest.parse::<usize>() {
            return self.dump.events.get(position);
        }
        let is_likely =
            |event: &&Event| rest.starts_with(event.reason()) && rest.contains(&*self.dump[event.about].name);
        self.dump.events.iter().filter(is_likely).find(|event| self.event_key(event) == key)
    }
}
