//! Lines, patterns and digests of logs.
