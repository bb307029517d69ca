//! The items of a table, once chosen.

use itemset_core::{Catalogue, FormatVersion, Item, Transactions, TransactionsBuilder};

use crate::discretise::Bins;
use crate::memory::Limit;
use crate::{PrepError, Table};

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub(super) enum Levels {
    Edges(Bins),
    Categories(Vec<String>),
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Attribute {
    pub(super) column: String,
    pub(super) levels: Levels,
}

/// The bins or categories of each column, as an [`Itemiser`](super::Itemiser) fitted them. It
/// gives new data the same items, and with the `serde` feature it can be saved.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Coding {
    format_version: FormatVersion<1>,
    attributes: Vec<Attribute>,
    absent_items: bool,
}

/// One column, ready to be dealt into rows.
struct Coded<'a> {
    attribute: itemset_core::Attribute,
    level_of: Box<dyn Fn(usize) -> Option<usize> + 'a>,
    /// The item for having each level, and for not having it.
    present: Vec<Item>,
    absent: Vec<Item>,
}

impl Coding {
    pub(super) fn new(attributes: Vec<Attribute>, absent_items: bool) -> Self {
        Coding { format_version: FormatVersion, attributes, absent_items }
    }

    /// The names of the columns that become items.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|attribute| attribute.column.as_str())
    }

    /// A column's bins; `None` if it is categorical or is not coded.
    pub fn bins(&self, column: &str) -> Option<&Bins> {
        match &self.attributes.iter().find(|attribute| attribute.column == column)?.levels {
            Levels::Edges(bins) => Some(bins),
            Levels::Categories(_) => None,
        }
    }

    /// A basket for each row. A missing cell gives no item and is recorded as unknown, and a
    /// category that was not seen in fitting becomes a new item.
    ///
    /// # Errors
    /// If the table lacks a column, has text in one that has bins, or would give over a billion
    /// items.
    pub fn apply(&self, table: &Table) -> Result<Transactions, PrepError> {
        let mut catalogue = Catalogue::new();
        let code = |(attribute, index)| self.code(attribute, table, index, &mut catalogue);
        let columns = self
            .attributes
            .iter()
            .zip(table.positions(self.columns())?)
            .map(code)
            .collect::<Result<Vec<_>, _>>()?;
        let width: usize = columns.iter().map(|column| column.absent.len().max(1)).sum();
        let remedy = "sample the rows, or leave out columns with many levels";
        Limit::ITEMS.admit(
            "the items in all baskets",
            table.row_count() as f64 * width as f64,
            remedy,
        )?;

        let mut builder = TransactionsBuilder::from_catalogue(catalogue);
        let (mut items, mut unknown) = (Vec::new(), Vec::new());
        for row in 0..table.row_count() {
            items.clear();
            for column in &columns {
                let Some(level) = (column.level_of)(row) else {
                    unknown.push(column.attribute);
                    continue;
                };
                items.push(column.present[level]);
                items.extend(
                    column
                        .absent
                        .iter()
                        .enumerate()
                        .filter(|other| other.0 != level)
                        .map(|other| *other.1),
                );
            }
            builder.push(&items, 1)?;
            unknown.drain(..).for_each(|attribute| builder.mark_unknown(attribute));
        }
        Ok(builder.build())
    }

    fn code<'a>(
        &self,
        attribute: &'a Attribute,
        table: &'a Table,
        index: usize,
        catalogue: &mut Catalogue,
    ) -> Result<Coded<'a>, PrepError> {
        let (mut labels, fitted);
        let level_of: Box<dyn Fn(usize) -> Option<usize>> = match &attribute.levels {
            Levels::Edges(bins) => {
                let values = table.numbers_in(&table.columns[index])?;
                (labels, fitted) = (bins.labels(), bins.edges().len() + 1);
                Box::new(move |row| bins.index(values[row]))
            }
            Levels::Categories(known) => {
                let (codes, own) = table.columns[index].categories();
                let mut all = crate::states::Dictionary::default();
                fitted = known.iter().map(|label| all.code(label) + 1).max().unwrap_or(0);
                let recoded: Vec<usize> = own.iter().map(|label| all.code(label)).collect();
                labels = all.labels().to_vec();
                Box::new(move |row| Some(recoded[codes[row]? as usize]))
            }
        };
        // A label is split at its first `=` when it is read back.
        let name = attribute.column.replace('=', ":");
        let present = labels.iter().map(|label| catalogue.intern_level(&name, label)).collect();
        labels.truncate(if self.absent_items { fitted } else { 0 });
        let absent = labels
            .iter()
            .map(|label| catalogue.intern_level(&name, &format!("not {label}")))
            .collect();
        Ok(Coded { attribute: catalogue.intern_attribute(&name), level_of, present, absent })
    }
}
