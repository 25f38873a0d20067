//! Tells a case file by its content, and takes it apart.
//!
//! Where anything is amiss with the zip, it is left to be read like any other, which saves what it can and says what is lost.

use std::io::{self, BufReader, Read};
use std::rc::Rc;

use memchr::memmem;
use zip::{CompressionMethod, ZipArchive};

use super::input_path;
use crate::api::view::{Case, CaseMember, OpenedCaseFile};
use crate::model::{limits, words};
use crate::report::case::document::{self, FILE_NAME, MARK};
use crate::source::bytes::{Bytes, Input, Slice, Store};
use crate::source::encoding;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// A `case.json` that has lost its name must have its mark this early.
const HEAD_BYTES: u64 = 128;
const CHUNK_BYTES: usize = 256 * 1024;

type Archive = ZipArchive<BufReader<Slice>>;

/// What was found of a case file.
struct Contents {
    text: io::Result<Vec<u8>>,
    /// Each with its index in the zip.
    members: Option<Vec<(usize, CaseMember)>>,
}

/// `None` where the input is no case file.
pub fn open(input: &Input) -> Option<OpenedCaseFile> {
    let Contents { text, members } = contents(input)?;
    let mut members = members.map(|members| members.into_iter().map(|(_, member)| member).collect::<Vec<_>>());
    let (case, problem) = match text.map_err(document::damaged).and_then(|text| case_of(&text)) {
        Ok(case) => (Some(case), String::new()),
        Err(clause) => {
            let has_dump = members.as_ref().is_some_and(|members| !members.is_empty());
            let comfort = if has_dump { " The dump in it was opened." } else { "" };
            members = members.filter(|_| has_dump);
            (None, format!("The case file {} {clause}{comfort}", input.path))
        }
    };
    Some(OpenedCaseFile { position: 0, case, problem, members })
}

fn case_of(text: &[u8]) -> Result<Case, String> {
    if text.len() > limits::OBJECT_BYTES {
        let limit = words::bytes(limits::OBJECT_BYTES as u64);
        return Err(format!(
            "has a {FILE_NAME} larger than the limit of {limit}, so its pins and notes were not read."
        ));
    }
    document::read(text)
}

fn contents(input: &Input) -> Option<Contents> {
    let bytes = Slice::whole(input.bytes.clone());
    let head = bytes.part(0..HEAD_BYTES).to_vec().ok()?;
    if head.starts_with(ZIP_MAGIC) || input.path.ends_with(".zip") {
        return match ZipArchive::new(BufReader::new(bytes.clone())) {
            // A zip that is cut short may end with the directory of a zip inside it.
            Ok(mut archive) if archive.offset() == 0 => of_zip(&mut archive, bytes.length()),
            _ => of_cut_zip(bytes),
        };
    }
    let starts_as_case = head.starts_with(b"{") && is_marked(&head);
    if !starts_as_case && !is_named_as_case(&input.path) {
        return None;
    }
    let text = text_of(&mut bytes.clone()).ok().filter(|text| is_marked(text))?;
    Some(Contents { text: Ok(text), members: Some(Vec::new()) })
}

pub fn is_named_as_case(path: &str) -> bool {
    path.rsplit('/').next() == Some(FILE_NAME)
}

fn is_marked(text: &[u8]) -> bool {
    memmem::find(text, format!("\"{MARK}\"").as_bytes()).is_some()
}

/// Ends one byte past the limit, so that a longer text shows.
fn text_of(reader: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    encoding::decode(reader).reader.take(limits::OBJECT_BYTES as u64 + 1).read_to_end(&mut text)?;
    Ok(text)
}

/// The case is the first member, so it outlasts a cut.
fn of_cut_zip(mut bytes: Slice) -> Option<Contents> {
    let mut first = zip::read::read_zipfile_from_stream(&mut bytes).ok()??;
    if first.name_raw() != FILE_NAME.as_bytes() || !is_plainly_packed(first.compression()) {
        return None;
    }
    let text = text_of(&mut first);
    (text.is_err() || text.as_deref().is_ok_and(is_marked)).then_some(Contents { text, members: None })
}

/// Other methods need limits on their memory.
fn is_plainly_packed(method: CompressionMethod) -> bool {
    method == CompressionMethod::Stored || method == CompressionMethod::Deflated
}

/// It may have been unpacked and zipped again, with a folder around it and the droppings of a file manager.
fn of_zip(archive: &mut Archive, length: u64) -> Option<Contents> {
    let names = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).replace('\\', "/"));
    let is_dropping = |name: &str| name.ends_with('/') || name.starts_with("__MACOSX/") || name.ends_with(".DS_Store");
    let mut names: Vec<(usize, String)> = names.enumerate().filter(|(_, name)| !is_dropping(name)).collect();
    let is_case = |name: &str| name == FILE_NAME || name.split_once('/').is_some_and(|(_, inner)| inner == FILE_NAME);
    let (index, name) = names.remove(names.iter().position(|(_, name)| is_case(name))?);
    let folder = name.strip_suffix(FILE_NAME)?;
    if !is_plainly_packed(archive.by_index_data(index).ok()?.compression()) {
        return None;
    }
    let text = archive.by_index(index).map_err(io::Error::from).and_then(|mut member| text_of(&mut member));

    let paths = names.iter().map(|(_, name)| name.strip_prefix(folder).and_then(input_path));
    if !text.as_deref().is_ok_and(is_marked) && !paths.clone().all(|path| path.is_some()) {
        return None;
    }
    let paths = paths.zip(&names).map(|(path, (index, name))| (*index, path.unwrap_or(name)));
    Some(Contents { text, members: members(archive, paths, length) })
}

fn members<'a>(
    archive: &mut Archive,
    paths: impl Iterator<Item = (usize, &'a str)>,
    length: u64,
) -> Option<Vec<(usize, CaseMember)>> {
    let (mut members, mut unpacked) = (Vec::new(), 0);
    let has_duplicate_names = archive.has_duplicate_names();
    for (index, path) in paths {
        let member = archive.by_index_raw(index).ok()?;
        if !is_plainly_packed(member.compression()) || member.encrypted() || member.is_symlink() {
            return None;
        }
        let is_unpacked = member.compression() != CompressionMethod::Stored;
        let start = if is_unpacked { unpacked } else { member.data_start()? };
        let end = start.checked_add(member.size())?;
        if is_unpacked {
            unpacked = end;
        }
        members.push((index, CaseMember { path: path.into(), is_unpacked, start, end }));
    }
    let most =
        length.saturating_mul(limits::COMPRESSION_RATIO).clamp(limits::RATIO_GRACE_BYTES, limits::UNPACKED_BYTES);
    (unpacked <= most && members.len() <= limits::ARCHIVE_FILES && !has_duplicate_names).then_some(members)
}

/// Checks every member against its checksum, and gives those that were compressed, end to end.
pub fn unpack(input: &Input, store: &Rc<dyn Store>, progress: &dyn Fn(u64)) -> io::Result<Slice> {
    let members = contents(input).and_then(|contents| contents.members).ok_or(io::ErrorKind::InvalidData)?;
    let mut archive = ZipArchive::new(BufReader::new(Slice::whole(input.bytes.clone())))?;
    let (start, mut buffer) = (store.length(), vec![0; CHUNK_BYTES]);
    for (index, listed) in members {
        let mut member = archive.by_index(index)?;
        let (size, mut left) = (member.size(), member.size());
        while let count @ 1.. = member.read(&mut buffer)? {
            left = left.checked_sub(count as u64).ok_or(io::ErrorKind::InvalidData)?;
            if listed.is_unpacked {
                store.append(&buffer[..count])?;
            }
            let share = (size - left) as f64 / size as f64;
            progress(member.header_start() + (share * member.compressed_size() as f64) as u64);
        }
        if left > 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(Slice::whole(store.clone()).part(start..u64::MAX))
}

/// The inputs of the dump that an opened case file holds. `None` where it must be read like any other file.
pub fn inputs(input: &Input, opened: &OpenedCaseFile, store: &Rc<dyn Store>) -> Option<Vec<Input>> {
    let members = opened.members.as_ref()?;
    if members.is_empty() {
        return Some(Vec::new());
    }
    let (whole, unpacked) = (Slice::whole(input.bytes.clone()), unpack(input, store, &|_| ()).ok()?);
    let input = |member: &CaseMember| {
        let holder = if member.is_unpacked { &unpacked } else { &whole };
        Input { path: member.path.clone(), bytes: Rc::new(Member(holder.part(member.start..member.end))) }
    };
    Some(members.iter().map(input).collect())
}

struct Member(Slice);

impl Bytes for Member {
    fn length(&self) -> u64 {
        self.0.length()
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.part(offset..u64::MAX).read(buffer)
    }
}
