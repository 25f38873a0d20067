//! Keys and certificates. A signed certificate cannot be changed, so one that carries a name is left out. In its place
//! stands one without key or signature, which has only its dates and its cleaned common name: a diagnosis rests on those.

use std::net::IpAddr;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use x509_cert::certificate::{CertificateInner, Raw, TbsCertificateInner};
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{BasicConstraints, SubjectAltName};
use x509_cert::name::Name;

use super::mark::{Category, Mark};
use super::pem::{self, Content};
use super::{Cleaner, encoded};

/// A trust bundle stands in every namespace, and is judged once.
const MOST_REMEMBERED: usize = 5000;
const NO_NAME: &str = "redacted";
const LINE_DIGITS: usize = 64;
/// Fewer printable bytes in a row are chance.
const SHORTEST_TEXT: usize = 5;

// The parts of DER that the stand-in is made of.
const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const UTF8_STRING: u8 = 0x0c;
const SEQUENCE: u8 = 0x30;
const SET: u8 = 0x31;
const VERSION_3: &[u8] = b"\xa0\x03\x02\x01\x02";
const ED25519: &[u8] = b"\x30\x05\x06\x03\x2b\x65\x70";
const COMMON_NAME: &[u8] = b"\x06\x03\x55\x04\x03";
const IS_AUTHORITY: &[u8] = b"\xa3\x13\x30\x11\x30\x0f\x06\x03\x55\x1d\x13\x01\x01\xff\x04\x05\x30\x03\x01\x01\xff";
/// An Ed25519 key of zeros, after the count of its unused bits.
const NO_KEY: [u8; 33] = [0; 33];
/// How much longer the lengths in DER may grow when a signature is filled up.
const MOST_LENGTH_BYTES: usize = 8;

#[derive(Default)]
pub struct Certificates {
    carries_name: FxHashMap<Rc<str>, bool>,
    pub left_out: usize,
}

impl Cleaner {
    /// A mark for each line of each PEM block, in order.
    pub(super) fn armoured_marks(&mut self, text: &str) -> Vec<Mark> {
        let mut marks = Vec::new();
        for block in pem::blocks(text) {
            let digits = block.digits(text);
            if block.content == Content::PrivateKey {
                self.stand_ins.plain_secret(Category::Credential, &digits);
                block.overwrite(None, &mut marks);
            } else if self.carries_name(&digits, block.content) {
                self.certificates.left_out += 1;
                let stand_in = self.certificate_for(&digits).filter(|stand_in| stand_in.len() == digits.len());
                block.overwrite(stand_in.as_deref(), &mut marks);
            } else {
                block.keep(&mut marks);
            }
        }
        marks
    }

    /// Stand-ins for the certificates in a Secret's value, and nothing else of it. `None` where it has none.
    pub(super) fn certificates_alone(&mut self, value: &str) -> Option<String> {
        let mut bundle = String::new();
        for block in pem::blocks(value).iter().filter(|block| block.content == Content::Certificate) {
            let Some(digits) = self.certificate_for(&block.digits(value)) else { continue };
            self.certificates.left_out += 1;
            bundle += "-----BEGIN CERTIFICATE-----\n";
            for line in digits.as_bytes().chunks(LINE_DIGITS) {
                bundle += &String::from_utf8_lossy(line);
                bundle += "\n";
            }
            bundle += "-----END CERTIFICATE-----\n";
        }
        (!bundle.is_empty()).then_some(bundle)
    }

    fn carries_name(&mut self, digits: &str, content: Content) -> bool {
        if let Some(known) = self.certificates.carries_name.get(digits) {
            return *known;
        }
        // What cannot be read may carry anything.
        let carries_name = encoded::decode(digits).is_none_or(|bytes| match parse(&bytes) {
            Some(certificate) => {
                self.scanner.holds_known(&printable(&bytes)) || self.has_marks(&names_of(certificate.tbs_certificate()))
            }
            None => content == Content::Certificate || holds_name_or_address(&bytes),
        });
        if self.certificates.carries_name.len() < MOST_REMEMBERED {
            self.certificates.carries_name.insert(digits.into(), carries_name);
        }
        carries_name
    }

    fn has_marks(&mut self, text: &str) -> bool {
        let mut marks = Vec::new();
        self.scanner.scan(text, &mut marks);
        !marks.is_empty()
    }

    /// The digits of a stand-in, as many as the original has where that can be.
    fn certificate_for(&mut self, digits: &str) -> Option<String> {
        let number = self.stand_ins.certificate(digits);
        let bytes = encoded::decode(digits)?;
        let certificate = parse(&bytes)?;
        let body = certificate.tbs_certificate();
        let validity = body.validity().to_der().ok()?;
        let is_authority =
            matches!(body.get_extension::<BasicConstraints>(), Ok(Some((_, constraints))) if constraints.ca);
        let name = common_name(body.subject()).map_or(NO_NAME.into(), |name| self.text(&name));
        let extensions = if is_authority { IS_AUTHORITY } else { &[] };
        let blank = |name| Blank { number, validity: &validity, name, extensions }.of_length(bytes.len());
        Some(STANDARD.encode(blank(&name).or_else(|| blank(NO_NAME))?))
    }
}

/// A certificate without key or signature.
struct Blank<'a> {
    number: u64,
    validity: &'a [u8],
    name: &'a str,
    extensions: &'a [u8],
}

impl Blank<'_> {
    /// The signature takes up the rest. A length in DER grows in steps, which a longer serial number evens out.
    fn of_length(&self, length: usize) -> Option<Vec<u8>> {
        for serial_padding in 0..2 {
            let room = length.checked_sub(self.encode(serial_padding, 0).len())?;
            let sizes = room.saturating_sub(MOST_LENGTH_BYTES)..=room;
            let fitting = sizes.map(|size| self.encode(serial_padding, size)).find(|bytes| bytes.len() == length);
            if fitting.is_some() {
                return fitting;
            }
        }
        None
    }

    fn encode(&self, serial_padding: usize, signature_bytes: usize) -> Vec<u8> {
        let serial = tagged(INTEGER, &[&vec![1; 1 + serial_padding], &self.number.to_be_bytes()]);
        let key = tagged(SEQUENCE, &[ED25519, &tagged(BIT_STRING, &[&NO_KEY])]);
        let (issuer, subject) = (named(NO_NAME), named(self.name));
        let body =
            tagged(SEQUENCE, &[VERSION_3, &serial, ED25519, &issuer, self.validity, &subject, &key, self.extensions]);
        tagged(SEQUENCE, &[&body, ED25519, &tagged(BIT_STRING, &[&vec![0; 1 + signature_bytes]])])
    }
}

fn named(common_name: &str) -> Vec<u8> {
    let attribute = tagged(SEQUENCE, &[COMMON_NAME, &tagged(UTF8_STRING, &[common_name.as_bytes()])]);
    tagged(SEQUENCE, &[&tagged(SET, &[&attribute])])
}

/// `x509-cert` builds only certificates that it can sign.
fn tagged(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    const LONG_FORM: u8 = 0x80;
    let content = parts.concat();
    let digits = content.len().to_be_bytes();
    let length = &digits[digits.iter().take_while(|byte| **byte == 0).count()..];
    let mut bytes = vec![tag];
    if !matches!(length, [short] if *short < LONG_FORM) {
        bytes.push(if length.is_empty() { 0 } else { LONG_FORM | length.len() as u8 });
    }
    [&bytes[..], length, &content].concat()
}

fn parse(bytes: &[u8]) -> Option<CertificateInner<Raw>> {
    CertificateInner::<Raw>::from_der(bytes).ok()
}

fn common_name(name: &Name) -> Option<String> {
    name.iter().find_map(|attribute| Some(attribute.to_string().strip_prefix("CN=")?.replace('\\', "")))
}

/// Whom it is for and from. The other attributes of a public root often have its owner's web site, which tells nothing.
fn names_of(body: &TbsCertificateInner<Raw>) -> String {
    let mut names: Vec<String> = [body.subject(), body.issuer()].into_iter().filter_map(common_name).collect();
    // A title such as "SSL.com Root" is no host.
    names.retain(|name| !name.contains(' '));
    let alternatives = body.get_extension::<SubjectAltName>().ok().flatten().map(|(_, names)| names.0);
    for name in alternatives.unwrap_or_default() {
        match name {
            GeneralName::DnsName(text)
            | GeneralName::Rfc822Name(text)
            | GeneralName::UniformResourceIdentifier(text) => {
                names.push(text.to_string());
            }
            GeneralName::IpAddress(bytes) => names.extend(address(bytes.as_bytes()).map(|address| address.to_string())),
            _ => {}
        }
    }
    names.join("\n")
}

fn address(bytes: &[u8]) -> Option<IpAddr> {
    let address =
        <[u8; 4]>::try_from(bytes).map(IpAddr::from).or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from));
    address.ok().filter(|address| !address.is_loopback())
}

/// A request or a list of revocations has a common name. A public key has none.
fn holds_name_or_address(bytes: &[u8]) -> bool {
    const ALTERNATIVE_NAMES: &[u8] = b"\x06\x03\x55\x1d\x11";
    bytes.first() != Some(&SEQUENCE)
        || [COMMON_NAME, ALTERNATIVE_NAMES].iter().any(|field| memchr::memmem::find(bytes, field).is_some())
}

/// The texts in DER, a line each. A length before one may be a printable byte too, and a tag after it.
fn printable(bytes: &[u8]) -> String {
    let mut texts = String::new();
    for run in bytes.split(|byte| !byte.is_ascii_graphic() && *byte != b' ').filter(|run| run.len() >= SHORTEST_TEXT) {
        for reading in [run, &run[1..], &run[..run.len() - 1], &run[1..run.len() - 1]] {
            texts += &String::from_utf8_lossy(reading);
            texts += "\n";
        }
    }
    texts
}
