//! The count and the rows of any itemset.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use crate::search::Cpu;
use crate::{Item, Transactions};

/// Gives the count of an itemset.
///
/// Closed, maximal, top-k and constrained results lack their subsets, so whoever needs those asks
/// a look-up. [`Itemsets`](crate::Itemsets) knows what it holds; [`RowIndex`] knows everything.
pub trait SupportLookup {
    /// The weight of the rows that hold all of `items`, which are distinct and in any order, or
    /// `None` if it is not known. For no items it is the total weight.
    fn count(&self, items: &[Item]) -> Option<u64>;
}

/// Words that are intersected at a time.
const BLOCK: usize = 4;
const BLOCK_ROWS: usize = 64 * BLOCK;

type Block = [u64; BLOCK];

/// An item in one row of this many, or more, is too common to list its rows.
const COMMON: u64 = 32;
/// The bit strings of rarer items may take this many bits for each item in the rows.
const SPARE_BITS: usize = 96;

/// The rows of one item, in one form or both.
#[derive(Debug, Clone, Default)]
struct Column {
    /// None for a common item.
    list: Option<Vec<u32>>,
    /// Empty for the rarest items.
    marks: Vec<Block>,
}

#[inline(always)]
fn is_marked(marks: &[Block], row: usize) -> bool {
    marks.as_flattened()[row / 64] >> (row % 64) & 1 == 1
}

#[inline]
fn signature(items: &[Item]) -> u128 {
    items.iter().fold(0, |bits, item| bits | 1 << (item.0.wrapping_mul(0x9E37_79B9) >> 25))
}

/// The rows that hold each item, for counting any itemset in the data itself.
///
/// ```
/// use itemset_core::{RowIndex, SupportLookup, Transactions};
///
/// let baskets = Transactions::from_labels([vec!["a", "b"], vec!["a"], vec!["b", "a"]]);
/// let both: Vec<_> = baskets.catalogue().items().collect();
/// let index = RowIndex::new(&baskets);
/// assert_eq!(index.count(&both), Some(2));
/// assert_eq!(index.rows_with(&both), [0, 2]);
/// ```
#[derive(Debug, Clone)]
pub struct RowIndex<'a> {
    data: Cow<'a, Transactions>,
    columns: Vec<Column>,
    /// By row, a hash of its items that rules most absent ones out without reading the row.
    signatures: Vec<u128>,
    cpu: Cpu,
}

impl<'a> RowIndex<'a> {
    /// Indexes `data`, in up to five times the memory that it takes itself.
    pub fn new(data: &'a Transactions) -> Self {
        Self::over(Cow::Borrowed(data))
    }

    /// As [`new`](Self::new), but the index keeps the data.
    pub fn from_owned(data: Transactions) -> Self {
        Self::over(Cow::Owned(data))
    }

    fn over(data: Cow<'a, Transactions>) -> Self {
        let blocks = data.len().div_ceil(BLOCK_ROWS);
        let mut by_count: Vec<Item> = data.catalogue().items().collect();
        by_count.sort_by_key(|&item| Reverse(data.item_count(item)));
        let affordable = SPARE_BITS * data.total_items() / (blocks * BLOCK_ROWS).max(1);
        let mut columns = vec![Column::default(); by_count.len()];
        for (place, item) in by_count.into_iter().enumerate() {
            let common = data.item_count(item) * COMMON >= data.total_weight().max(1);
            let marks = vec![[0; BLOCK]; if common || place < affordable { blocks } else { 0 }];
            columns[item.index()] = Column { list: (!common).then(Vec::new), marks };
        }
        for (index, row) in data.rows().enumerate() {
            for item in row.items {
                let Column { list, marks } = &mut columns[item.index()];
                list.iter_mut().for_each(|rows| rows.push(index as u32));
                if let Some(word) = marks.as_flattened_mut().get_mut(index / 64) {
                    *word |= 1 << (index % 64);
                }
            }
        }
        let signatures = data.rows().map(|row| signature(row.items)).collect();
        RowIndex { data, columns, signatures, cpu: Cpu::detect() }
    }

    pub(crate) fn with_cpu(self, cpu: Cpu) -> Self {
        RowIndex { cpu, ..self }
    }

    /// The data that is indexed.
    pub fn data(&self) -> &Transactions {
        &self.data
    }

    /// The index of the first row that holds all of `items`.
    pub fn first_row_with(&self, items: &[Item]) -> Option<usize> {
        let first = |first, bits| ones(bits).next().map_or(Continue(()), |bit| Break(first + bit));
        self.scan(items, None, 0, first).break_value()
    }

    /// The indices of the rows that hold all of `items`, ascending.
    pub fn rows_with(&self, items: &[Item]) -> Vec<usize> {
        let mut rows = Vec::new();
        let _ = self.scan(items, None, 0, |first, bits| {
            rows.extend(ones(bits).map(|bit| first + bit));
            Continue::<()>(())
        });
        rows
    }

    #[inline(always)]
    pub(crate) fn holds(&self, row: usize, item: Item) -> bool {
        match self.columns[item.index()].marks.as_slice() {
            [] => self.signatures[row] & signature(&[item]) != 0 && self.lists(row, item),
            marks => is_marked(marks, row),
        }
    }

    /// A short row is compared whole, which has no branch to mispredict.
    #[inline(always)]
    fn lists(&self, row: usize, item: Item) -> bool {
        match self.data.row(row).items {
            items if items.len() > 128 => items.binary_search(&item).is_ok(),
            items => items.iter().fold(false, |any, &other| any | (other == item)),
        }
    }

    /// The first row that holds all of `with` and lacks `without`, given that none comes before
    /// `from`.
    pub(crate) fn find_row(&self, with: &[Item], without: Item, from: usize) -> Option<usize> {
        let found = self.cpu.run(
            #[inline(always)]
            |_| {
                self.scan(
                    with,
                    Some(without),
                    from,
                    #[inline(always)]
                    |first, bits| {
                        let mut rows = ones(bits).map(|bit| first + bit);
                        rows.find(|&row| !self.holds(row, without)).map_or(Continue(()), Break)
                    },
                )
            },
        );
        found.break_value()
    }

    /// Visits the rows that hold all of `with`, as a first row and a word of bits from there. It
    /// may skip rows before `from`, and rows that hold `avoid`.
    #[inline(always)]
    fn scan<B>(
        &self,
        with: &[Item],
        avoid: Option<Item>,
        from: usize,
        mut visit: impl FnMut(usize, u64) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut marked: SmallVec<&[Block], 32> = SmallVec::new();
        let mut shortest: Option<(Item, &[u32])> = None;
        for &item in with {
            let Some(Column { list, marks }) = self.columns.get(item.index()) else {
                return Continue(());
            };
            if !marks.is_empty() {
                marked.push(marks);
            }
            if let Some(rows) = list
                && shortest.is_none_or(|(_, fewest)| rows.len() < fewest.len())
            {
                shortest = Some((item, rows));
            }
        }
        let blocks = self.data.len().div_ceil(BLOCK_ROWS);
        if let Some((rarest, rows)) = shortest
            && (marked.len() < with.len() || rows.len() < blocks)
        {
            let others = || with.iter().filter(|&&item| item != rarest);
            let wanted = signature(with);
            for &row in &rows[rows.partition_point(|&row| (row as usize) < from)..] {
                let row = row as usize;
                if self.signatures[row] & wanted == wanted
                    && others().all(|&item| self.holds(row, item))
                {
                    visit(row, 1)?;
                }
            }
            return Continue(());
        }
        let avoided = avoid.map_or(&[][..], |item| &self.columns[item.index()].marks);
        'blocks: for at in from / BLOCK_ROWS..blocks {
            let mut block = avoided.get(at).map_or([!0; BLOCK], |block| block.map(|word| !word));
            for group in marked.chunks(4) {
                for column in group {
                    block = std::array::from_fn(|word| block[word] & column[at][word]);
                }
                if block == [0; BLOCK] {
                    continue 'blocks;
                }
            }
            for (first, bits) in (at * BLOCK_ROWS..self.data.len()).step_by(64).zip(block) {
                visit(first, bits & low_bits(self.data.len() - first))?;
            }
        }
        Continue(())
    }
}

impl SupportLookup for RowIndex<'_> {
    fn count(&self, items: &[Item]) -> Option<u64> {
        let weighted = self.data.total_weight() != self.data.len() as u64;
        let mut count = 0;
        let _ = self.cpu.run(
            #[inline(always)]
            |_| {
                self.scan(
                    items,
                    None,
                    0,
                    #[inline(always)]
                    |first, bits| {
                        count += match weighted {
                            true => ones(bits).map(|bit| self.data.row(first + bit).weight).sum(),
                            false => u64::from(bits.count_ones()),
                        };
                        Continue::<()>(())
                    },
                )
            },
        );
        Some(count)
    }
}

/// The positions of a word's set bits, ascending.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// A word with its lowest `count` bits set, or all 64.
#[inline]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}
