//! The saved form of rules.

use std::borrow::Cow;
use std::sync::Arc;

use itemset_core::{Catalogue, FormatVersion, Item, Transactions};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Contingency, RuleSet};

#[derive(Serialize, Deserialize)]
struct Saved<C, R> {
    format_version: FormatVersion<1>,
    catalogue: C,
    rules: R,
}

#[derive(Serialize, Deserialize)]
struct SavedRule<'a> {
    antecedent: Cow<'a, [Item]>,
    consequent: Cow<'a, [Item]>,
    /// Both, X only, Y only, neither, unknown.
    cells: [u64; 5],
}

/// Writes the rules one by one, with no copy of them all.
struct Streamed<'a>(&'a RuleSet);

impl Serialize for Streamed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|rule| {
            let t = rule.table();
            SavedRule {
                antecedent: rule.antecedent().into(),
                consequent: rule.consequent().into(),
                cells: [t.both(), t.x_only(), t.y_only(), t.neither(), t.unknown()]
                    .map(|n| n as u64),
            }
        }))
    }
}

impl Serialize for RuleSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (catalogue, rules) = (&*self.catalogue, Streamed(self));
        Saved { format_version: FormatVersion, catalogue, rules }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RuleSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::<Catalogue, Vec<SavedRule<'_>>>::deserialize(deserializer)?;
        let mut loaded = RuleSet::new(Arc::new(saved.catalogue));
        for SavedRule { antecedent, consequent, cells } in saved.rules {
            // Exact tests take time that grows with the counts.
            if cells.iter().any(|&cell| cell > Transactions::MAX_WEIGHT) {
                let number = loaded.len() + 1;
                return Err(D::Error::custom(format!(
                    "rule {number} has a count that no data can give"
                )));
            }
            let [both, x_only, y_only, neither, unknown] = cells;
            let table = Contingency::new(both, x_only, y_only, neither).with_unknown(unknown);
            loaded.push(&antecedent, &consequent, table).map_err(D::Error::custom)?;
        }
        Ok(loaded)
    }
}
