//! The constraints on the two sides, resolved item by item.

use itemset_core::{Catalogue, Item};

use crate::{RuleError, RuleQuery, Side};

#[derive(Debug, Clone)]
pub(super) struct Roles {
    /// By item, whether it may be in the antecedent, and in the consequent.
    allowed: [Vec<bool>; 2],
    required: Vec<Item>,
}

/// Marks the items that `labels` name, by their own label or their attribute's.
fn named(catalogue: &Catalogue, labels: &[String]) -> Result<Vec<bool>, RuleError> {
    let mut marks = vec![false; catalogue.len()];
    for label in labels {
        if let Some(item) = catalogue.find(label) {
            marks[item.index()] = true;
        } else if let attribute @ Some(_) = catalogue.find_attribute(label) {
            let levels = catalogue.items().filter(|&item| catalogue.attribute(item) == attribute);
            levels.for_each(|item| marks[item.index()] = true);
        } else {
            return Err(RuleError::UnknownItem { label: label.clone() });
        }
    }
    Ok(marks)
}

fn allowed(catalogue: &Catalogue, side: &Side) -> Result<Vec<bool>, RuleError> {
    let among = side.among.as_ref().map(|labels| named(catalogue, labels)).transpose()?;
    let excluded = named(catalogue, &side.excluded)?;
    let allows = |index: usize| !excluded[index] && among.as_ref().is_none_or(|among| among[index]);
    Ok((0..catalogue.len()).map(allows).collect())
}

impl Roles {
    /// `None` if any item may be on either side, and none must be.
    pub(super) fn of(catalogue: &Catalogue, query: &RuleQuery) -> Result<Option<Self>, RuleError> {
        let sides = [&query.antecedent, &query.consequent];
        let mut allowed = [allowed(catalogue, sides[0])?, allowed(catalogue, sides[1])?];
        let mut required = Vec::new();
        for (own, side) in sides.into_iter().enumerate() {
            for label in &side.required {
                let unknown = || RuleError::UnknownItem { label: label.clone() };
                let item = catalogue.find(label).ok_or_else(unknown)?;
                if !allowed[own][item.index()] {
                    return Err(RuleError::ConflictingSides { label: label.clone() });
                }
                allowed[1 - own][item.index()] = false;
                required.push(item);
            }
        }
        let constrains = allowed.iter().any(|side| side.contains(&false));
        Ok(constrains.then_some(Self { allowed, required }))
    }

    /// Whether the item may be in the antecedent, and in the consequent.
    #[inline]
    pub(super) fn sides(&self, item: Item) -> (bool, bool) {
        (self.allowed[0][item.index()], self.allowed[1][item.index()])
    }

    /// Whether each of the items has a side, one can be a consequent, and none that is required is
    /// missing.
    pub(super) fn admit(&self, items: &[Item]) -> bool {
        self.required.iter().all(|item| items.contains(item))
            && items.iter().any(|&item| self.sides(item).1)
            && items.iter().all(|&item| self.sides(item) != (false, false))
    }
}
