//! The names of the schema's fields as small numbers, so that trees neither store nor compare their text.

use std::sync::LazyLock;

use super::schema;

const SLOT_BITS: u32 = 13;

/// A name's first and last eight bytes and its length. That is all of most names, and is compared without a loop.
type Print = (u64, u64, usize);

#[inline(always)]
fn print(name: &[u8]) -> Print {
    if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        (u64::from_le_bytes(*first), u64::from_le_bytes(*last), name.len())
    } else if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into(), name.len())
    } else {
        (name.iter().fold(0, |print, byte| print << 8 | u64::from(*byte)), 0, name.len())
    }
}

#[inline(always)]
fn first_slot((first, last, length): Print) -> usize {
    ((first ^ last.rotate_left(29) ^ length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

/// An open hash table. Every key that is read and every step of a path is looked up here, and a `HashMap`'s
/// hashing and comparing were among the largest costs of a load.
struct Fields {
    slots: Vec<u16>,
    names: Vec<(Print, &'static str)>,
}

static FIELDS: LazyLock<Fields> = LazyLock::new(|| {
    let names: Vec<_> = schema::field_names().into_iter().map(|name| (print(name.as_bytes()), name)).collect();
    let mut slots = vec![u16::MAX; (1 << SLOT_BITS) + names.len()];
    for ((print, _), id) in names.iter().zip(0..) {
        slots[first_slot(*print)..].iter_mut().filter(|slot| **slot == u16::MAX).take(1).for_each(|slot| *slot = id);
    }
    Fields { slots, names }
});

#[inline(always)]
pub fn id(name: &[u8]) -> Option<u16> {
    let (fields, wanted) = (&*FIELDS, print(name));
    let mut slot = first_slot(wanted);
    loop {
        let id = *fields.slots.get(slot)?;
        let (print, known) = fields.names.get(usize::from(id))?;
        if *print == wanted && (name.len() <= 16 || known.as_bytes() == name) {
            return Some(id);
        }
        slot += 1;
    }
}

pub fn name(id: u16) -> &'static str {
    FIELDS.names.get(usize::from(id)).map_or("", |field| field.1)
}

/// The field name that differs from `name` in case alone.
pub fn like(name: &str) -> Option<&'static str> {
    static LOWER: LazyLock<rustc_hash::FxHashMap<String, &str>> =
        LazyLock::new(|| FIELDS.names.iter().map(|(_, name)| (name.to_ascii_lowercase(), *name)).collect());
    LOWER.get(&name.to_ascii_lowercase()).copied()
}
