//! Opens dumps for the tests, and gives their reports as JSON.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::rc::Rc;

use dumpscope::api::choices::{ManagedFields, Redaction, Secrets};
use dumpscope::api::view::Format;
use dumpscope::engine::Engine;
use dumpscope::report::export;
use dumpscope::source::bytes::{Input, Memory};
use dumpscope::source::disk::{self, Found};
pub use serde_json::{Value as Json, json};

pub type Files = Vec<(String, Vec<u8>)>;

pub fn root() -> PathBuf {
    env!("CARGO_MANIFEST_DIR").into()
}

pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(root().join("tests/fixtures").join(name)).unwrap()
}

pub fn open(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Engine {
    let mut engine = Engine::new(Rc::new(Memory::default()));
    for (path, bytes) in files {
        engine.add(&Input::from_memory(path.as_ref(), bytes.as_ref()), &[], &|_| ());
    }
    engine.analyse();
    engine
}

pub fn open_paths(paths: &[impl AsRef<Path>]) -> Engine {
    let mut engine = Engine::new(disk::store());
    for found in paths.iter().flat_map(|path| disk::find(path.as_ref())) {
        match found {
            Found::File(input) => engine.add(&input, &[], &|_| ()),
            Found::Link(_) => {}
            Found::Failed(path, error) => panic!("{path}: {error}"),
        }
    }
    engine.analyse();
    engine
}

/// Runs the command line, and gives its exit status, standard output and standard error.
pub fn run(arguments: &str, input: &[u8]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dumpscope"));
    let mut child = command
        .args(arguments.split(' '))
        .current_dir(root())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

pub fn report(engine: &Engine) -> Json {
    engine.report(Format::Json, Redaction::Off).unwrap().parse().unwrap()
}

/// The report of one file with a name that tells nothing.
pub fn read(bytes: impl AsRef<[u8]>) -> Json {
    report(&open(&[("x", bytes)]))
}

pub fn exported_text(engine: &Engine, format: Format, reveal: bool) -> String {
    let mut out = Vec::new();
    engine
        .export(&export::everything(&engine.analysis), format, ManagedFields::Kept, Secrets::shown_if(reveal), &mut out)
        .unwrap();
    String::from_utf8(out).unwrap()
}

pub fn exported(engine: &Engine) -> Vec<Json> {
    items(&exported_text(engine, Format::Json, true).parse::<Json>().unwrap()["items"]).to_vec()
}

pub fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}"))
}

pub fn text(value: &Json) -> &str {
    value.as_str().unwrap_or("")
}

pub fn column<'a>(list: &'a Json, key: &str) -> Vec<&'a str> {
    items(list).iter().map(|item| text(&item[key])).collect()
}

pub fn by_ref<'a>(list: &'a Json, reference: &str) -> &'a Json {
    items(list).iter().rfind(|item| item["ref"] == reference).unwrap_or_else(|| panic!("no {reference} in {list}"))
}

/// What a report says about the cluster, without what it says about the files.
pub fn substance(report: &Json) -> Json {
    let findings: Vec<_> = items(&report["findings"])
        .iter()
        .map(|it| json!([it["rule"], it["cause"], it["state"], it["subject"]]))
        .collect();
    json!([report["counts"], report["pods"], report["services"], report["events"], findings])
}

pub fn notes(report: &Json) -> String {
    items(&report["files"]).iter().map(|file| file["notes"].to_string()).collect()
}

pub fn collapse(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A value with the white space inside its strings collapsed.
pub fn squeezed(value: &Json) -> Json {
    match value {
        Json::String(text) => collapse(text).into(),
        Json::Array(items) => items.iter().map(squeezed).collect(),
        Json::Object(entries) => entries.iter().map(|(key, value)| (key.clone(), squeezed(value))).collect(),
        other => other.clone(),
    }
}

pub fn untar_gz(bytes: &[u8]) -> Files {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(bytes));
    let files = archive.entries().unwrap().map(Result::unwrap).filter(|entry| entry.header().entry_type().is_file());
    let content = |mut entry: tar::Entry<_>| {
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        (entry.path().unwrap().to_string_lossy().into_owned(), bytes)
    };
    files.map(content).collect()
}

/// The demo's files: the lab cluster as kubectl printed it.
pub fn demo() -> Files {
    untar_gz(&std::fs::read(root().join("tests/fixtures/released/demo.tar.gz")).unwrap())
}

pub fn demo_file(name: &str) -> String {
    String::from_utf8(demo().into_iter().find(|(path, _)| path.ends_with(name)).unwrap().1).unwrap()
}

pub fn tar(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.as_ref().len() as u64);
        builder.append_data(&mut header, path.as_ref(), bytes.as_ref()).unwrap();
    }
    builder.into_inner().unwrap()
}

/// Sizes follow each member's data, as they do from any writer that streams.
pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new_stream(Vec::new());
    for (path, bytes) in files {
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
        writer.start_file(path.as_ref(), options.compression_level(Some(1))).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Splits a fixture at lines that start with `### `, into each one's heading and body.
pub fn cases(text: &str) -> Vec<(&str, &str)> {
    text.strip_prefix("### ").unwrap().split("\n### ").map(|case| case.split_once('\n').unwrap_or((case, ""))).collect()
}

/// The text of every file below a folder, by its path.
pub fn sources(folder: &Path) -> BTreeMap<String, String> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| {
        if path.is_dir() {
            sources(path)
        } else {
            [(path.display().to_string(), std::fs::read_to_string(path).unwrap())].into()
        }
    };
    paths.flat_map(|path| read(&path)).collect()
}
