//! Files to baskets, in whichever layout they have.

mod gatherer;
mod lists;
mod margins;
mod tables;
mod written;

use itemset_core::{Transactions, fimi};

use super::format::Format;
use super::records::lines;
use super::text::ShortLines;
use super::{Layout, Loaded, ReadError, Reader, Source};

impl Reader {
    /// Reads baskets: FIMI lines, lists of items, (basket, item) pairs, a one-hot table, or what
    /// `telemine transactions` writes. Any other table is coded by the default
    /// [`Itemiser`](crate::baskets::Itemiser).
    ///
    /// An item such as `oil_temp=?` records that an attribute is unknown in its basket.
    ///
    /// # Errors
    /// If the file cannot be read, breaks its layout, or fits two layouts equally well.
    pub fn baskets(&self, source: impl Into<Source>) -> Result<Loaded<Transactions>, ReadError> {
        Loaded::from_source(source, |source, notes| {
            let head = source.head()?;
            if self.layout.map_or_else(
                || self.delimiter.is_none() && is_fimi(&head, source),
                |layout| layout == Layout::Fimi,
            ) {
                let baskets =
                    fimi::read(ShortLines::new(source.open()?)).map_err(|error| match error {
                        fimi::ReadError::Io(error) => source.failed(error),
                        error => ReadError::file(source.name(), error),
                    })?;
                let blank = baskets.rows().filter(|row| row.items.is_empty()).count();
                if blank > 0 {
                    notes.push(format!(
                        "blank lines are empty baskets and count towards support: {blank} of {}",
                        baskets.len()
                    ));
                }
                return Ok(baskets);
            }
            let baskets = match Format::of(source, self)? {
                Format::Delimited => self.baskets_in_text(source, notes),
                #[cfg(feature = "xlsx")]
                Format::Workbook => {
                    let (text, reader) = super::workbook::as_text(source, self, notes)?;
                    reader.baskets_in_text(&text, notes)
                }
                _ => self.baskets_in_table(source, notes),
            }?;
            let catalogue = baskets.catalogue();
            notes.extend(super::spelling::look_alikes(
                catalogue.items().map(|item| catalogue.label(item)),
            ));
            Ok(baskets)
        })
    }

    fn baskets_in_text(
        &self,
        source: &Source,
        notes: &mut Vec<String>,
    ) -> Result<Transactions, ReadError> {
        let text = self.text_of(source, notes)?;
        if let Some(baskets) = written::read(&text, source.name()) {
            return baskets;
        }
        let lists = lists::Lists::of(&text, source, self);
        let is_table = match self.layout {
            Some(layout) => layout != Layout::Lists,
            None => self.header_line.is_some_and(|line| line > 0) || lists.is_table()?,
        };
        if is_table { self.baskets_in_table(source, notes) } else { lists.read(self, notes) }
    }
}

/// Whether a file begins as lines of numbers. A `.dat` file need only start with one, so that a
/// stray word in it is an error and not an item.
fn is_fimi(head: &[u8], source: &Source) -> bool {
    let text = String::from_utf8_lossy(head);
    let first = lines(&text).map(|line| line.1.trim()).find(|line| !line.is_empty()).unwrap_or("");
    let numbers = first.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    if source.has_extension(&["dat"]) {
        let starts_well = numbers
            || (first.starts_with(|c: char| c.is_ascii_digit())
                && !first.contains([',', ';', '\0']));
        starts_well && !head.is_empty()
    } else {
        numbers && !first.is_empty() && memchr::memchr3(b',', b';', 0, head).is_none()
    }
}
