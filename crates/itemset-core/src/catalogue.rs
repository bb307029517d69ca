//! Items and their names.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// An item's number in its [`Catalogue`]. Numbers run from 0 with no holes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Item(pub(crate) u32);

impl Item {
    /// The item with this number.
    pub const fn new(index: u32) -> Self {
        Item(index)
    }

    /// Its number, for indexing a table with one entry per item.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A column or dimension whose levels are items, such as `season` in `season=winter`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Attribute(u32);

impl Attribute {
    /// Its number, from 0 to [`Catalogue::attribute_count`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Distinct strings in one buffer, numbered in order of arrival.
#[derive(Debug, Clone, Default)]
struct Names {
    text: String,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Names {
    fn get(&self, number: u32) -> &str {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.text[start..self.ends[number as usize]]
    }

    fn find(&self, name: &str) -> Option<u32> {
        self.numbers.find(self.hasher.hash_one(name), |&number| self.get(number) == name).copied()
    }

    fn intern(&mut self, name: &str) -> u32 {
        self.find(name).unwrap_or_else(|| {
            let number = self.ends.len() as u32;
            self.text.push_str(name);
            self.ends.push(self.text.len());
            let mut numbers = std::mem::take(&mut self.numbers);
            let hash = |&number: &u32| self.hasher.hash_one(self.get(number));
            numbers.insert_unique(hash(&number), number, hash);
            self.numbers = numbers;
            number
        })
    }
}

/// The label of every item and, for items that came from a table, its attribute and level.
///
/// Methods that take an [`Item`] or an [`Attribute`] panic if it belongs to a larger catalogue.
///
/// ```
/// let mut catalogue = itemset_core::Catalogue::new();
/// let winter = catalogue.intern_level("season", "winter");
/// assert_eq!(catalogue.label(winter), "season=winter");
/// assert_eq!(catalogue.level(winter), "winter");
/// assert_eq!(catalogue.attribute(winter), catalogue.find_attribute("season"));
/// ```
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "Vec<SavedItem>", try_from = "Vec<SavedItem>"))]
pub struct Catalogue {
    labels: Names,
    attributes: Names,
    attribute_of: Vec<Option<Attribute>>,
}

impl Catalogue {
    /// An empty catalogue.
    pub fn new() -> Self {
        Self::default()
    }

    /// The item with this label, added if it is new. A label of the form `attribute=level` is
    /// split at its first `=`.
    pub fn intern(&mut self, label: &str) -> Item {
        self.find(label).unwrap_or_else(|| {
            let attribute = label.split_once('=').map(|(attribute, _)| attribute);
            self.add(label, attribute.filter(|attribute| !attribute.is_empty()))
        })
    }

    /// The item labelled `attribute=level`, added if it is new.
    pub fn intern_level(&mut self, attribute: &str, level: &str) -> Item {
        let label = format!("{attribute}={level}");
        self.find(&label).unwrap_or_else(|| self.add(&label, Some(attribute)))
    }

    /// The attribute with this name, added if it is new.
    pub fn intern_attribute(&mut self, name: &str) -> Attribute {
        Attribute(self.attributes.intern(name))
    }

    fn add(&mut self, label: &str, attribute: Option<&str>) -> Item {
        let attribute = attribute.map(|name| self.intern_attribute(name));
        self.attribute_of.push(attribute);
        Item(self.labels.intern(label))
    }

    /// The item with exactly this label.
    pub fn find(&self, label: &str) -> Option<Item> {
        self.labels.find(label).map(Item)
    }

    /// The distinct items with these labels, ascending.
    pub(crate) fn find_all(
        &self,
        labels: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Vec<Item>, crate::MineError> {
        let find = |label: &str| {
            self.find(label).ok_or_else(|| crate::MineError::UnknownItem { label: label.into() })
        };
        let mut items: Vec<Item> =
            labels.into_iter().map(|label| find(label.as_ref())).collect::<Result<_, _>>()?;
        items.sort_unstable();
        items.dedup();
        Ok(items)
    }

    /// The attribute with exactly this name.
    pub fn find_attribute(&self, name: &str) -> Option<Attribute> {
        self.attributes.find(name).map(Attribute)
    }

    /// An item's whole label.
    pub fn label(&self, item: Item) -> &str {
        self.labels.get(item.0)
    }

    /// The attribute that an item is a level of, if any.
    pub fn attribute(&self, item: Item) -> Option<Attribute> {
        self.attribute_of[item.index()]
    }

    /// An attribute's name.
    pub fn attribute_name(&self, attribute: Attribute) -> &str {
        self.attributes.get(attribute.0)
    }

    /// An item's label without its `attribute=`.
    pub fn level(&self, item: Item) -> &str {
        let skipped = self.attribute(item).map_or(0, |of| self.attribute_name(of).len() + 1);
        &self.label(item)[skipped..]
    }

    /// Every item, in order.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item> + DoubleEndedIterator + use<> {
        (0..self.len() as u32).map(Item)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.attribute_of.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.attribute_of.is_empty()
    }

    /// The number of attributes.
    pub fn attribute_count(&self) -> usize {
        self.attributes.ends.len()
    }
}

impl PartialEq for Catalogue {
    fn eq(&self, other: &Self) -> bool {
        let same =
            |item| self.label(item) == other.label(item) && self.level(item) == other.level(item);
        self.len() == other.len() && self.items().all(same)
    }
}

impl Eq for Catalogue {}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct SavedItem {
    attribute: Option<String>,
    level: String,
}

#[cfg(feature = "serde")]
impl From<Catalogue> for Vec<SavedItem> {
    fn from(catalogue: Catalogue) -> Self {
        let save = |item| SavedItem {
            attribute: catalogue.attribute(item).map(|of| catalogue.attribute_name(of).into()),
            level: catalogue.level(item).into(),
        };
        catalogue.items().map(save).collect()
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Vec<SavedItem>> for Catalogue {
    type Error = String;

    fn try_from(saved: Vec<SavedItem>) -> Result<Self, String> {
        let mut catalogue = Catalogue::new();
        for SavedItem { attribute, level } in saved {
            let label = attribute.as_ref().map_or(level.clone(), |name| format!("{name}={level}"));
            if catalogue.find(&label).is_some() {
                return Err(format!("the item {label:?} is listed twice"));
            }
            catalogue.add(&label, attribute.as_deref());
        }
        Ok(catalogue)
    }
}
