//! Text stored once, and referred to by number.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Column;
use crate::table::Content;

/// Numbers texts in the order they first appear.
#[derive(Debug, Clone, Default)]
pub(crate) struct Dictionary {
    hasher: DefaultHashBuilder,
    codes: HashTable<usize>,
    labels: Vec<String>,
}

impl Dictionary {
    pub(crate) fn code(&mut self, label: &str) -> usize {
        let Dictionary { hasher, codes, labels } = self;
        let rehash = |&code: &usize| hasher.hash_one(&*labels[code]);
        let entry = codes.entry(hasher.hash_one(label), |&code| labels[code] == label, rehash);
        let code = *entry.or_insert(labels.len()).get();
        if code == labels.len() {
            labels.push(label.to_owned());
        }
        code
    }

    pub(crate) fn contains(&self, label: &str) -> bool {
        self.codes.find(self.hasher.hash_one(label), |&code| self.labels[code] == label).is_some()
    }

    pub(crate) fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The labels in alphabetical order, and the new code for each old one. Results then do not
    /// depend on the order of the rows.
    pub(crate) fn sorted(self) -> (Vec<String>, Vec<usize>) {
        let mut labels: Vec<(String, usize)> = self.labels.into_iter().zip(0..).collect();
        labels.sort_unstable();
        let mut recoded = vec![0; labels.len()];
        for (new, (_, old)) in labels.iter().enumerate() {
            recoded[*old] = new;
        }
        (labels.into_iter().map(|(label, _)| label).collect(), recoded)
    }
}

/// A column of text that grows a cell at a time.
#[derive(Debug, Clone, Default)]
pub(crate) struct Texts {
    pub(crate) dictionary: Dictionary,
    /// NaN where there is no text.
    pub(crate) codes: Vec<f64>,
}

impl Texts {
    pub(crate) fn push(&mut self, text: Option<&str>) {
        self.codes.push(text.map_or(f64::NAN, |text| self.dictionary.code(text) as f64));
    }

    pub(crate) fn into_column(mut self, name: impl Into<String>) -> Column {
        let (labels, recoded) = self.dictionary.sorted();
        recode(&mut self.codes, &recoded);
        Column::of(name, self.codes, Content::Text(labels))
    }
}

/// A code as an index. Adding 2⁵² leaves a whole number in the low bits, sooner than a cast does.
#[inline]
pub(crate) fn index(code: f64) -> usize {
    (code + (1u64 << 52) as f64).to_bits() as u32 as usize
}

pub(crate) fn recode(codes: &mut [f64], recoded: &[usize]) {
    let recoded: Vec<f64> = recoded.iter().map(|&code| code as f64).collect();
    for code in codes.iter_mut().filter(|code| !code.is_nan()) {
        *code = recoded[index(*code)];
    }
}

/// The label that a code stands for.
pub(crate) fn label(labels: &[String], code: f64) -> Option<&str> {
    (code >= 0.0).then(|| labels.get(code as usize))?.map(String::as_str)
}
