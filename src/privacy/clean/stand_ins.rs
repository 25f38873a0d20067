//! Gives each original its stand-in, always the same, and keeps the counts and the mapping.

use std::hash::{DefaultHasher, Hasher};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::mark::Category;
use super::networks::Networks;
use super::{addresses, encoded, words};

pub const PREFIX: &str = "redacted-";
/// Bounds the memory that a log with a new token on each line takes. Past it, a number comes from a hash.
const MOST_NUMBERED: usize = 500_000;
const FIRST_HASHED_NUMBER: u64 = 1 << 40;
/// Endings that no registry gives out, and that tell an inner name from a public one.
const INNER_ENDINGS: &str = "internal local localdomain lan corp intra intranet home lab test invalid";
const SHORTEST_NUMBER: usize = 7;
const SHORTEST_HEXADECIMAL: usize = 12;
const UUID_LENGTH: usize = 36;
const MAC_DIGITS: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub distinct: usize,
    pub places: usize,
}

/// A line of the mapping.
#[derive(Serialize)]
pub struct Pair {
    pub category: &'static str,
    pub original: String,
    pub stand_in: String,
}

pub struct StandIns {
    /// By a hash of the original, so that no Secret value is held.
    numbers: FxHashMap<u64, (Category, u64)>,
    /// Above that of any stand-in in the dump itself.
    first_number: u64,
    counts: FxHashMap<Category, Count>,
    /// Of names and addresses alone.
    pub mapping: Vec<Pair>,
    networks: Networks,
}

/// An original's place among those of its category.
struct Numbered {
    category: Category,
    number: u64,
    is_new: bool,
}

impl StandIns {
    pub(super) fn new(networks: Networks, first_number: u64) -> Self {
        Self {
            numbers: FxHashMap::default(),
            first_number,
            counts: FxHashMap::default(),
            mapping: Vec::new(),
            networks,
        }
    }

    pub fn count(&self, category: Category) -> Count {
        self.counts.get(&category).copied().unwrap_or_default()
    }

    /// Sentences on the limits that were reached.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.numbers.len() >= MOST_NUMBERED {
            let most = crate::model::words::grouped(MOST_NUMBERED as u64);
            notes.push(format!(
                "Only the first {most} different values are counted and mapped. The rest are replaced too."
            ));
        }
        if self.networks.is_crowded {
            notes.push("There are more networks than stand-ins for them, so some addresses share one.".into());
        }
        notes
    }

    pub(super) fn name(&mut self, category: Category, original: &str) -> String {
        if category == Category::Mac && is_nobodys_mac(original) {
            return original.into();
        }
        self.counts.entry(category).or_default().places += 1;
        // The name of a variable, such as etcd's `NODE_…_IP`, has underscores for dashes.
        if original.contains('_') && !original.contains('-') && category != Category::Email {
            return self.reserve(category, original).replace('-', "_");
        }
        self.reserve(category, original)
    }

    /// Numbers a name ahead of its first place.
    pub(super) fn reserve(&mut self, category: Category, original: &str) -> String {
        let mut identity = original.to_lowercase().replace('_', "-");
        if category == Category::Mac {
            identity.retain(|digit| digit.is_ascii_hexdigit());
        }
        let Numbered { number, is_new, .. } = self.number(category, category.name(), &identity);
        let stand_in = match category {
            Category::Mac => mac(original, number),
            Category::Domain => domain(&identity, number),
            Category::CloudId | Category::Cluster => id(&identity, number).unwrap_or_else(|| label(category, number)),
            Category::Word if is_decimal(&identity) => decimal(0, number),
            _ => label(category, number),
        };
        if is_new {
            self.mapping.push(Pair {
                category: category.name(),
                original: original.into(),
                stand_in: stand_in.clone(),
            });
        }
        stand_in
    }

    /// `None` for an address that stays.
    pub(super) fn address(&mut self, original: &str, prefix_length: Option<u32>) -> Option<String> {
        let address = addresses::parse(original)?;
        let stand_in = self.networks.stand_in(address, prefix_length)?;
        let (spelled, stand_in) = (addresses::spell_like(original, stand_in), stand_in.to_string());
        let category = Category::Address;
        self.counts.entry(category).or_default().places += 1;
        if self.number(category, category.name(), &stand_in).is_new {
            self.mapping.push(Pair {
                category: category.name(),
                original: address.to_string(),
                stand_in: stand_in.clone(),
            });
        }
        Some(spelled)
    }

    /// Base64 stays base64, and stands for what it holds.
    pub(super) fn secret(&mut self, category: Category, value: &str) -> String {
        match encoded::content(value) {
            Some(content) => STANDARD.encode(self.plain_secret(category, &content)),
            None => self.plain_secret(category, value),
        }
    }

    /// A number stays a number, which JSON may have without quotes.
    pub(super) fn plain_secret(&mut self, category: Category, value: &str) -> String {
        // Its quotes may be escaped in one place and not in another.
        let identity = value.trim().replace('\\', "");
        let Numbered { category, number, .. } = self.number(category, PREFIX, &identity);
        self.counts.entry(category).or_default().places += 1;
        if is_decimal(&identity) { decimal(0, number) } else { label(category, number) }
    }

    pub(super) fn certificate(&mut self, digits: &str) -> u64 {
        let category = Category::Certificate;
        self.counts.entry(category).or_default().places += 1;
        self.number(category, category.name(), digits).number
    }

    /// Originals of one `family` and identity are one, and have the category in which they were first met.
    fn number(&mut self, category: Category, family: &str, identity: &str) -> Numbered {
        let mut hasher = DefaultHasher::new();
        hasher.write(family.as_bytes());
        hasher.write(identity.as_bytes());
        let hash = hasher.finish();
        if let Some(&(category, number)) = self.numbers.get(&hash) {
            return Numbered { category, number, is_new: false };
        }
        if self.numbers.len() >= MOST_NUMBERED {
            return Numbered { category, number: FIRST_HASHED_NUMBER + hash % FIRST_HASHED_NUMBER, is_new: false };
        }
        let count = self.counts.entry(category).or_default();
        let number = self.first_number + count.distinct as u64;
        count.distinct += 1;
        self.numbers.insert(hash, (category, number));
        Numbered { category, number, is_new: true }
    }
}

fn label(category: Category, number: u64) -> String {
    format!("{PREFIX}{}-{number}", category.name())
}

fn domain(original: &str, number: u64) -> String {
    let ending = original.rsplit('.').next().filter(|ending| words::is_listed(INNER_ENDINGS, ending));
    format!("{}.{}", label(Category::Domain, number), ending.unwrap_or("example"))
}

/// The stand-in of an id that has a form of its own: mostly zeros, which no real one is.
fn id(original: &str, number: u64) -> Option<String> {
    let is_hexadecimal = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_decimal(original) {
        return Some(decimal(original.len(), number));
    }
    if original.len() == UUID_LENGTH && words::is_serial(original) {
        return Some(format!("00000000-0000-4000-8000-{number:012x}"));
    }
    // Without a letter, YAML would read it as a number.
    if original.len() >= SHORTEST_HEXADECIMAL && is_hexadecimal(original) {
        return Some(format!("f{number:0width$x}", width = original.len() - 1));
    }
    let (kind, digits) = original.split_once('-')?;
    let is_resource = kind.len() <= "eipalloc".len() && [8, 17].contains(&digits.len()) && is_hexadecimal(digits);
    is_resource.then(|| format!("{kind}-{number:0width$x}", width = digits.len()))
}

fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// It begins with a 1, since JSON allows no leading zero.
fn decimal(length: usize, number: u64) -> String {
    format!("1{number:0width$}", width = length.max(SHORTEST_NUMBER) - 1)
}

fn is_nobodys_mac(mac: &str) -> bool {
    let digits = || mac.bytes().filter(u8::is_ascii_hexdigit);
    digits().all(|digit| digit == b'0') || digits().all(|digit| digit.eq_ignore_ascii_case(&b'f'))
}

/// An address that no maker gives out, between the original's own signs.
fn mac(original: &str, number: u64) -> String {
    let count = original.bytes().filter(u8::is_ascii_hexdigit).count().max(MAC_DIGITS);
    let digits = format!("0e{number:0width$x}", width = count - "0e".len());
    let mut digits = digits.chars();
    original.chars().map(|own| if own.is_ascii_hexdigit() { digits.next().unwrap_or('0') } else { own }).collect()
}
