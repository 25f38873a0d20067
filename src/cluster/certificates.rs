//! The certificates in ConfigMaps, Secrets, Routes and CA bundles. Only PEM blocks of certificates are decoded, and of a
//! Secret only the values that are named as certificates, so a private key is never read.

use std::borrow::Cow;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use memchr::memmem;
use rustc_hash::FxHashMap;
use x509_cert::certificate::{CertificateInner, Raw};
use x509_cert::der::Decode;
use x509_cert::ext::pkix::BasicConstraints;

use super::Cluster;
use crate::kinds::{self, KindId};
use crate::link::Object;
use crate::model::form::Form;
use crate::model::time::Time;
use crate::model::tree::Value;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";
/// What OpenShift Insights leaves of one.
const ANONYMISED: &str = "ANONYMIZED";

/// The ends of the keys of a Secret that hold certificates.
const CERTIFICATE_KEYS: [&str; 6] = [".crt", ".cert", ".cer", "cert.pem", "ca.pem", "bundle.pem"];
const ROUTE_FIELDS: [&str; 3] = ["certificate", "caCertificate", "destinationCACertificate"];
const HOLDING_KINDS: [KindId; 7] = [
    kinds::SECRET,
    kinds::CONFIG_MAP,
    kinds::ROUTE,
    kinds::API_SERVICE,
    kinds::MUTATING_WEBHOOK_CONFIGURATION,
    kinds::VALIDATING_WEBHOOK_CONFIGURATION,
    kinds::CUSTOM_RESOURCE_DEFINITION,
];

pub struct Certificate<'a> {
    /// As in RFC 4514.
    pub subject: String,
    pub not_before: Time,
    pub not_after: Time,
    pub is_authority: bool,
    pub holders: Vec<&'a Object>,
}

/// One field with certificates.
pub struct Bundle<'a> {
    pub holder: &'a Object,
    pub field: Value<'a>,
    /// Places in [`Certificates::distinct`], in the order of the field. `None` for one that cannot be read.
    pub members: Rc<[Option<usize>]>,
}

#[derive(Default)]
pub struct Certificates<'a> {
    pub distinct: Vec<Certificate<'a>>,
    pub bundles: Vec<Bundle<'a>>,
}

impl Certificate<'_> {
    /// From the capture to its end, and so negative once it has expired. `None` where the dump has no date.
    pub fn time_left(&self, cluster: &Cluster) -> Option<Time> {
        Some(self.not_after - cluster.now(self.holders.first()?.file)?)
    }
}

impl<'a> Certificates<'a> {
    pub fn by_expiry(&self) -> Vec<&Certificate<'a>> {
        let mut sorted: Vec<&Certificate> = self.distinct.iter().collect();
        sorted.sort_by_key(|certificate| (certificate.not_after, &certificate.subject));
        sorted
    }

    /// A sentence for each field with a certificate that cannot be read.
    pub fn notes(&self) -> Vec<String> {
        let flawed = self.bundles.iter().filter(|bundle| bundle.members.contains(&None));
        let note = |bundle: &Bundle| {
            format!("{} has a certificate in {} that cannot be read.", bundle.holder.title(), bundle.field.key())
        };
        flawed.map(note).collect()
    }
}

impl<'a> Cluster<'a> {
    /// Whether the dump has the values of any ConfigMap or Secret.
    pub fn may_hold_certificates(&self) -> bool {
        let mut holders = [kinds::CONFIG_MAP, kinds::SECRET].into_iter().flat_map(|kind| self.dump.stated(kind));
        // `describe` prints a ConfigMap's values, but not a Secret's.
        let has_values =
            |holder: &Object| holder.form > if holder.is(kinds::SECRET) { Form::Described } else { Form::Row };
        holders.any(|holder| has_values(holder) && self.has_file(holder.file))
    }

    pub fn certificates(&self) -> Certificates<'a> {
        let mut reader = Reader::default();
        for holder in HOLDING_KINDS.into_iter().flat_map(|kind| self.objects(kind)) {
            for (field, encoded) in self.certificate_fields(holder) {
                reader.add(holder, field, encoded);
            }
        }
        reader.found
    }

    /// Each field as the object shows it, with its true text.
    fn certificate_fields(&self, holder: &'a Object) -> Vec<(Value<'a>, Encoded<'a>)> {
        let root = holder.root();
        let plain = |field: Value<'a>| (field, Encoded::Plain(field.text()));
        let base64 = |field: Value<'a>| (field, Encoded::Base64(field.text()));
        match holder.kind.id() {
            kinds::SECRET => self.secret_fields(holder),
            kinds::CONFIG_MAP => root.each("data").map(plain).collect(),
            kinds::ROUTE => ROUTE_FIELDS.map(|name| plain(root.at("spec.tls").get(name))).into(),
            kinds::API_SERVICE => vec![base64(root.at("spec.caBundle"))],
            kinds::CUSTOM_RESOURCE_DEFINITION => vec![base64(root.at("spec.conversion.webhook.clientConfig.caBundle"))],
            _ => root.each("webhooks").map(|webhook| base64(webhook.at("clientConfig.caBundle"))).collect(),
        }
    }

    fn secret_fields(&self, secret: &'a Object) -> Vec<(Value<'a>, Encoded<'a>)> {
        let dump = self.dump;
        let Some(values) = secret.records.first().and_then(|id| dump.record(*id).secret.as_ref()) else {
            return Vec::new();
        };
        let mut fields = Vec::new();
        for part in ["data", "stringData"] {
            for field in values.root().each(part) {
                if CERTIFICATE_KEYS.iter().any(|end| field.key().ends_with(end)) {
                    let text = field.text();
                    let encoded = if part == "data" { Encoded::Base64(text) } else { Encoded::Plain(text) };
                    fields.push((secret.at(part).get(field.key()), encoded));
                }
            }
        }
        fields
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Encoded<'a> {
    Plain(&'a str),
    Base64(&'a str),
}

impl<'a> Encoded<'a> {
    /// `None` where it holds no certificate, as where a collector has put the value's length in its place.
    fn text(self) -> Option<Cow<'a, str>> {
        let text = match self {
            Self::Plain(text) => Cow::Borrowed(text),
            Self::Base64(text) => Cow::Owned(String::from_utf8(decode(text)?).ok()?),
        };
        memmem::find(text.as_bytes(), BEGIN.as_bytes()).map(|_| text)
    }
}

/// A block inside JSON has escapes for its line breaks.
fn decode(lines: &str) -> Option<Vec<u8>> {
    let mut digits = Vec::with_capacity(lines.len());
    let mut is_escaped = false;
    for byte in lines.bytes() {
        let is_break = byte.is_ascii_whitespace() || (is_escaped && matches!(byte, b'n' | b'r'));
        is_escaped = byte == b'\\';
        if !is_break && !is_escaped {
            digits.push(byte);
        }
    }
    STANDARD.decode(digits).ok()
}

/// Reads each text and each certificate once: a trust bundle of 200 KB may stand in every namespace.
#[derive(Default)]
struct Reader<'a> {
    found: Certificates<'a>,
    by_text: FxHashMap<Encoded<'a>, Rc<[Option<usize>]>>,
    by_block: FxHashMap<String, Option<usize>>,
    by_bytes: FxHashMap<Vec<u8>, Option<usize>>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, holder: &'a Object, field: Value<'a>, encoded: Encoded<'a>) {
        let members = match self.by_text.get(&encoded) {
            Some(members) => members.clone(),
            None => {
                let Some(text) = encoded.text() else { return };
                let members: Rc<[Option<usize>]> = blocks(&text).map(|block| self.place_of(block?)).collect();
                self.by_text.insert(encoded, members.clone());
                members
            }
        };
        for place in members.iter().flatten() {
            let holders = &mut self.found.distinct[*place].holders;
            if holders.last().is_none_or(|last| last.id != holder.id) {
                holders.push(holder);
            }
        }
        if !members.is_empty() {
            self.found.bundles.push(Bundle { holder, field, members });
        }
    }

    fn place_of(&mut self, block: &str) -> Option<usize> {
        if let Some(place) = self.by_block.get(block) {
            return *place;
        }
        let place = self.place_by_bytes(block);
        self.by_block.insert(block.into(), place);
        place
    }

    fn place_by_bytes(&mut self, block: &str) -> Option<usize> {
        *self.by_bytes.entry(decode(block)?).or_insert_with_key(|bytes| {
            self.found.distinct.push(parse(bytes)?);
            Some(self.found.distinct.len() - 1)
        })
    }
}

/// What stands between each pair of markers. `None` for a block that never ends.
fn blocks(text: &str) -> impl Iterator<Item = Option<&str>> {
    let starts = memmem::find_iter(text.as_bytes(), BEGIN).chain([text.len()]);
    let end = memmem::Finder::new(END);
    let blocks = starts.tuple_windows().map(move |(start, next)| {
        let rest = &text[start + BEGIN.len()..next];
        Some(&rest[..end.find(rest.as_bytes())?])
    });
    blocks.filter(|block| block.is_none_or(|block| block.trim() != ANONYMISED))
}

/// Without the checks of RFC 5280, which some public roots fail.
fn parse<'a>(bytes: &[u8]) -> Option<Certificate<'a>> {
    let certificate = CertificateInner::<Raw>::from_der(bytes).ok()?;
    let body = certificate.tbs_certificate();
    let time = |time: x509_cert::time::Time| Time::try_from(time.to_unix_duration().as_millis()).ok();
    let is_authority = match body.get_extension::<BasicConstraints>() {
        Ok(Some((_, constraints))) => constraints.ca,
        _ => false,
    };
    Some(Certificate {
        subject: body.subject().to_string(),
        not_before: time(body.validity().not_before)?,
        not_after: time(body.validity().not_after)?,
        is_authority,
        holders: Vec::new(),
    })
}
