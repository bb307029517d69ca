//! Writing baskets in the form that `itemsets` and `rules` read back.

use telemine::itemset_core::Transactions;
use telemine::report::{Plot, Report};
use telemine::telemetry_prep::baskets::UNKNOWN;

use crate::output::{Cell, Format, Output};

/// Writes a row for each basket: the cells that `describe` gives under `columns`, then the number
/// of items and the items. An unknown attribute is written as the item `name=?`.
pub(super) fn write(
    output: &Output,
    baskets: &Transactions,
    columns: &[&str],
    describe: impl Fn(usize) -> Vec<Option<String>>,
) -> anyhow::Result<()> {
    let catalogue = baskets.catalogue();
    let mut unknown = baskets.unknown().peekable();
    output.rows(&[&["basket"], columns, &["size", "items"]].concat(), |rows| {
        for (index, basket) in baskets.rows().enumerate() {
            let unknown = std::iter::from_fn(|| unknown.next_if(|cell| cell.0 == index));
            let unknown: Vec<String> = unknown
                .map(|cell| format!("{}={UNKNOWN}", catalogue.attribute_name(cell.1)))
                .collect();
            let items = basket
                .items
                .iter()
                .map(|&item| catalogue.label(item))
                .chain(unknown.iter().map(String::as_str));
            let description = describe(index);
            let described = description.iter().map(|text| match output.format {
                // Aligned columns are split at spaces when read back, so each is one quoted word.
                Format::Table => Cell::Names(vec![text.as_deref().unwrap_or("-")]),
                _ => text.as_deref().into(),
            });
            let content = [basket.items.len().into(), Cell::Names(items.collect())];
            rows.push(
                &[(index + 1).into()]
                    .into_iter()
                    .chain(described)
                    .chain(content)
                    .collect::<Vec<_>>(),
            )?;
        }
        Ok(())
    })
}

/// How common each item is, which is what a threshold of support is chosen from.
pub(super) fn report(baskets: &Transactions) -> Report {
    let catalogue = baskets.catalogue();
    let mut items: Vec<_> =
        catalogue.items().map(|item| (item, baskets.item_count(item))).collect();
    items.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let support = |count: u64| count as f64 / baskets.total_weight() as f64;
    let rows = items.iter().map(|&(item, count)| (catalogue.label(item), [support(count)]));
    let plot = Plot::bars("The commonest items", ["support"], rows).with_caption(
        "Support is the share of baskets that hold an item. An item below the minimum support is \
         in no itemset and no rule.",
    );
    Report::new("Baskets")
        .with_fact("baskets", baskets.len())
        .with_fact("items", items.len())
        .with_plot(plot)
}
