//! How links name files and stretches of them, and what such a link means in this dump.

use itertools::Itertools;

use super::Analysis;
use crate::api::view::{NotInDump, Place};
use crate::link::LogId;
use crate::model::origin::Origin;
use crate::model::time;

const FILE_PREFIX: &str = "file:";

/// The end of a stretch that runs to the end of its file.
const OPEN_END: u64 = u64::MAX;

impl Analysis {
    /// What names a file in a URL, beside the keys of objects and events.
    pub fn file_key(&self, position: usize) -> String {
        let name = &self.dump.files[position].name;
        // A bare number would be read as a position.
        let slash = if name.parse::<usize>().is_ok() { "/" } else { "" };
        format!("{FILE_PREFIX}{slash}{name}")
    }

    /// The position of the file with this key. The first release wrote the position itself.
    pub fn find_file(&self, key: &str) -> Option<usize> {
        let name = key.strip_prefix(FILE_PREFIX)?;
        match name.parse::<usize>() {
            Ok(position) => (position < self.dump.files.len()).then_some(position),
            Err(_) => self.file_named(name.strip_prefix('/').unwrap_or(name)),
        }
    }

    fn file_named(&self, name: &str) -> Option<usize> {
        self.dump.files.iter().position(|file| file.name == name)
    }

    pub fn place(&self, origin: Origin) -> Place {
        let file = &self.dump.files[origin.file];
        Place { file: file.name.clone(), text: origin, title: file.path.clone(), ..Place::default() }
    }

    /// A log, titled for a reader who knows its pod.
    pub fn log_place(&self, id: LogId) -> Place {
        Place { title: self.log_label(id), is_log: true, ..self.place(self.dump.log(id).1.origin) }
    }

    /// The container and which of its runs the log is of: `app (previous)`.
    fn log_label(&self, id: LogId) -> String {
        let (attached, log) = self.dump.log(id);
        let file = &self.dump.files[log.origin.file];
        let file_name = file.path.rsplit('/').next().unwrap_or("");
        // A must-gather holds further copies and rotated parts of a run, which only their file names tell apart.
        let is_extra = attached.rotated || file_name.contains("insecure");
        let mut traits = Vec::new();
        if attached.history {
            let captured = file.collected.as_ref().and_then(|bundle| bundle.captured);
            traits
                .push(captured.map_or("older bundle".into(), |at| format!("older bundle of {} UTC", time::plain(at))));
        }
        if attached.rotated {
            traits.push("rotated".into());
        } else if attached.previous {
            traits.push("previous".into());
        } else if !attached.history {
            traits.push("current".into());
        }
        if is_extra && !attached.container.is_empty() {
            traits.push(file_name.into());
        }
        let name = if attached.container.is_empty() { file_name } else { &attached.container };
        format!("{name} ({})", traits.join(", "))
    }

    /// What names a log among all those of the dump.
    pub fn log_title(&self, id: LogId) -> String {
        let (attached, log) = self.dump.log(id);
        match attached.pod.map(|pod| &self.dump[pod]) {
            Some(pod) => format!("{}/{} {}", pod.namespace, pod.name, self.log_label(id)),
            None => self.dump.files[log.origin.file].path.clone(),
        }
    }

    /// A place from a link, with the position, name and title that its file has in this dump.
    pub fn resolve(&self, place: &Place) -> Result<Place, NotInDump> {
        let position = if place.file.is_empty() { self.file_of_old_link(place) } else { self.file_named(&place.file) };
        let text = Origin { file: position.ok_or(NotInDump)?, ..place.text };
        let file = &self.dump.files[text.file];
        let length = file.length.ok_or(NotInDump)?;
        if text.start > length || (text.end > length && text.end != OPEN_END) {
            return Err(NotInDump);
        }
        let log = self.dump.log_ids().find(|id| self.dump.log(*id).1.origin == text);
        let title = log.map_or_else(|| file.path.clone(), |id| self.log_title(id));
        Ok(Place { file: file.name.clone(), text, title, ..place.clone() })
    }

    /// A link of the first release holds a position, which differs with the packing, and a title, which is the file's
    /// path or a log's title. The title decides.
    fn file_of_old_link(&self, place: &Place) -> Option<usize> {
        let files = &self.dump.files;
        let at_position = files.get(place.text.file);
        if at_position.is_some_and(|file| place.title.is_empty() || file.path == place.title) {
            return Some(place.text.file);
        }
        self.file_of_titled_log(place).or_else(|| self.file_by_path(&place.title))
    }

    /// The log of that container with the place's bytes. The words for its run may since have changed.
    fn file_of_titled_log(&self, place: &Place) -> Option<usize> {
        let (container, _run) = place.title.rsplit_once('(')?;
        let origin = |id: LogId| self.dump.log(id).1.origin;
        let is_meant =
            |id: &LogId| origin(*id).range() == place.text.range() && self.log_title(*id).starts_with(container);
        let likeness = |id: &LogId| (self.log_title(*id) == place.title, origin(*id).file == place.text.file);
        let closest = self.dump.log_ids().filter(is_meant).max_set_by_key(likeness);
        Some(origin(closest.into_iter().exactly_one().ok()?).file)
    }

    /// The file that had this path where the dump was packed otherwise. The two paths end alike for the length of the
    /// file's name at least, and for longer than any other file's. Between equals, none is guessed.
    fn file_by_path(&self, path: &str) -> Option<usize> {
        let files = &self.dump.files;
        let candidates =
            files.iter().positions(|file| shared_last_parts(path, &file.path) >= file.name.split('/').count());
        let closest = candidates.max_set_by_key(|position| shared_last_parts(path, &files[*position].path));
        closest.into_iter().exactly_one().ok()
    }
}

fn shared_last_parts(path: &str, other: &str) -> usize {
    path.rsplit('/').zip(other.rsplit('/')).take_while(|(own, other)| own == other).count()
}
