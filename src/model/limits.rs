//! Bounds on hostile or broken input. `docs/limits.md` explains each.

const MIB: usize = 1 << 20;

/// Mappings and lists inside one another.
pub const NESTING: usize = 100;
/// The text of one object, and what its YAML aliases may expand to.
pub const OBJECT_BYTES: usize = 32 * MIB;
/// One mapping key.
pub const KEY_BYTES: usize = 32_767;
/// Text that is read whole: `describe` output, tables, transcripts and collapsed text.
pub const TEXT_BYTES: usize = 400 * MIB;
/// The lines of such text, each of which takes memory however short it is.
pub const TEXT_LINES: usize = 10_000_000;
/// How far a file is searched for kubectl output before it is taken for a log.
pub const SEARCHED_BYTES: usize = 8 * MIB;
/// JSON documents without any object, after which a file is taken for a log.
pub const SEARCHED_DOCUMENTS: usize = 20;
/// Different prefixes, such as a CI system's, that are taken off one file's lines. Each costs a pass over the file.
pub const LINE_PREFIXES: usize = 200;
/// One line of a log. A longer one is handled in pieces.
pub const LINE_BYTES: usize = 64 * 1024;
/// Archives and compression layers inside one another.
pub const ARCHIVE_DEPTH: usize = 8;
/// Members of one archive, with those of the archives inside it.
pub const ARCHIVE_FILES: usize = 200_000;
/// A tar header's long name or extended attributes.
pub const ARCHIVE_HEADER_BYTES: u64 = MIB as u64;
/// What one archive may unpack to.
pub const UNPACKED_BYTES: u64 = 256 << 30;
/// Unpacked bytes for each packed one, judged once [`RATIO_GRACE_BYTES`] have come out.
pub const COMPRESSION_RATIO: u64 = 2_000;
pub const RATIO_GRACE_BYTES: u64 = 256 << 20;
/// The dictionary that an xz or zstd stream may ask for.
pub const DICTIONARY_BYTES: u64 = 256 << 20;
/// Readings of collapsed YAML that are followed at once, which bounds the work for each word.
pub const COLLAPSED_READINGS: usize = 16;
/// Open mappings and lists, summed over those readings, that are tried for each byte of collapsed YAML.
pub const COLLAPSED_WORK: u64 = 12;
/// Choices in collapsed YAML that are held open before the likeliest reading is settled on.
pub const COLLAPSED_OPEN_CHOICES: usize = 200_000;
/// Notes kept for one file; the rest are counted.
pub const NOTES: usize = 200;
/// Files that are added together and are still taken for pastes. More are a bundle.
pub const PASTES: usize = 20;
/// A paste that is searched for fragments, lone messages and logs among prose.
pub const PASTE_BYTES: u64 = MIB as u64;
