//! The count of any part of an itemset, in constant time.
//!
//! An itemset's key is the sum of its items' keys, so the key of a part is one subtraction away and
//! no list of items is built, sorted or hashed for a rule.
//!
//! A look-up costs what its cache misses cost. So the six commonest items have one low bit each for
//! a key, and the 64 itemsets that differ only in them share a hash entry and lie side by side. The
//! other items' keys are random. 96 of those bits are compared: among a hundred million itemsets,
//! the chance that any two agree is below 1e-13. The bits in between are ignored here, and can say
//! which of an itemset's positions a part holds.

use std::cmp::Reverse;

use hashbrown::HashTable;
use itemset_core::{Item, Itemsets};
use multiversion::multiversion;

pub(super) type Key = u128;

const COMMON: usize = 6;

/// The SplitMix64 finaliser.
fn mix(state: u64) -> u64 {
    let state = state.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let state = (state ^ (state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    state ^ (state >> 31)
}

pub(super) fn random_key(item: Item) -> Key {
    let number = 2 * item.index() as u64;
    Key::from(mix(number + 1)) << 64 | Key::from(mix(number + 2) << 32)
}

/// What a key gains by noting these positions, which are below 26.
#[inline(always)]
pub(super) fn with_positions(positions: usize) -> Key {
    (positions as Key) << COMMON
}

/// The positions that a key notes.
#[inline(always)]
pub(super) fn positions(key: Key) -> usize {
    (key as u32 >> COMMON) as usize
}

/// Each item's key, given how often it is used.
pub(super) fn keys(uses: &[u32]) -> Vec<Key> {
    let mut keys: Vec<Key> = (0..uses.len() as u32).map(Item::new).map(random_key).collect();
    let mut used: Vec<usize> = (0..uses.len()).filter(|&item| uses[item] > 0).collect();
    used.sort_by_key(|&item| Reverse(uses[item]));
    for (bit, &item) in used.iter().take(COMMON).enumerate() {
        keys[item] = 1 << bit;
    }
    keys
}

#[inline(always)]
pub(super) fn key_of(items: &[Item], keys: &[Key]) -> Key {
    items.iter().map(|item| keys[item.index()]).fold(0, Key::wrapping_add)
}

/// The itemsets that differ only in the common items.
#[derive(Debug, Clone, Copy)]
struct Group {
    hash: u64,
    check: u32,
    /// Where their counts begin, in the order of `present`.
    start: u32,
    present: u64,
}

impl Group {
    /// The group of just this itemset.
    #[inline(always)]
    fn of(key: Key) -> Self {
        let present = 1 << (key as u32 % 64);
        Self { hash: (key >> 64) as u64, check: (key >> 32) as u32, start: 0, present }
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self.hash == other.hash && self.check == other.check
    }
}

#[inline(always)]
fn position(start: u32, present: u64, member: u64) -> usize {
    start as usize + (present & (member - 1)).count_ones() as usize
}

fn with_room<T>(len: usize) -> Option<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len).ok().map(|()| values)
}

#[derive(Debug, Default)]
pub(super) struct Counts {
    groups: HashTable<Group>,
    counts: Vec<u32>,
}

impl Counts {
    /// `None` if there is not the memory for it.
    pub(super) fn new(itemsets: &Itemsets, keys: &[Key]) -> Option<Self> {
        // Until all are known, a group's `start` is its number.
        let mut groups: HashTable<Group> = HashTable::new();
        groups.try_reserve(itemsets.len() / 16, |group| group.hash).ok()?;
        let mut members: Vec<(u32, u32)> = with_room(itemsets.len())?;
        let mut bits: Vec<u8> = with_room(itemsets.len())?;
        let (mut unread, mut batch) = (itemsets.iter(), Vec::new());
        while unread.len() > 0 {
            while batch.len() < 256
                && let Some((items, count)) = unread.next_unsorted()
            {
                batch.push((key_of(items, keys), count as u32));
            }
            groups.try_reserve(batch.len(), |group| group.hash).ok()?;
            for (key, count) in batch.drain(..) {
                let member = Group { start: groups.len() as u32, ..Group::of(key) };
                let entry = groups.entry(member.hash, |group| member.is(group), |group| group.hash);
                let group = entry.or_insert(member).into_mut();
                group.present |= member.present;
                members.push((group.start, count));
                bits.push(member.present.trailing_zeros() as u8);
            }
        }

        let mut layout = with_room(groups.len())?;
        layout.resize(groups.len(), (0, 0u64));
        groups.iter().for_each(|group| layout[group.start as usize].1 = group.present);
        let mut placed = 0;
        for (start, present) in &mut layout {
            *start = placed;
            placed += present.count_ones();
        }
        groups.iter_mut().for_each(|group| group.start = layout[group.start as usize].0);
        let mut counts = with_room(placed as usize)?;
        counts.resize(placed as usize, 0);
        for ((group, count), bit) in members.into_iter().zip(bits) {
            let (start, present) = layout[group as usize];
            counts[position(start, present, 1 << bit)] = count;
        }
        Some(Self { groups, counts })
    }

    /// The count, or 0 if the itemset is not there.
    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> u32 {
        let member = Group::of(key);
        match self.groups.find(member.hash, |group| member.is(group)) {
            Some(group) if group.present & member.present != 0 => {
                self.counts[position(group.start, group.present, member.present)]
            }
            _ => 0,
        }
    }
}

/// [`Counts::get`] in one tight loop, where the cache misses overlap.
#[multiversion(targets("x86_64+popcnt+bmi1+bmi2"))]
pub(super) fn get_each(counts: &Counts, keys: &[Key], found: &mut [u32]) {
    for (found, &key) in found.iter_mut().zip(keys) {
        *found = counts.get(key);
    }
}
