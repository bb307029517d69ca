//! The order of items along a path.

use std::cmp::Reverse;

use itemset_core::{Item, Transactions};

/// The order of items from the root down. It shapes the tree, and never changes what is found.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemOrder {
    /// The most frequent first.
    #[default]
    Support,
    /// Each attribute's levels together, the most frequent first, and the attributes in the order
    /// of their most frequent levels. An item with no attribute is a group of its own.
    Dimension,
}

impl ItemOrder {
    /// A key that sorts items into this order.
    pub(crate) fn key(self, data: &Transactions) -> impl Fn(Item) -> [(Reverse<u64>, Item); 2] {
        let catalogue = data.catalogue();
        let own = |item| (Reverse(data.item_count(item)), item);
        let mut leaders = vec![(Reverse(0), Item::new(u32::MAX)); catalogue.attribute_count()];
        for item in catalogue.items() {
            if let Some(attribute) = catalogue.attribute(item) {
                leaders[attribute.index()] = leaders[attribute.index()].min(own(item));
            }
        }
        move |item| match (self, catalogue.attribute(item)) {
            (ItemOrder::Dimension, Some(attribute)) => [leaders[attribute.index()], own(item)],
            _ => [own(item); 2],
        }
    }
}
