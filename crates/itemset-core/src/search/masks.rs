//! Dense rows: one bit for each item.

use super::columns::Columns;
use super::slot::{Frequent, Slot, key_bits};
use super::{Cpu, DROPPED, Problem};
use crate::lookup::{low_bits, ones};

/// Weighted rows as bit masks. Keys 0 to 63 are in the first plane, the next 64 in the second, and
/// so on. The buffers only ever grow, so that kernels can write without branches.
#[derive(Debug, Clone, Default)]
pub(super) struct Masks {
    planes: Vec<Vec<u64>>,
    weights: Vec<u32>,
    width: usize,
    len: usize,
}

/// Copies the values whose selector has `bit`, and says how many there were.
#[inline(always)]
fn copy_selected(
    selectors: &[u64],
    bit: u32,
    from: (&[u64], &[u32]),
    to: (&mut [u64], &mut [u32]),
) -> usize {
    let (to_rows, to_weights) = (&mut to.0[..selectors.len()], &mut to.1[..selectors.len()]);
    let mut len = 0;
    for ((selector, &row), &weight) in selectors.iter().zip(from.0).zip(from.1) {
        (to_rows[len], to_weights[len]) = (row, weight);
        len += (selector >> bit & 1) as usize;
    }
    len
}

#[inline(always)]
fn weigh_bits(cpu: Cpu, rows: &[u64], weights: &[u32], wanted: u64, sums: &mut [u32]) {
    let mut store =
        |found: &[[u32; 8]]| sums[..8 * found.len()].copy_from_slice(found.as_flattened());
    match wanted.checked_ilog2().unwrap_or(0) / 8 {
        0..2 => store(&cpu.weigh_bits::<2>(rows, weights)),
        2 => store(&cpu.weigh_bits::<3>(rows, weights)),
        3 => store(&cpu.weigh_bits::<4>(rows, weights)),
        4..6 => store(&cpu.weigh_bits::<6>(rows, weights)),
        _ => store(&cpu.weigh_bits::<8>(rows, weights)),
    }
}

/// A hash whose high bits are good.
#[inline(always)]
fn mix(key: u64) -> u64 {
    key.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Merges rows that agree on `key`, keeping the other bits that they share. `seen` may hold
/// anything, since each entry is checked, and a collision only leaves two rows unmerged.
#[inline(always)]
fn merge_rows(rows: &mut [u64], weights: &mut [u32], key: u64, seen: &mut [u32]) -> usize {
    let (shift, weights) = (64 - seen.len().ilog2(), &mut weights[..rows.len()]);
    let mut len = 0;
    for at in 0..rows.len() {
        let (row, weight) = (rows[at], weights[at]);
        let entry = &mut seen[(mix(row & key) >> shift) as usize];
        (rows[len], weights[len]) = (row, 0);
        let earlier = len.min(*entry as usize);
        let target =
            std::hint::select_unpredictable((rows[earlier] ^ row) & key == 0, earlier, len);
        rows[target] &= row;
        weights[target] += weight;
        *entry = target as u32;
        len += usize::from(target == len);
    }
    len
}

/// Buffers that [`Masks`] work in.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    /// The rows that the last [`Masks::select`] chose.
    selected: Masks,
    wanted: Vec<u64>,
    guards: Vec<u64>,
    targets: Vec<u32>,
    sums: Vec<u32>,
    seen: Vec<u32>,
}

/// Marks the slots' keys in one word per plane.
#[inline(always)]
fn mark_keys(slots: &[Slot], width: usize, wanted: &mut Vec<u64>) {
    wanted.clear();
    if width == 1 {
        wanted.push(key_bits(slots));
    } else {
        wanted.resize(width, 0);
        slots.iter().for_each(|slot| wanted[slot.key as usize / 64] |= 1 << (slot.key % 64));
    }
}

impl Masks {
    #[inline(always)]
    fn reshape(&mut self, width: usize, len: usize) {
        if self.planes.len() < width || self.weights.len() < len {
            self.weights.resize(len.max(self.weights.len()), 0);
            self.planes.resize(width.max(self.planes.len()), Vec::new());
        }
        for plane in self.planes[..width].iter_mut().filter(|plane| plane.len() < len) {
            plane.resize(len, 0);
        }
        (self.width, self.len) = (width, len);
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Each plane of the rows.
    pub(super) fn planes(&self) -> impl Iterator<Item = &[u64]> {
        self.planes[..self.width].iter().map(|plane| &plane[..self.len])
    }

    /// The first plane and the weights.
    #[inline(always)]
    pub(super) fn first_plane(&self) -> (&[u64], &[u32]) {
        (&self.planes[0][..self.len], &self.weights[..self.len])
    }

    pub(super) fn copy_from(&mut self, other: &Masks) {
        self.reshape(other.width, other.len);
        self.weights[..other.len].copy_from_slice(other.first_plane().1);
        self.planes
            .iter_mut()
            .zip(other.planes())
            .for_each(|(to, from)| to[..from.len()].copy_from_slice(from));
    }

    /// Becomes `len` empty rows for keys below `keys`, and lends the planes and weights to fill.
    pub(super) fn reset(&mut self, keys: usize, len: usize) -> (&mut [Vec<u64>], &mut [u32]) {
        self.reshape(keys.div_ceil(64).max(1), len);
        self.planes[..self.width].iter_mut().for_each(|plane| plane[..len].fill(0));
        (&mut self.planes[..self.width], &mut self.weights[..len])
    }

    /// Takes a problem's rows, with their ranks as keys.
    pub(super) fn load(&mut self, problem: &Problem<'_>) {
        self.reset(problem.items.len(), problem.source_rows().len());
        // The first two planes, where most entries are, are gathered in a register.
        let bit = |&rank: &u32| 1u128.checked_shl(rank).unwrap_or(0);
        let bits: Vec<u128> = problem.rank_of.iter().map(bit).collect();
        for (at, (items, weight)) in problem.source_rows().enumerate() {
            let first = items.iter().fold(0, |first, item| first | bits[item.index()]);
            (self.planes[0][at], self.weights[at]) = (first as u64, weight);
            if self.width > 1 {
                self.planes[1][at] = (first >> 64) as u64;
            }
            if self.width > 2 {
                for rank in items
                    .iter()
                    .map(|&item| problem.rank(item))
                    .filter(|rank| (128..DROPPED).contains(rank))
                {
                    self.planes[rank as usize / 64][at] |= 1 << (rank % 64);
                }
            }
        }
    }

    /// As [`Node::select`](super::node::Node::select).
    #[inline(always)]
    #[expect(
        clippy::too_many_arguments,
        reason = "a kernel: a struct would be built for every node"
    )]
    pub(super) fn select(
        &self,
        cpu: Cpu,
        slots: &[Slot],
        branch: usize,
        reach: usize,
        min: u32,
        work: &mut Workspace,
        found: &mut Frequent,
    ) -> bool {
        cpu.run(
            #[inline(always)]
            |cpu| {
                let Workspace { selected, wanted, guards, sums, .. } = work;
                let (key, slots) = (slots[branch].key, &slots[..reach]);
                let (candidates, later) = slots.split_at(branch);
                mark_keys(candidates, self.width, wanted);
                mark_keys(later.get(1..).unwrap_or_default(), self.width, guards);
                selected.reshape(self.width, self.len);
                if sums.len() < 64 * self.width {
                    sums.resize(64 * self.width, 0);
                }
                let selectors = &self.planes[key as usize / 64][..self.len];
                for (plane, (&wanted, &guards)) in wanted.iter().zip(&*guards).enumerate().rev() {
                    if wanted | guards == 0 {
                        continue;
                    }
                    let (rows, weights) = (&mut selected.planes[plane], &mut selected.weights);
                    let len = copy_selected(
                        selectors,
                        key % 64,
                        (&self.planes[plane], &self.weights),
                        (rows, weights),
                    );
                    if guards != 0
                        && rows[..len].iter().fold(guards, |common, row| common & row) != 0
                    {
                        return false;
                    }
                    weigh_bits(
                        cpu,
                        &rows[..len],
                        &weights[..len],
                        wanted | guards,
                        &mut sums[64 * plane..],
                    );
                    selected.len = len;
                }
                found.fill(
                    slots.len(),
                    slots.iter().map(|slot| sums[slot.key as usize]).enumerate(),
                    min,
                );
                true
            },
        )
    }

    /// Becomes the selected rows with only the bits of `slots`, whose keys move with them.
    #[inline]
    pub(super) fn load_selected(&mut self, cpu: Cpu, slots: &mut [Slot], work: &mut Workspace) {
        cpu.run(
            #[inline(always)]
            |cpu| {
                let Workspace { selected, wanted, sums: first_keys, .. } = work;
                mark_keys(slots, selected.width, wanted);
                let (len, mut next) = (selected.len, 0);
                for (plane, &keep) in wanted.iter().enumerate().filter(|(_, keep)| **keep != 0) {
                    if next % 64 + keep.count_ones() > 64 {
                        next = next.next_multiple_of(64);
                    }
                    self.reshape(next as usize / 64 + 1, len);
                    let pairs =
                        self.planes[self.width - 1].iter_mut().zip(&selected.planes[plane][..len]);
                    match next % 64 {
                        0 => cpu.extract_each(pairs, keep, |to, bits| *to = bits),
                        shift => cpu.extract_each(pairs, keep, |to, bits| *to |= bits << shift),
                    }
                    first_keys[plane] = next;
                    next += keep.count_ones();
                }
                self.weights[..len].copy_from_slice(&selected.weights[..len]);
                for slot in slots {
                    let (plane, bit) = (slot.key as usize / 64, slot.key as usize % 64);
                    slot.key = first_keys[plane] + (wanted[plane] & low_bits(bit)).count_ones();
                }
            },
        );
    }

    /// Forgets the planes after the first, if none of `slots` is in them.
    pub(super) fn narrow_to(&mut self, slots: &[Slot]) {
        if self.width > 1 && slots.iter().all(|slot| slot.key < 64) {
            self.width = 1;
        }
    }

    /// Merges rows that agree on the keys of `slots`. A merged row keeps another bit only if all
    /// its parts had it.
    pub(super) fn merge(&mut self, slots: &[Slot], work: &mut Workspace) {
        let Workspace { wanted, seen, targets, .. } = work;
        mark_keys(slots, self.width, wanted);
        let entries = (4 * self.len).next_power_of_two().max(2);
        if seen.len() < entries {
            seen.resize(entries, 0);
        }
        let seen = &mut seen[..entries];
        if self.width == 1 {
            self.len =
                merge_rows(&mut self.planes[0][..self.len], &mut self.weights, wanted[0], seen);
            return;
        }
        // The same in three steps: hash the rows, find each one's first equal, and move them.
        let planes = &mut self.planes[..self.width];
        let keyed = || planes.iter().zip(&*wanted).filter(|(_, key)| **key != 0);
        let first_equal = |at: usize| {
            let hash = keyed()
                .fold(0, |hash: u64, (plane, key)| mix(hash.rotate_left(29) ^ plane[at] & key));
            let entry = &mut seen[(hash >> (64 - entries.ilog2())) as usize];
            let earlier = at.min(*entry as usize);
            let equal = keyed().fold(true, |equal, (plane, key)| {
                equal & ((plane[earlier] ^ plane[at]) & key == 0)
            });
            *entry = std::hint::select_unpredictable(equal, earlier, at) as u32;
            *entry
        };
        targets.clear();
        targets.extend((0..self.len).map(first_equal));
        let mut len = 0;
        for at in 0..self.len {
            let (first, weight) = (targets[at] as usize, std::mem::take(&mut self.weights[at]));
            targets[at] = len as u32;
            let target = targets[first] as usize;
            targets[at] = target as u32;
            self.weights[target] += weight;
            len += usize::from(first == at);
        }
        for plane in planes {
            for (at, &target) in targets.iter().enumerate() {
                let row = std::mem::replace(&mut plane[at], !0);
                plane[target as usize] &= row;
            }
        }
        self.len = len;
    }

    /// The weight of the rows whose first plane has all of `bits`.
    #[inline]
    pub(super) fn weight_with(&self, cpu: Cpu, bits: u64) -> u32 {
        let (rows, weights) = self.first_plane();
        cpu.run(
            #[inline(always)]
            |_| {
                rows.iter()
                    .zip(weights)
                    .map(|(row, &weight)| if row & bits == bits { weight } else { 0 })
                    .sum()
            },
        )
    }

    /// Turns selected rows that weigh at most 64 into one word of rows for each of `slots`.
    #[inline]
    pub(super) fn selected_columns(slots: &[Slot], work: &mut Workspace, columns: &mut Columns) {
        let Workspace { selected, wanted, sums: slot_of, .. } = work;
        mark_keys(slots, selected.width, wanted);
        (0..).zip(slots).for_each(|(at, slot)| slot_of[slot.key as usize] = at);
        columns.clear(slots.len(), 64);
        for (plane, &keep) in wanted.iter().enumerate().filter(|(_, keep)| **keep != 0) {
            let mut filled = 0;
            for (row, &weight) in
                selected.planes[plane][..selected.len].iter().zip(&selected.weights)
            {
                ones(row & keep).for_each(|bit| {
                    columns.mark(slot_of[64 * plane + bit] as usize, filled, weight)
                });
                filled += weight;
            }
        }
    }
}
