//! Everything that the page may ask of the worker, each with the type of its answer.

use serde::{Deserialize, Serialize};

use super::choices::{ManagedFields, Noise, Redaction, Secrets};
use super::protocol::{FileRequest, Question, Request, Side};
use super::view::{
    Case, CasePage, Chart, ChartQuery, CleanSummary, ClusterPage, ComparedPart, Comparison, ComparisonQuery, Detail,
    FieldColumn, Format, ListQuery, LogQuery, LogRows, LogSurvey, Map, MapQuery, OpenedCaseFile, Overview, PartName,
    PinTarget, Place, Scope, SeekTarget, Suggestion, Summary, Table, Text, TextQuery, Yaml,
};

macro_rules! request {
    ($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty),* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub struct $name { $(pub $field: $type),* }

        impl Request for $name {
            const NAME: &'static str = stringify!($name);
        }
    };
}

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident $fields:tt -> $answer:ty;)*) => {$(
        request! { $(#[$doc])* $name $fields }

        impl Question for $name {
            type Answer = $answer;
        }
    )*};
}

macro_rules! file_requests {
    ($($(#[$doc:meta])* $name:ident $fields:tt;)*) => {$(
        request! { $(#[$doc])* $name $fields }

        impl FileRequest for $name {}
    )*};
}

questions! {
    /// Comes with one blob for each path. `unreadable` are the files that the browser would not hand over.
    AddFiles { side: Side, paths: Vec<String>, unreadable: Vec<String>, excluded: Vec<String> } -> Summary;
    /// Begins what [`AddFiles`] does, while another worker is asked [`ReadHelpersShare`]. Both come with the same blobs.
    ReadOwnShare { side: Side, paths: Vec<String> } -> ();
    /// Ends it. Comes with the helper's file, or with none where the helper failed. `total` is the size of the inputs.
    TakeHelp { side: Side, unreadable: Vec<String>, total: u64 } -> Summary;
    ForgetCompared {} -> ();
    /// Comes with the text that [`Unpack`] gave.
    AttachText { file: usize } -> ();
    /// Unpacks a file into the worker's memory, where [`Unpack`] found no room for it.
    HoldText { file: usize } -> ();
    /// Needs no dump, and comes with one blob for each path. `words` are the user's own.
    CleanDump { paths: Vec<String>, unreadable: Vec<String>, excluded: Vec<String>, words: Vec<String> } -> CleanSummary;

    GetOverview { scope: Scope, limit: usize } -> Overview;
    GetTable { query: ListQuery, offset: usize, limit: usize } -> Table;
    GetChart { query: ChartQuery, offset: usize, limit: usize } -> Chart;
    GetCluster { toggled: Vec<String> } -> ClusterPage;
    GetMap { query: MapQuery } -> Map;
    GetComparison { query: ComparisonQuery } -> Comparison;
    GetComparedPart { query: ComparisonQuery, name: PartName } -> ComparedPart;
    GetSuggestions { text: String } -> Vec<Suggestion>;
    GetDetail { key: String } -> Option<Detail>;
    GetYaml { key: String, managed_fields: ManagedFields, secrets: Secrets } -> Yaml;
    /// `line` counts from 0 in [`Yaml::shown`].
    GetFieldColumn { yaml: GetYaml, line: usize } -> FieldColumn;
    /// Answered with what is wrong with the JSONPath, or with nothing.
    CheckPath { path: String } -> Option<String>;
    GetText { query: TextQuery, offset: usize, limit: usize } -> Text;
    /// Answered with the row, if there is one.
    SeekRow { query: TextQuery, target: SeekTarget } -> Option<usize>;
    /// Each asking reads a step further, until the survey is complete. `step` only tells the askings apart.
    SurveyLogs { query: LogQuery, patterns: usize, step: u32 } -> LogSurvey;
    /// `bytes_read` is that of the last survey, unless it was complete. With `wraps`, rows may take several lines.
    GetLogRows { query: LogQuery, bytes_read: Option<u64>, offset: usize, limit: usize, wraps: bool } -> LogRows;

    /// Answered with the pin's record, which is one of `records` where it is pinned already.
    MakePin { target: PinTarget, records: Vec<String> } -> String;
    /// `has_dump` only tells the askings apart.
    GetCase { records: Vec<String>, has_dump: bool } -> CasePage;
    /// Answered with the text of `case.json`, which [`ReadCase`] reads.
    WriteCase { case: Case } -> String;
    ReadCase { text: String } -> Case;
    GetCaseToClean { case: Case } -> Case;
    /// For the worker that has made a clean copy and then read it, with what [`GetCaseToClean`] gave.
    CleanCase { case: Case } -> Case;
    /// Comes with one blob for each path, and is answered for those that are case files.
    OpenCaseFiles { paths: Vec<String> } -> Vec<OpenedCaseFile>;
}

file_requests! {
    WriteCsv { query: ListQuery };
    WriteObjects { query: ListQuery };
    WriteLog { place: Place };
    WriteLines { query: LogQuery };
    /// With a case, even an empty one, it is the short report.
    WriteReport { format: Format, redaction: Redaction, case: Option<Case> };
    WriteFinding { index: usize, redaction: Redaction };
    WriteComparedFinding { index: usize, redaction: Redaction };
    WriteComparison { format: Format, noise: Noise, earlier: Side, redaction: Redaction };
    /// Of the last [`CleanDump`].
    WriteCleanCopy {};
    WriteCleanMapping {};
    /// Needs no dump, and comes with the blob of the input that holds the file.
    Unpack { ordinal: usize };
    /// Needs no dump, and comes with one blob for each path.
    ReadHelpersShare { paths: Vec<String> };
    /// Comes with the case file, and gives its compressed members end to end.
    UnpackCaseFile { path: String };
    /// Needs no dump, and comes with one blob for each path. `text` is that of `case.json`.
    WriteCaseFile { text: String, paths: Vec<String> };
}
