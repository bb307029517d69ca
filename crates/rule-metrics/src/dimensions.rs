//! Which dimension each item belongs to.

use itemset_core::{Catalogue, Item};

use crate::{Dimensionality, RuleError};

/// The dimension of each attribute: itself, or the first attribute of its hierarchy.
#[derive(Debug, Clone)]
pub(crate) struct Dimensions(Vec<usize>);

impl Dimensions {
    pub(crate) fn new(
        catalogue: &Catalogue,
        hierarchies: &[Vec<String>],
    ) -> Result<Self, RuleError> {
        let mut of_attribute: Vec<usize> = (0..catalogue.attribute_count()).collect();
        for hierarchy in hierarchies {
            let mut shared = None;
            for name in hierarchy {
                let unknown = || RuleError::UnknownItem { label: name.clone() };
                let old = of_attribute[catalogue.find_attribute(name).ok_or_else(unknown)?.index()];
                let new = *shared.get_or_insert(old);
                of_attribute.iter_mut().filter(|of| **of == old).for_each(|of| *of = new);
            }
        }
        Ok(Self(of_attribute))
    }

    /// Every attribute as a dimension of its own.
    pub(crate) fn flat(catalogue: &Catalogue) -> Self {
        Self((0..catalogue.attribute_count()).collect())
    }

    /// `None` for an item with no attribute.
    pub(crate) fn of(&self, catalogue: &Catalogue, item: Item) -> Option<usize> {
        catalogue.attribute(item).map(|attribute| self.0[attribute.index()])
    }

    /// The kind of rule that `items` make, or `None` if they hold two levels of one hierarchy.
    pub(crate) fn classify(&self, catalogue: &Catalogue, items: &[Item]) -> Option<Dimensionality> {
        let (mut repeats, mut differs) = (false, false);
        for (position, &item) in items.iter().enumerate() {
            for &earlier in &items[..position] {
                if self.of(catalogue, item) != self.of(catalogue, earlier) {
                    differs = true;
                } else if catalogue.attribute(item) == catalogue.attribute(earlier) {
                    repeats = true;
                } else {
                    return None;
                }
            }
        }
        Some(match (differs, repeats) {
            (false, _) => Dimensionality::Single,
            (true, false) => Dimensionality::Inter,
            (true, true) => Dimensionality::Mixed,
        })
    }
}
