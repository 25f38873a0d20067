//! The viewer of logs and of the user's own files.

use super::Tone;
use crate::model::origin::Origin;
use crate::model::path::FieldPath;
use crate::model::time::Time;

plain_data! {
    /// A stretch of a file to show, and the part of it to bring into view.
    #[serde(default)]
    pub struct Place {
        /// The file's name, which is the same however the dump was packed. Links of the first release lack it.
        pub file: String,
        /// The stretch. Its file's position counts only where `file` is empty.
        pub text: Origin,
        /// The start and end of the bytes to bring into view.
        pub focus: Option<(u64, u64)>,
        /// Narrows the focus to the line of one field of the record there.
        pub field: Option<FieldPath>,
        /// Narrows the focus to the line with these words. Only links of the first release have it.
        pub needle: String,
        pub title: String,
        pub is_log: bool,
    }

    /// The answer to a link that names something which the open dump does not hold.
    #[derive(Copy, Eq)]
    pub struct NotInDump;

    pub struct TextQuery {
        pub place: Place,
        /// Text or a `/regex/` to mark.
        pub pattern: String,
        pub only_matches: bool,
        /// The filter that found the place. Its words are marked while there is no pattern.
        pub found_by: String,
        /// Whether a log's lines keep their times and levels.
        pub whole_lines: bool,
        /// Whether the values of Secrets are shown.
        pub reveal: bool,
    }

    #[derive(Copy)]
    pub enum SeekTarget {
        #[default]
        Focus,
        /// By its [`TextRow::row`], or the next that is shown.
        Row(usize),
        FirstError,
        /// The first line of this second or a later one.
        Time(Time),
        /// The first match at or after a row.
        NextMatch(usize),
        /// The last match before a row.
        PreviousMatch(usize),
    }

    /// A run of text with one look.
    pub struct Span {
        pub text: String,
        /// Ours, never the dump's.
        pub class: String,
    }

    pub struct TextRow {
        /// The line's number in its file, or 0 on the later rows of a long line.
        pub number: u64,
        pub spans: Vec<Span>,
        pub tone: Tone,
        /// Its position among all rows, whether they match or not.
        pub row: usize,
        /// Of a log's line that is shown without its own.
        pub time: Option<Time>,
        pub focused: bool,
    }

    pub struct Text {
        /// The file's path, or whose log it is.
        pub title: String,
        pub rows: Vec<TextRow>,
        /// The position of the first of `rows` among all `length` rows.
        pub offset: usize,
        pub length: usize,
        /// The number of rows that match the pattern.
        pub matches: usize,
        /// What is wrong with the pattern, or with reading the file.
        pub hint: String,
        /// Whether it holds values of Secrets.
        pub hides: bool,
        pub capture: Time,
    }
}
