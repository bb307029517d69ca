//! Baskets as lines of items.

use itemset_core::Transactions;

use super::gatherer::Gatherer;
use super::margins;
use super::tables::yes_or_no;
use crate::baskets::UNKNOWN;
use crate::error::counted;
use crate::read::delimited::dialect::{self, is_value};
use crate::read::records::{BLANKS, Record, first_flaw, lines, records};
use crate::read::{ReadError, Reader, Source};
use crate::table::names;

/// With this many rows of one width below a row that never recurs, that row is a header.
const SURELY_A_TABLE: usize = 20;
/// The header of a table is looked for among this many rows.
const MOST_TITLES: usize = 12;

/// A text that may be lists of items.
pub(super) struct Lists<'a> {
    text: &'a str,
    file: &'a str,
    delimiter: u8,
    /// The first records, from the first that is not a title.
    sample: Vec<Record<'a>>,
    titles: usize,
}

impl<'a> Lists<'a> {
    pub(super) fn of(text: &'a str, source: &'a Source, reader: &Reader) -> Self {
        let first_lines =
            || lines(text).map(|line| line.1).filter(|line| !line.starts_with('#')).take(200);
        let splits = |delimiter: u8| {
            let is_split = |line: &&str| {
                line.split('"').step_by(2).any(|unquoted| unquoted.as_bytes().contains(&delimiter))
            };
            first_lines().filter(is_split).count()
        };
        let commonest = (*b"|,;\t")
            .into_iter()
            .map(|delimiter| (delimiter, splits(delimiter)))
            .max_by_key(|found| found.1);
        let otherwise = if source.has_extension(&["csv", "tsv"]) { b',' } else { BLANKS };
        let found = commonest.filter(|found| found.1 > 0).map_or(otherwise, |found| found.0);
        let delimiter = reader.delimiter.or(dialect::declared(text)).unwrap_or(found);
        let mut sample = dialect::sample(text, delimiter);
        let is_title = |index: &usize| {
            let (record, below) = (&sample[*index], &sample[index + 1..]);
            let set_apart = below.first().is_some_and(|next| next.line > record.line + 1);
            let is_remark =
                ["# ", "sep=", "```"].iter().any(|start| record.cell(0).starts_with(start))
                    || record.cell(0) == "#";
            is_remark
                || (set_apart
                    && delimiter != BLANKS
                    && record.width() == 1
                    && !recurs(record, below))
        };
        let titles = (0..sample.len()).take_while(is_title).count();
        sample.drain(..titles);
        Lists { text, file: source.name(), delimiter, sample, titles }
    }

    /// Whether the first row is a header such as `id,item1,item2`, and how many ids it has.
    fn numbered_header(&self) -> Option<usize> {
        let first = self.sample.first()?;
        let is_item = |cell: &str| {
            ["item", "items", "product", "item(s)"]
                .contains(&names::fold(cell).trim_end_matches(char::is_numeric))
        };
        let ids = usize::from(
            first.cell(0).is_empty() || names::rank(names::BASKET, first.cell(0)).is_some(),
        );
        let mut items = first.cells[ids..].iter().filter(|cell| !cell.is_empty());
        let is_list = items.clone().count() > 1 || ids == 0 || self.overflows_by_design();

        (is_list
            && !heads_flags(&self.sample)
            && items.clone().next().is_some()
            && items.all(|cell| is_item(cell)))
        .then_some(ids)
    }

    /// Whether rows under a header such as `id,items` are wider than it because they are lists, and
    /// not because a table is damaged: then no id comes twice, and no cell is a list itself.
    fn overflows_by_design(&self) -> bool {
        let Some((header, below)) = self.sample.split_first() else { return false };
        let wider = below.iter().filter(|record| record.width() > header.width()).count();
        let holds =
            |marks: &[char]| below.iter().flat_map(Record::filled).any(|cell| cell.contains(marks));
        let rare = wider == 1 || 10 * wider < below.len();
        if wider == 0 || (rare && holds(&[' ', ',', ';', '|'])) {
            return false;
        }
        let mut seen = hashbrown::HashSet::new();
        let rows =
            records(self.text, self.delimiter).flatten().filter(|record| record.line > header.line);
        rows.filter(|record| record.width() > 0)
            .all(|record| seen.insert(record.cell(0).to_owned()))
    }

    /// Whether the text is pairs, one-hot or some other table, rather than lists.
    pub(super) fn is_table(&self) -> Result<bool, ReadError> {
        let Some((first, below)) =
            self.sample.split_first().filter(|_| self.numbered_header().is_none())
        else {
            return Ok(false);
        };
        // Titles may come first, but nothing in them comes again.
        let is_title =
            |index: &usize| *index == 0 || !recurs(&self.sample[index - 1], &self.sample[*index..]);
        let mut starts = (0..self.sample.len().min(MOST_TITLES))
            .take_while(is_title)
            .map(|index| &self.sample[index..]);
        if starts.any(|rows| heads_flags(rows) || heads_pairs(rows)) {
            return Ok(true);
        }
        let even = below.iter().filter(|record| record.width() == first.width()).count();
        if first.width() < 2 || below.len() < 2 || 5 * even < 4 * below.len() {
            return Ok(false);
        }
        let holds_values = |index: usize| {
            below.iter().all(|record| record.filled_cell(index).is_none_or(is_value))
        };
        // A first row of words that never come again may be a header. Two columns, of which the
        // first has numbers that repeat from row to row, may be pairs.
        let headed = !recurs(first, below) && !first.filled().any(is_value);
        let grouped =
            below.iter().zip(&self.sample).any(|(record, above)| record.cell(0) == above.cell(0));
        let ids = first.width() == 2 && even == below.len() && grouped && holds_values(0);
        if (headed && (below.len() >= SURELY_A_TABLE || (0..first.width()).any(holds_values)))
            || (ids && !holds_values(1))
        {
            return Ok(true);
        }
        let repeated =
            below.iter().enumerate().any(|(index, record)| recurs(record, &below[index + 1..]));
        if (headed && repeated && self.delimiter != BLANKS) || ids {
            let problem = "it may be lists of items or a table; give --layout lists, pairs or \
                one-hot, or pipe it through `transactions table`";
            return Err(ReadError::file(self.file, problem));
        }
        Ok(false)
    }

    pub(super) fn read(
        &self,
        reader: &Reader,
        notes: &mut Vec<String>,
    ) -> Result<Transactions, ReadError> {
        let Some(first) = self.sample.first() else {
            return Err(match first_flaw(self.text, self.delimiter) {
                Some((line, flaw)) => ReadError::line(self.file, line, flaw),
                None => ReadError::Empty { file: self.file.into() },
            });
        };
        let ids = self.numbered_header();
        let skipped = reader.header_line.unwrap_or(self.titles + usize::from(ids.is_some()));
        let first_line = match reader.header_line {
            Some(line) => line.saturating_add(1),
            None if skipped == 0 => 1,
            None => first.line + usize::from(ids.is_some()),
        };
        let ids = ids.filter(|_| reader.header_line != Some(0));
        let (mut gatherer, mut blank) = (Gatherer::default(), 0);
        for record in records(self.text, self.delimiter) {
            let record = record.map_err(|(line, flaw)| ReadError::line(self.file, line, flaw))?;
            if record.width() == 0 && self.delimiter != BLANKS {
                blank += 1;
            } else if record.line >= first_line && record.cell(0) != "```" {
                gatherer.push(
                    record.cells.iter().skip(ids.unwrap_or(0)).filter(|cell| !cell.is_empty()),
                );
            }
        }
        if skipped > 0 {
            notes.push(format!("skipped {} above the baskets", counted(skipped, "line")));
        }
        if blank > 0 {
            notes.push(format!(
                "skipped {}; only among items between spaces is that an empty basket",
                counted(blank, "empty row")
            ));
        }
        if reader.layout.is_none() && ids.is_none() {
            if reader.header_line.is_none() {
                margins::take_header(&mut gatherer, notes);
            }
            margins::take_ids(&mut gatherer, notes)
                .map_err(|problem| ReadError::file(self.file, problem))?;
        }
        Ok(gatherer.finish()?)
    }
}

/// Whether the first of these rows names the columns of a one-hot table.
fn heads_flags(rows: &[Record<'_>]) -> bool {
    let (first, below) = (&rows[0], &rows[1..]);
    // `x` and `y` may be items, so it takes a few rows to excuse a first column of ids.
    let ids = usize::from(below.len() > 2);
    let is_flag = |cell: &str| cell.is_empty() || cell == UNKNOWN || yes_or_no(cell).is_some();
    let flags = below.iter().filter(|record| {
        record.cells.len() >= first.width()
            && record.cells.iter().skip(ids).all(|cell| is_flag(cell))
    });
    2 * flags.count() > below.len() && first.filled().count() > 1 && !recurs(first, below)
}

/// Whether the first of these rows names a column of baskets or of items.
fn heads_pairs(rows: &[Record<'_>]) -> bool {
    let is_known = |cell: &str| names::is_among(&[names::BASKET, names::ITEM], cell);
    rows[0].width() > 1 && rows[0].filled().any(is_known) && !recurs(&rows[0], &rows[1..])
}

/// Whether any cell of a record comes again, anywhere, in the others.
fn recurs(record: &Record<'_>, others: &[Record<'_>]) -> bool {
    let own: hashbrown::HashSet<&str> = record.filled().collect();
    others.iter().flat_map(Record::filled).any(|cell| own.contains(cell))
}
