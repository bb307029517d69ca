//! The sparse cells of a cube, as columns of member numbers.

use hashbrown::HashMap;

/// Member numbers past a level's own, which sort after them.
pub(super) const UNKNOWN: u32 = u32::MAX - 1;
pub(super) const SUM: u32 = u32::MAX;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Cells {
    /// For each level, the member of each cell.
    pub(super) codes: Vec<Vec<u32>>,
    pub(super) counts: Vec<u64>,
}

impl Cells {
    /// The cells at these indices.
    pub(super) fn pick(&self, cells: &[usize]) -> Self {
        let pick = |codes: &Vec<u32>| cells.iter().map(|&cell| codes[cell]).collect();
        let counts = cells.iter().map(|&cell| self.counts[cell]).collect();
        Self { codes: self.codes.iter().map(pick).collect(), counts }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.codes.iter_mut().zip(other.codes).for_each(|(codes, more)| codes.extend(more));
        self.counts.extend(other.counts);
    }

    /// One number for each cell, which orders the cells as their members do, and a bound on them.
    fn keys(&self) -> (Vec<u64>, u64) {
        let (mut keys, mut range) = (vec![0u64; self.counts.len()], 1u64);
        for codes in &self.codes {
            // Adding 2 wraps the two special members round to 0 and 1.
            let radix =
                u64::from(codes.iter().map(|code| code.wrapping_add(2)).max().unwrap_or(0)) + 2;
            if range.checked_mul(radix).is_none() {
                let mut distinct = keys.clone();
                distinct.sort_unstable();
                distinct.dedup();
                keys.iter_mut().for_each(|key| *key = distinct.partition_point(|k| k < key) as u64);
                range = distinct.len() as u64;
            }
            range *= radix;
            for (key, &code) in keys.iter_mut().zip(codes) {
                let special = (radix - 1).saturating_sub(u64::from(SUM - code));
                *key = *key * radix + if code >= UNKNOWN { special } else { code.into() };
            }
        }
        (keys, range)
    }

    /// Adds up the cells that have the same members, and sorts them.
    pub(super) fn merged(&self) -> Self {
        let (keys, range) = self.keys();
        let add = |group: &mut (usize, u64), cell| *group = (cell, group.1 + self.counts[cell]);
        let groups = if range <= 2 * keys.len() as u64 {
            let mut groups = vec![(0, 0); range as usize];
            (0..).zip(keys).for_each(|(cell, key)| add(&mut groups[key as usize], cell));
            groups
        } else {
            let mut groups = HashMap::<u64, (usize, u64)>::new();
            (0..).zip(keys).for_each(|(cell, key)| add(groups.entry(key).or_default(), cell));
            let mut groups = Vec::from_iter(groups);
            groups.sort_unstable_by_key(|group| group.0);
            groups.into_iter().map(|group| group.1).collect()
        };
        let (cells, counts): (Vec<usize>, Vec<u64>) =
            groups.into_iter().filter(|group| group.1 > 0).unzip();
        Self { counts, ..self.pick(&cells) }
    }
}
