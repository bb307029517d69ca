//! Telling whether a table is long, and which of its columns are tags and values.

use crate::read::{Layout, ReadError, Reader};
use crate::table::names::{self, is_among};
use crate::{ColumnKind, Table};

/// Columns that a historian adds to each value.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "quality", "validity", "status", "flags", "unit", "units", "uom", "timems", "id", "index", "no",
    "column1", "comment", "description",
];

/// The roles of a long table's columns.
#[derive(Debug)]
pub(crate) struct Long {
    pub(crate) time: usize,
    pub(crate) tags: Vec<usize>,
    pub(crate) values: Vec<usize>,
}

impl Long {
    /// The roles of the columns, if the table is long or the reader's options say that it is.
    pub(crate) fn find(
        table: &Table,
        time: usize,
        reader: &Reader,
    ) -> Result<Option<Long>, ReadError> {
        let positions = |names: &[String]| -> Result<Vec<usize>, _> {
            names.iter().map(|name| table.position(name)).collect()
        };
        let (tags, values) = (positions(&reader.tag_columns)?, positions(&reader.value_columns)?);
        let demanded =
            reader.layout == Some(Layout::Long) || !tags.is_empty() || !values.is_empty();
        let mut long = Long { time, tags, values };
        let is_named = long.assign_by_name(table);
        let (words, numbers): (Vec<usize>, Vec<usize>) =
            long.unassigned(table).partition(|&index| is_text(table, index));
        let has_one_value = numbers.len() + long.values.len() == 1;
        if reader.layout == Some(Layout::Wide) || !(demanded || is_named || has_one_value) {
            return Ok(None);
        }
        if long.values.is_empty() {
            long.values = numbers;
        }
        for word in words.into_iter().filter(|_| reader.tag_columns.is_empty()) {
            if long.needs_tag(table, word) {
                long.tags.push(word);
            }
        }
        let is_complete = !long.tags.is_empty() && !long.values.is_empty();
        if demanded && !is_complete {
            let problem = "a long recording needs a column of tags and one of values; \
                name them with --tag-column and --value-column";
            return Err(ReadError::file(table.origin(), problem));
        }
        Ok((is_complete && (demanded || long.is_convincing(table, has_one_value))).then_some(long))
    }

    /// Fills the open roles with columns of the usual names, and tells whether none is left open.
    fn assign_by_name(&mut self, table: &Table) -> bool {
        if self.values.is_empty() {
            self.values.extend(names::best(table, names::VALUE, &[self.time]));
        }
        if self.tags.is_empty() {
            let tag = names::best(table, names::TAG, &[&self.values[..], &[self.time]].concat());
            self.tags.extend(tag.filter(|&tag| is_text(table, tag) || !self.values.is_empty()));
        }
        !self.tags.is_empty() && !self.values.is_empty()
    }

    pub(super) fn uses(&self, column: usize) -> bool {
        column == self.time || self.tags.contains(&column) || self.values.contains(&column)
    }

    fn unassigned(&self, table: &Table) -> impl Iterator<Item = usize> {
        (0..table.columns.len()).filter(|&index| {
            let column = &table.columns[index];
            !self.uses(index)
                && column.kind() != ColumnKind::Time
                && !is_among(&[REMARKS], &column.name)
        })
    }

    /// A further label is part of the tag if it names a source, or tells rows of one time apart.
    fn needs_tag(&self, table: &Table, word: usize) -> bool {
        let column = &table.columns[word];
        let varies = column.labels().is_some_and(|labels| labels.len() > 1);
        let is_source = is_among(&[names::ASSET, &["tags", "location"]], &column.name);
        self.tags.is_empty() || (varies && (is_source || self.has_repeats(table)))
    }

    /// A wide table may have a column of text too, so it takes a name or rows that share times.
    fn is_convincing(&self, table: &Table, has_one_value: bool) -> bool {
        let (tag, value) = (&table.columns[self.tags[0]].name, &table.columns[self.values[0]].name);
        let is_tag = is_among(&[names::TAG], tag)
            && (is_text(table, self.tags[0])
                || (has_one_value && names::fold(tag).ends_with("id")));
        let shares_times = || {
            3 * distinct_rows(table, &[self.time]) <= 2 * table.row_count()
                && !self.has_repeats(table)
        };
        // In a fault log the one column of numbers is the asset or the code.
        let is_log = is_among(&[names::ASSET, names::EVENT], value);
        !is_log && (is_tag || (has_one_value && shares_times()))
    }

    /// Whether over a tenth of the rows have the time and the tags of another.
    fn has_repeats(&self, table: &Table) -> bool {
        10 * distinct_rows(table, &[&self.tags[..], &[self.time]].concat()) < 9 * table.row_count()
    }
}

fn is_text(table: &Table, index: usize) -> bool {
    table.columns[index].kind() == ColumnKind::Text && table.columns[index].flaw.is_none()
}

fn distinct_rows(table: &Table, columns: &[usize]) -> usize {
    let cells =
        |row: usize| columns.iter().map(move |&index| table.columns[index].values[row].to_bits());
    let mut rows: Vec<usize> = (0..table.row_count()).collect();
    rows.sort_by(|&a, &b| cells(a).cmp(cells(b)));
    rows.chunk_by(|&a, &b| cells(a).eq(cells(b))).count()
}
