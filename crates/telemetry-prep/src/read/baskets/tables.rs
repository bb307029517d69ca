//! Baskets in a table: (basket, item) pairs, a cell of items, or a column for each item.

use itemset_core::{Catalogue, Transactions, TransactionsBuilder};

use super::gatherer::Gatherer;
use crate::baskets::Itemiser;
use crate::error::listed;
use crate::read::records::trim;
use crate::read::{Layout, ReadError, Reader, Source};
use crate::table::names;
use crate::{Column, ColumnKind, PrepError, Table};

pub(super) fn yes_or_no(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    let yes = is_among(&["1", "1.0", "true", "t", "yes", "y", "x", "wahr", "是"]);
    (yes || is_among(&["0", "0.0", "false", "f", "no", "n", "falsch", "否"])).then_some(yes)
}

impl Reader {
    pub(super) fn baskets_in_table(
        &self,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<Transactions, ReadError> {
        let mut table = self.read_table(source, notes)?;
        let width = table.columns.len();
        let flags: Vec<Option<Vec<Option<bool>>>> =
            table.columns.iter().map(|column| flags(column).ok()).collect();
        let is_id = |index: usize| {
            let column = &table.columns[index];
            let named = names::rank(names::BASKET, &column.name).is_some()
                || (index == 0 && column.name == "column1");
            flags[index].is_none()
                && (named
                    || column.kind() == ColumnKind::Time
                    || (index == 0 && column.distinct().len() == table.row_count()))
        };
        let ids: Vec<usize> = (0..width).filter(|&index| is_id(index)).collect();
        let item = names::best(&table, names::ITEM, &[])
            .filter(|&item| flags[item].is_none() || width == 2);
        let basket = names::best(&table, names::BASKET, item.as_slice());
        let all_flags = flags.iter().flatten().count() + ids.len() == width && ids.len() < width;
        let pair = match (basket, item) {
            (Some(basket), Some(item)) => Some((basket, item)),
            (_, Some(item)) if width == 2 => Some((1 - item, item)),
            (Some(basket), _) if width == 2 && !all_flags => Some((basket, 1 - basket)),
            _ if (width == 2 && ids == [0] && !all_flags)
                || (self.layout == Some(Layout::Pairs) && width > 1) =>
            {
                Some((0, 1))
            }
            _ => None,
        };
        let name = |index: &usize| format!("{:?}", table.columns[*index].name);
        if let Some((basket, item)) = pair.filter(|_| self.layout != Some(Layout::OneHot)) {
            notes.push(format!(
                "read as baskets in {} with items in {}",
                name(&basket),
                name(&item)
            ));
            self.read_labels(source, &mut table, &[basket, item], notes)?;
            return Ok(pairs(&table, basket, item)?);
        }
        // A stray cell in a table of yes and no must not make it a table of categories.
        let nearly = |index: usize| ids.contains(&index) || is_mostly_flags(&table.columns[index]);
        if self.layout == Some(Layout::OneHot)
            || all_flags
            || (ids.len() < width && (0..width).all(nearly))
        {
            if !ids.is_empty() {
                notes.push(format!("read as one-hot, without {}", listed(ids.iter().map(name), 5)));
            }
            return Ok(one_hot(&table, &ids)?);
        }
        notes.push(
            "read as a table of attributes, with numbers in five bins of equal \
            frequency; `transactions table` has other ways"
                .into(),
        );
        self.unify_categories(&mut table, notes);
        Ok(Itemiser::default().fit(&table)?.apply(&table)?)
    }
}

/// Each cell as yes, no or missing; or the first row that is none of them.
fn flags(column: &Column) -> Result<Vec<Option<bool>>, usize> {
    let words: Option<Vec<Option<bool>>> =
        column.labels().map(|labels| labels.iter().map(|label| yes_or_no(label)).collect());
    let flag = |(row, &value): (usize, &f64)| match &words {
        _ if value.is_nan() => Ok(None),
        Some(words) => words[value as usize].map(Some).ok_or(row),
        None => (value == 0.0 || value == 1.0).then_some(Some(value == 1.0)).ok_or(row),
    };
    column.values.iter().enumerate().map(flag).collect()
}

fn is_mostly_flags(column: &Column) -> bool {
    let cells = || (0..column.values.len()).filter_map(|row| column.text(row)).take(100);
    let strays = cells().filter(|cell| yes_or_no(cell).is_none()).count();
    strays == 0 || (strays == 1 && cells().count() > 2 && column.flaw.is_some())
}

fn one_hot(table: &Table, ids: &[usize]) -> Result<Transactions, PrepError> {
    let (mut catalogue, mut columns) = (Catalogue::new(), Vec::new());
    let mut named: Vec<&Column> = (0..table.columns.len())
        .filter(|index| !ids.contains(index))
        .map(|index| &table.columns[index])
        .collect();
    named.sort_by_key(|column| (column.name.parse::<u64>().ok(), &column.name));
    for column in named {
        let problem = "is not yes or no, which a one-hot table needs; correct it, or use \
            `transactions table`";
        let cells = flags(column).map_err(|row| table.bad_cell(column, row, problem))?;
        columns.push((catalogue.intern(&column.name), &column.name, cells));
    }
    // Where no cell says no, as in Weka's market data, an empty one does.
    let says_no = columns.iter().any(|column| column.2.contains(&Some(false)));
    let (mut builder, mut items) = (TransactionsBuilder::from_catalogue(catalogue), Vec::new());
    for row in 0..table.row_count() {
        items.clear();
        items.extend(
            columns.iter().filter(|column| column.2[row] == Some(true)).map(|column| column.0),
        );
        builder.push(&items, 1)?;
        for (_, name, _) in columns.iter().filter(|column| says_no && column.2[row].is_none()) {
            let attribute =
                builder.catalogue_mut().intern_attribute(name.split('=').next().unwrap_or(name));
            builder.mark_unknown(attribute);
        }
    }
    Ok(builder.build())
}

/// Baskets in the order they first appear. If each has one row, its cell is a list of items.
fn pairs(table: &Table, basket: usize, item: usize) -> Result<Transactions, PrepError> {
    let ids = table.joined_labels(&[basket], "names no basket; fill it in or delete the row")?;
    let rows_of = ids.rows_by_label();
    let items = &table.columns[item];
    let labels = items.labels().unwrap_or_default();
    let is_plural = names::fold(&items.name).ends_with('s');
    let separators = [',', ';', '|'].into_iter().chain(is_plural.then_some(' '));
    let separator = separators
        .filter(|_| rows_of.len() == table.row_count())
        .find(|&separator| labels.iter().any(|label| label.contains(separator)));
    let mut gatherer = Gatherer::default();
    for (_, rows) in rows_of {
        let cells = rows.iter().filter_map(|&row| crate::states::label(labels, items.values[row]));
        match separator {
            Some(separator) => {
                let split =
                    cells.flat_map(|cell| cell.trim_matches(['[', ']', '{', '}']).split(separator));
                gatherer.push(
                    split
                        .map(|label| trim(label).trim_matches(['\'', '"']))
                        .filter(|label| !label.is_empty()),
                );
            }
            None => gatherer.push(cells),
        }
    }
    gatherer.finish()
}
