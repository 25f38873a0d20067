//! All logs and journals as one stream.

use super::{Level, Place, Scope, Span, Tone};
use crate::model::time::Time;

plain_data! {
    pub struct LogQuery {
        pub scope: Scope,
        pub range: Option<(Time, Time)>,
        /// The key of the object to keep to, or empty.
        pub around: String,
        /// That level and worse.
        pub level: Option<Level>,
        /// Whether events stand among the lines.
        pub events: bool,
        /// The pattern whose lines alone are shown, or empty.
        pub pattern: String,
        pub hidden: Vec<String>,
        /// Whether text files that are neither logs nor objects count as well.
        pub other_texts: bool,
        /// Whether logs that the store had no room for are read from their archives.
        pub packed: bool,
    }

    pub struct LogPattern {
        pub text: String,
        pub tone: Tone,
        /// Of records.
        pub count: u64,
        /// Its records over the span of the histogram.
        pub trend: Vec<u32>,
        pub span: Option<(Time, Time)>,
        /// Where it occurs, in a few words and at length.
        pub sources: String,
        pub more_sources: String,
    }

    /// The values of one field among the lines, each as a term of the filter and with its label.
    pub struct Facet {
        pub title: String,
        pub terms: Vec<(String, String)>,
    }

    /// Records over time. The errors count among the warnings, and those among all.
    pub struct LogHistogram {
        /// The start of each bin, and the end of the last. Empty where no line has a time.
        pub edges: Vec<Time>,
        pub all: Vec<u32>,
        pub warnings: Vec<u32>,
        pub errors: Vec<u32>,
    }

    /// What is known so far of all that a query lets through.
    pub struct LogSurvey {
        pub is_complete: bool,
        pub bytes_read: u64,
        pub bytes: u64,
        /// The numbers of lines and events, in words.
        pub count: String,
        pub capture: Time,
        pub histogram: LogHistogram,
        /// Errors first, then warnings, and the commonest of each first.
        pub patterns: Vec<LogPattern>,
        pub more_patterns: usize,
        pub facets: Vec<Facet>,
        /// What is wrong with the filter, and which logs could not be read.
        pub hint: String,
        /// What the query leaves out that one might expect.
        pub caveat: String,
        /// Says which logs are left out until [`LogQuery::packed`] is set.
        pub packed: String,
    }

    /// A line or an event.
    pub struct LogRow {
        pub time: Option<Time>,
        pub tone: Tone,
        /// Its level in a letter or so. Empty on the later lines of a record.
        pub badge: String,
        pub spans: Vec<Span>,
        /// Whose it is, in short and in full, and the key of that object where the dump has it.
        pub source: String,
        pub full_source: String,
        pub source_key: String,
        /// Whether it is of a container's previous run.
        pub is_previous: bool,
        /// A line in its log.
        pub place: Option<Place>,
        /// The key of an event.
        pub key: String,
    }

    pub struct LogRows {
        pub rows: Vec<LogRow>,
        /// The position of the first of `rows` among all `length` rows.
        pub offset: usize,
        pub length: usize,
        pub capture: Time,
    }
}
