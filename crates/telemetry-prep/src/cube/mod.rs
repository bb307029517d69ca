//! The count cube: how many rows have each combination of members, over chosen dimensions.

mod cells;
mod error;
mod levels;
#[cfg(test)]
mod tests;

use std::ops::Range;

use itemset_core::Transactions;

use self::cells::{Cells, SUM, UNKNOWN};
pub use self::error::CubeError;
use self::levels::Level;
use crate::memory::Limit;
use crate::{Column, Table, parallel};

/// A thread counts this many rows at a time, which stay in its cache.
const BLOCK: usize = 1 << 16;

/// Where a cell lies along one level.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Member<'a> {
    /// One value.
    Named(&'a str),
    /// The value is missing.
    Unknown,
    /// Every value, and the missing ones, together.
    Sum,
}

/// The counts of a table's rows by their members in several dimensions.
///
/// Only the combinations that occur are stored. A dimension starts with one level, its column, and
/// can be given coarser ones. Operations take the name of a level.
///
/// ```
/// use telemetry_prep::cube::Cube;
/// use telemetry_prep::{Column, Table};
///
/// let outages = Table::new(vec![
///     Column::from_numbers("month", vec![1.0, 2.0, 7.0, 7.0]),
///     Column::from_texts("cause", ["ice", "ice", "storm", "ice"].map(Some)),
/// ])?;
/// let cube = Cube::new(&outages, ["month", "cause"])?
///     .with_level("month", "season", [("winter", [12, 1, 2]), ("summer", [6, 7, 8])])?;
/// assert_eq!(cube.count([("season", "winter"), ("cause", "ice")])?, 2);
/// assert_eq!(cube.count([("cause", "ice")])?, 3); // the SUM over months
///
/// let baskets = cube.roll_up("season")?.to_transactions()?;
/// assert_eq!((baskets.len(), baskets.total_weight()), (3, 4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cube {
    /// Dimension by dimension, each from its finest level up.
    levels: Vec<Level>,
    cells: Cells,
}

impl Cube {
    /// The most members, over all cells and levels, that [`cells_with_sums`](Self::cells_with_sums)
    /// materialises.
    pub const MAX_MEMBERS: u64 = 200_000_000;

    /// Counts the rows of `table` by these columns. Each distinct value is a member, so discretise
    /// a column of measurements first.
    ///
    /// # Errors
    /// If there are no dimensions, or one is repeated, not in the table, or was not read cleanly.
    pub fn new(
        table: &Table,
        dimensions: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, CubeError> {
        let mut columns = Vec::<&Column>::new();
        for name in dimensions {
            let column = table.column(name.as_ref())?;
            column.check()?;
            if columns.iter().any(|earlier| earlier.name() == column.name()) {
                return Err(CubeError::RepeatedLevel { name: column.name().into() });
            }
            columns.push(column);
        }
        if columns.is_empty() {
            return Err(CubeError::NoDimensions);
        }
        let coded = parallel::map(columns, |column| (column, column.distinct()));
        let count = |rows: Range<usize>| {
            let codes = coded.iter().map(|(column, values)| {
                column.codes(values, rows.clone()).map(|code| code.unwrap_or(UNKNOWN)).collect()
            });
            Cells { codes: codes.collect(), counts: vec![1; rows.len()] }.merged()
        };
        let (mut cells, rows) = (count(0..0), table.row_count());
        let blocks = (0..rows).step_by(BLOCK).map(|from| from..rows.min(from + BLOCK));
        parallel::map(blocks, count).into_iter().for_each(|block| cells.append(block));
        let level = |(column, values): &(&Column, Vec<f64>)| Level {
            name: column.name().into(),
            members: column.show_each(values),
            above: false,
        };
        Ok(Self { levels: coded.iter().map(level).collect(), cells: cells.merged() })
    }

    /// The names of the levels: dimension by dimension, each from its finest level up.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.levels.iter().map(|level| level.name.as_str())
    }

    /// The levels of each dimension that has several, finest first. Rule search takes these, so as
    /// not to relate one level of a dimension to another.
    pub fn hierarchies(&self) -> impl Iterator<Item = Vec<&str>> {
        let dimensions =
            self.levels.chunk_by(|_, next| next.above).filter(|levels| levels.len() > 1);
        dimensions.map(|levels| levels.iter().map(|level| level.name.as_str()).collect())
    }

    /// The number of cells that hold any rows.
    pub fn len(&self) -> usize {
        self.cells.counts.len()
    }

    /// Whether the cube holds no rows.
    pub fn is_empty(&self) -> bool {
        self.cells.counts.is_empty()
    }

    /// The number of rows: the cell with SUM in every dimension.
    pub fn total(&self) -> u64 {
        self.cells.counts.iter().sum()
    }

    /// The count at these pairs of level and member, with SUM in the dimensions not named.
    ///
    /// # Errors
    /// If a level or a member is unknown.
    pub fn count<'a>(
        &self,
        at: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<u64, CubeError> {
        let mut wanted = Vec::new();
        for (level, member) in at {
            let level = self.level(level)?;
            wanted.push((&self.cells.codes[level], self.levels[level].code(member)?));
        }
        let inside = |&cell: &usize| wanted.iter().all(|(codes, code)| codes[cell] == *code);
        Ok((0..self.len()).filter(inside).map(|cell| self.cells.counts[cell]).sum())
    }

    fn without(mut self, levels: Range<usize>) -> Self {
        self.cells.codes.drain(levels.clone());
        self.levels.drain(levels.clone());
        if let Some(level) = self.levels.get_mut(levels.start) {
            level.above = false;
        }
        Self { cells: self.cells.merged(), ..self }
    }

    /// Rolls a dimension up to `level`, adding together the cells that differ only below it.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn roll_up(self, level: &str) -> Result<Self, CubeError> {
        let level = self.level(level)?;
        let finest = self.dimension(level).start;
        Ok(self.without(finest..level))
    }

    /// Rolls the dimension that has this level all the way up to SUM, which removes it.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn sum_over(self, level: &str) -> Result<Self, CubeError> {
        let dimension = self.dimension(self.level(level)?);
        Ok(self.without(dimension))
    }

    /// Keeps the cells that have one of these members.
    ///
    /// # Errors
    /// If the level or a member is unknown.
    pub fn slice(
        self,
        level: &str,
        members: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Self, CubeError> {
        let level = self.level(level)?;
        let mut chosen = vec![false; self.levels[level].members.len()];
        for member in members {
            chosen[self.levels[level].code(member.as_ref())? as usize] = true;
        }
        let codes = &self.cells.codes[level];
        let inside = |&cell: &usize| chosen.get(codes[cell] as usize) == Some(&true);
        let cells = self.cells.pick(&(0..self.len()).filter(inside).collect::<Vec<_>>());
        Ok(Self { cells, ..self })
    }

    fn cell(&self, cells: &Cells, cell: usize) -> (Vec<Member<'_>>, u64) {
        let members =
            self.levels.iter().zip(&cells.codes).map(|(level, codes)| match codes[cell] {
                UNKNOWN => Member::Unknown,
                SUM => Member::Sum,
                code => Member::Named(&level.members[code as usize]),
            });
        (members.collect(), cells.counts[cell])
    }

    /// Each cell's member at every [level](Self::levels) and its count, sorted by member.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Vec<Member<'_>>, u64)> {
        (0..self.len()).map(|cell| self.cell(&self.cells, cell))
    }

    /// The wholly materialised cube: as [`cells`](Self::cells), with every subtotal. A SUM at one
    /// level is also a SUM at the levels below it.
    ///
    /// # Errors
    /// If the cells would have more than [`MAX_MEMBERS`](Self::MAX_MEMBERS) members.
    pub fn cells_with_sums(
        &self,
    ) -> Result<impl ExactSizeIterator<Item = (Vec<Member<'_>>, u64)>, CubeError> {
        let check = |cells: f64| {
            let most = Self::MAX_MEMBERS / self.levels.len().max(1) as u64;
            // A member, a count, a key and an entry in a hash table.
            let limit = Limit::new(most, 4 * self.levels.len() + 32);
            limit.admit("the cells with sums", cells, "use fewer dimensions or coarser levels")
        };
        // Each dimension at least doubles a lone cell, which is enough to refuse the hopeless at once.
        check(2f64.powi(self.levels.iter().filter(|level| !level.above).count() as i32))?;
        let mut all = self.cells.clone();
        let mut summed = all.clone();
        for (index, level) in self.levels.iter().enumerate() {
            if !level.above {
                summed.clone_from(&all);
            }
            summed.codes[index].fill(SUM);
            summed = summed.merged();
            check((all.counts.len() + summed.counts.len()) as f64)?;
            all.append(summed.clone());
        }
        let all = all.merged();
        Ok((0..all.counts.len()).map(move |cell| self.cell(&all, cell)))
    }

    /// One weighted row for each cell, with the item `level=member` for every level. A missing
    /// member is an unknown attribute, not an absent item.
    ///
    /// # Errors
    /// If the cube holds more than [`Transactions::MAX_WEIGHT`] rows.
    pub fn to_transactions(&self) -> Result<Transactions, CubeError> {
        let mut rows = Transactions::builder();
        let mut vocabulary = Vec::new();
        for Level { name, members, .. } in &self.levels {
            let catalogue = rows.catalogue_mut();
            let items: Vec<_> = members.iter().map(|of| catalogue.intern_level(name, of)).collect();
            vocabulary.push((catalogue.intern_attribute(name), items));
        }
        let (mut items, mut unknown) = (Vec::new(), Vec::new());
        for (cell, &count) in self.cells.counts.iter().enumerate() {
            items.clear();
            for ((attribute, members), codes) in vocabulary.iter().zip(&self.cells.codes) {
                match members.get(codes[cell] as usize) {
                    Some(&item) => items.push(item),
                    None => unknown.push(*attribute),
                }
            }
            rows.push(&items, count)?;
            unknown.drain(..).for_each(|attribute| rows.mark_unknown(attribute));
        }
        Ok(rows.build())
    }
}
