//! Gives each IP address another, from ranges that no network routes: 240.0.0.0/4 and 2001:db8::/32.
//!
//! Every network that the dump states gets a block of its size, inside the block of the network around it. So an
//! address lies in the same networks as before, and a policy or a route means what it did. The last byte stays, which
//! tells a gateway or the cluster's DNS and says nothing of whose they are.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

use rustc_hash::FxHashMap;

/// The host bits of the smallest block.
const KEPT_BITS: u32 = 8;
/// A wider network than these is no site's own, as `0.0.0.0/0` and `fe80::/10` are not.
const WIDEST_IPV4_BITS: u32 = 24;
const WIDEST_IPV6_BITS: u32 = 112;
/// No network is given the end of a range, which is for single addresses.
const SPARE_ADDRESSES: u128 = 1 << 24;
/// Bounds the memory that a log of the whole internet's addresses takes.
const MOST_BLOCKS: usize = 500_000;

/// IPv4 addresses are numbered as IPv6 maps them, so that one table serves both.
const fn ipv4(first_byte: u8) -> u128 {
    Ipv4Addr::new(first_byte, 0, 0, 0).to_ipv6_mapped().to_bits()
}

const DOCUMENTATION: u128 = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 0).to_bits();
const FOR_PRIVATE: Range<u128> = ipv4(240)..ipv4(248);
const FOR_PUBLIC: Range<u128> = ipv4(248)..ipv4(255);
const FOR_IPV6: Range<u128> = DOCUMENTATION..DOCUMENTATION + (1 << 96);
const RANGES: [Range<u128>; 3] = [FOR_PRIVATE, FOR_PUBLIC, FOR_IPV6];

/// Whether an address is of a private network, or stands in for one that is.
pub fn is_private(address: Ipv4Addr) -> bool {
    address.is_private() || FOR_PRIVATE.contains(&number(address.into()))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Network {
    /// The widest comes first in an order.
    host_bits: Reverse<u32>,
    start: u128,
}

impl Network {
    fn around(address: u128, host_bits: u32) -> Self {
        Self { host_bits: Reverse(host_bits), start: address & u128::MAX.checked_shl(host_bits).unwrap_or(0) }
    }

    fn stated(address: IpAddr, prefix_length: u32) -> Option<Self> {
        let bits = if address.is_ipv4() { Ipv4Addr::BITS } else { Ipv6Addr::BITS };
        Some(Self::around(number(address), bits.checked_sub(prefix_length)?))
    }

    fn is_everybodys(self, address: IpAddr) -> bool {
        self.host_bits.0 > if address.is_ipv4() { WIDEST_IPV4_BITS } else { WIDEST_IPV6_BITS }
    }
}

/// What a survey has seen of the dump's addresses.
#[derive(Default)]
pub struct Seen {
    networks: BTreeSet<Network>,
    /// The smallest blocks of our own ranges that the dump uses itself.
    taken: BTreeSet<u128>,
}

impl Seen {
    pub fn add(&mut self, address: IpAddr, prefix_length: Option<u32>) {
        let network = prefix_length.and_then(|length| Network::stated(address, length));
        if is_nobodys(address) || network.is_some_and(|network| network.is_everybodys(address)) {
            return;
        }
        if self.networks.len() < MOST_BLOCKS / 2 {
            self.networks.extend(network.filter(|network| network.host_bits.0 > KEPT_BITS));
        }
        if self.taken.len() < MOST_BLOCKS && RANGES.iter().any(|range| range.contains(&number(address))) {
            self.taken.insert(Network::around(number(address), KEPT_BITS).start);
        }
    }
}

struct Block {
    start: u128,
    /// Blocks inside it are given out widest first, so they need no gaps and always fit.
    first_free: u128,
}

pub struct Networks {
    blocks: FxHashMap<Network, Block>,
    /// The host bits of the stated networks that have a block.
    widths: BTreeSet<u32>,
    first_free: [u128; RANGES.len()],
    taken: BTreeSet<u128>,
    /// Whether the ranges ran out, so that some addresses share a stand-in.
    pub is_crowded: bool,
}

impl Networks {
    pub fn new(seen: Seen) -> Self {
        let mut networks = Self {
            blocks: FxHashMap::default(),
            widths: BTreeSet::new(),
            first_free: RANGES.map(|range| range.start),
            taken: seen.taken,
            is_crowded: false,
        };
        for network in seen.networks {
            if networks.place(network).is_some() {
                networks.widths.insert(network.host_bits.0);
            }
        }
        networks
    }

    /// `None` for an address that stays.
    pub fn stand_in(&mut self, address: IpAddr, prefix_length: Option<u32>) -> Option<IpAddr> {
        let own = number(address);
        let named = prefix_length.and_then(|length| Network::stated(address, length)).filter(|it| it.start == own);
        if is_nobodys(address) || named.is_some_and(|network| network.is_everybodys(address)) {
            return None;
        }
        let stand_in = match named.and_then(|network| self.blocks.get(&network)) {
            Some(block) => block.start,
            None => {
                let smallest = Network::around(own, KEPT_BITS);
                self.place(smallest).unwrap_or_else(|| self.share(smallest)) + (own - smallest.start)
            }
        };
        let stand_in = Ipv6Addr::from_bits(stand_in);
        Some(if address.is_ipv4() { stand_in.to_canonical() } else { stand_in.into() })
    }

    /// The start of a network's block.
    fn place(&mut self, network: Network) -> Option<u128> {
        if let Some(block) = self.blocks.get(&network) {
            return Some(block.start);
        }
        let size = 1_u128.checked_shl(network.host_bits.0).filter(|_| self.blocks.len() < MOST_BLOCKS)?;
        let mut wider = self.widths.range(network.host_bits.0 + 1..).map(|bits| Network::around(network.start, *bits));
        let parent = wider.find(|parent| self.blocks.contains_key(parent));
        let start = match parent.and_then(|parent| self.blocks.get_mut(&parent)) {
            Some(parent) => {
                parent.first_free += size;
                parent.first_free - size
            }
            None => self.take_from_range(range_for(network.start), size)?,
        };
        self.blocks.insert(network, Block { start, first_free: start });
        Some(start)
    }

    fn take_from_range(&mut self, range: usize, size: u128) -> Option<u128> {
        let end = RANGES[range].end - if size > 1 << KEPT_BITS { SPARE_ADDRESSES } else { 0 };
        let mut start = self.first_free[range].next_multiple_of(size);
        while let Some(own) = self.taken.range(start..start + size).next_back() {
            start = (own + 1).next_multiple_of(size);
        }
        self.first_free[range] = Some(start + size).filter(|after| *after <= end)?;
        Some(start)
    }

    fn share(&mut self, network: Network) -> u128 {
        self.is_crowded = true;
        let range = &RANGES[range_for(network.start)];
        range.start + network.start % (range.end - range.start)
    }
}

/// An index of [`RANGES`].
fn range_for(address: u128) -> usize {
    match Ipv6Addr::from_bits(address).to_ipv4_mapped() {
        Some(address) if is_private(address) => 0,
        Some(_) => 1,
        None => 2,
    }
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// Addresses that mean the same at every site, and masks.
fn is_nobodys(address: IpAddr) -> bool {
    let is_special = match address {
        IpAddr::V4(address) => matches!(address.octets(), [0 | 255, ..] | [169, 254, ..]),
        IpAddr::V6(address) => {
            address.to_ipv4_mapped().is_some() || address.segments() == [0xfe80, 0, 0, 0, 0, 0, 0, 0]
        }
    };
    is_special || address.is_loopback() || address.is_multicast() || address.is_unspecified()
}
