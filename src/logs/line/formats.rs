//! The headers, field names and phrases that programs write, as data. To add a format, add a row.
//!
//! A header that is a date and then a level word needs no row. A row tells where the message starts after other fields,
//! or reads a level that is no word.

use super::{Opening, after};
use crate::logs::level::Level;

/// One step of reading a header.
#[derive(Clone, Copy)]
pub enum Part {
    /// These very bytes.
    Text(&'static str),
    /// Anything up to these bytes, and them too.
    Through(&'static str),
    /// One or more blanks.
    Blanks,
    Digits,
    /// One or more bytes that are not blank.
    Word,
    Date,
    LevelWord,
    /// One of these signs, which stands for its level.
    LevelSign(&'static [(u8, Level)]),
    /// One of these words, which makes the line a part of the record before it.
    Addition(&'static [&'static str]),
    /// `"GET / HTTP/1.1" 503`, which stays in the message. A server's failure is an error, and all else is info.
    Request,
    /// The end of the line: the message is on the next.
    End,
}

use Part::{Addition, Blanks, Date, Digits, End, LevelSign, LevelWord, Request, Text, Through, Word};

const POSTGRESQL_ADDITIONS: &[&str] = &["DETAIL", "HINT", "STATEMENT", "CONTEXT", "QUERY", "LOCATION"];
const REDIS_SIGNS: &[(u8, Level)] =
    &[(b'.', Level::Debug), (b'-', Level::Debug), (b'*', Level::Info), (b'#', Level::Warning)];

/// What follows a leading date, its brackets and the blanks after it. The first row that fits wins.
pub const AFTER_DATE: &[&[Part]] = &[
    // nginx: `[error] 29#29: *1 message`
    &[Text("["), LevelWord, Text("] "), Digits, Text("#"), Digits, Text(": ")],
    // Envoy: `[15][warning][config] [source/server.cc:12] message`
    &[Text("["), Digits, Text("]["), LevelWord, Text("]["), Through("] "), Text("["), Through("] ")],
    &[Text("["), Digits, Text("]["), LevelWord, Text("]["), Through("] ")],
    // The access log of Envoy and Istio
    &[Request],
    // MySQL: `0 [Warning] [MY-010068] [Server] message`, and MariaDB without the last two
    &[Digits, Blanks, Text("["), LevelWord, Text("] [MY-"), Through("] ["), Through("] ")],
    &[Digits, Blanks, Text("["), LevelWord, Text("] ")],
    // PostgreSQL: `[29] ERROR:  message`, with or without `user@database`
    &[Text("["), Through("] "), LevelWord, Text(":  ")],
    &[Text("["), Through("] "), Word, Blanks, LevelWord, Text(":  ")],
    &[Text("["), Through("] "), Addition(POSTGRESQL_ADDITIONS), Text(":  ")],
    &[Text("["), Through("] "), Word, Blanks, Addition(POSTGRESQL_ADDITIONS), Text(":  ")],
    // Spring Boot: `ERROR 1 --- [main] o.s.boot.Application : message`
    &[LevelWord, Blanks, Digits, Text(" --- "), Through(" :")],
    // Logback and Log4j: `[main] ERROR com.example.Shop - message`, and with the level first
    &[Text("["), Through("] "), LevelWord, Blanks, Word, Blanks, Text("- ")],
    &[LevelWord, Blanks, Text("["), Through("] "), Word, Blanks, Text("- ")],
    // Quarkus and WildFly: `ERROR [com.example.Shop] (main) message`
    &[LevelWord, Blanks, Text("["), Through("] "), Text("("), Through(") ")],
    // Python: `- shop.orders - ERROR - message`
    &[Text("- "), Word, Text(" - "), LevelWord, Text(" - ")],
    // Open vSwitch: `|00012|bridge|INFO|message`
    &[Text("|"), Digits, Text("|"), Through("|"), LevelWord, Text("|")],
    // Apache: `[core:error] [pid 7] message`
    &[Text("["), Through(":"), LevelWord, Text("] [pid "), Through("] ")],
];

/// Headers that do not start with a date.
pub const UNDATED: &[&[Part]] = &[
    // The access log of nginx and Apache: `10.0.0.1 - user [date] "GET / HTTP/1.1" 200`
    &[Word, Text(" - "), Word, Text(" ["), Date, Text("] "), Request],
    // Redis: `1:M 26 Dec 2026 19:40:00.123 # message`
    &[Digits, Text(":"), Word, Text(" "), Date, Text(" "), LevelSign(REDIS_SIGNS), Text(" ")],
    // Open vSwitch in a journal
    &[Text("ovs|"), Digits, Text("|"), Through("|"), LevelWord, Text("|")],
    // NetworkManager: `<info>  [1729774647.5981] message`
    &[Text("<"), LevelWord, Text(">"), Blanks, Text("["), Through("] ")],
    // gRPC: `WARNING: 2021/08/03 10:05:36 message`
    &[LevelWord, Text(": "), Date, Blanks],
    // .NET: `fail: Shop.Orders[0]`
    &[LevelWord, Text(": "), Through("["), Digits, Text("]"), End],
    // Ruby: `E, [2026-12-26T19:40:00.123456 #1] ERROR -- shop: message`
    &[Word, Text(" ["), Date, Text(" #"), Through("]"), Blanks, LevelWord, Text(" -- "), Through(": ")],
    // A level before the date, as in Airflow, Celery and uWSGI
    &[LevelWord, Blanks, Date, Blanks],
    &[LevelWord, Blanks, Text("["), Date, Text("]")],
    &[Text("["), LevelWord, Text("]"), Blanks, Date, Blanks],
    // Logback's and Serilog's consoles, which write a clock and no date
    &[Digits, Text(":"), Word, Text(" ["), Through("] "), LevelWord, Blanks, Word, Blanks, Text("- ")],
    &[Text("["), Digits, Text(":"), Word, Text(" "), LevelWord, Text("] ")],
];

impl Part {
    pub fn opening(self) -> Option<Opening> {
        match self {
            Addition(_) => Some(Opening::Addition),
            End => Some(Opening::Heading),
            _ => None,
        }
    }
}

/// What a field of a structured line is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Time,
    Level,
    Message,
    Error,
    /// Stands in for the error of a line that has none.
    Reason,
    Stack,
}

/// The names of zap, logrus, slog, zerolog, pino, bunyan, Serilog, Logstash, ECS, MongoDB, journalctl and Docker.
pub fn field(name: &[u8]) -> Option<Field> {
    match name {
        b"ts"
        | b"time"
        | b"t"
        | b"timestamp"
        | b"@timestamp"
        | b"@t"
        | b"Timestamp"
        | b"asctime"
        | b"$date"
        | b"__REALTIME_TIMESTAMP" => Some(Field::Time),
        b"level" | b"lvl" | b"severity" | b"@l" | b"@level" | b"Level" | b"LogLevel" | b"levelname" | b"log.level"
        | b"s" => Some(Field::Level),
        b"msg" | b"message" | b"@m" | b"@mt" | b"@message" | b"Message" | b"MessageTemplate" | b"RenderedMessage"
        | b"MESSAGE" | b"event" | b"log" => Some(Field::Message),
        b"reason" => Some(Field::Reason),
        b"err" | b"error" | b"error.message" => Some(Field::Error),
        b"stack" | b"stack_trace" | b"error.stack_trace" | b"exception" | b"Exception" | b"exc_info" | b"@x" => {
            Some(Field::Stack)
        }
        _ => None,
    }
}

/// Neither `dmesg` nor a journal prints the kernel's levels, so its gravest messages are known by their words.
const KERNEL_PHRASES: &[(&str, Level)] = &[
    ("Kernel panic", Level::Fatal),
    ("Out of memory: Kill", Level::Error),
    ("Memory cgroup out of memory", Level::Error),
    ("I/O error", Level::Error),
    ("BUG: ", Level::Error),
    ("oom-killer", Level::Warning),
    ("blocked for more than", Level::Warning),
    ("table full, dropping packet", Level::Warning),
];

pub fn kernel_level(message: &[u8]) -> Option<Level> {
    KERNEL_PHRASES.iter().find(|(phrase, _)| after(message, phrase).is_some()).map(|(_, level)| *level)
}
