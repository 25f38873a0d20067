//! Archives that we cannot open, and what the user can do about each.

use crate::model::pattern::pattern;

struct Format {
    name: &'static str,
    magic: &'static [u8],
    command: &'static str,
}

const FORMATS: [Format; 5] = [
    Format { name: "7z", magic: b"7z\xbc\xaf\x27\x1c", command: "7z x" },
    Format { name: "rar", magic: b"Rar!\x1a\x07", command: "unrar x" },
    Format { name: "lz4", magic: b"\x04\x22\x4d\x18", command: "lz4 -d" },
    Format { name: "lzip", magic: b"LZIP\x01", command: "lzip -d" },
    Format { name: "compress (.Z)", magic: b"\x1f\x9d\x90", command: "gzip -d" },
];

const SPLIT_ZIP_MAGIC: &[u8] = b"PK\x07\x08";
const JOIN_ZIP: &str = "join the parts with `zip -s 0 NAME.zip --out whole.zip`, and open that";

/// Why a file with these first bytes is not read and what to do, as a clause.
pub(super) fn by_content(head: &[u8]) -> Option<String> {
    if head.starts_with(SPLIT_ZIP_MAGIC) {
        return Some(format!("it is the first part of a split zip; {JOIN_ZIP}"));
    }
    let Format { name, command, .. } = FORMATS.iter().find(|format| head.starts_with(format.magic))?;
    Some(format!("dumpscope cannot open the {name} format; unpack it with `{command} FILE`, and open the result"))
}

/// What to do with a binary file or a cut archive that is named like a part of a split one, as a sentence. Only the
/// first part has magic bytes, so the name is all that tells.
pub fn split_advice(path: &str) -> Option<String> {
    if pattern!(r"(?i)\.z\d{2,3}$").is_match(path) {
        return Some(format!("It is named like one part of a split zip: {JOIN_ZIP}."));
    }
    let numbered = pattern!(
        r"(?i)\.(tar|t?gz|t?xz|zst|bz2|zip|7z|rar)[._-]?((part|split)[._-]?\w{1,4}|\d{2,4}|a[a-z]{1,2}|b[a-y])$",
        r"|(^|/)x(a[a-z]|\d\d)$"
    );
    numbered.is_match(path).then(|| {
        "It is named like one part of a split archive: join all the parts in order, as with `cat PARTS > whole`, and \
         open that."
            .into()
    })
}

/// What to do with a binary file that is named as a zip, as a sentence. The last part of a split zip is such a file.
pub fn false_zip_advice(path: &str) -> Option<String> {
    path.ends_with(".zip").then(|| format!("If it is the last part of a split zip, {JOIN_ZIP}."))
}
