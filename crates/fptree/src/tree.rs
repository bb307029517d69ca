//! The FP-tree, to build, inspect and change.

use std::fmt;
use std::sync::Arc;

use itemset_core::search::{Cpu, DROPPED, Rows};
use itemset_core::{Catalogue, Item, SupportLookup, Transactions, TransactionsBuilder};

use crate::ItemOrder;
use crate::flat::{Cell, Flat, NO_PARENT};

/// Transactions as a tree of shared prefixes, with a count on each node.
///
/// It displays as an indented outline.
///
/// ```
/// use fptree::{FpTree, ItemOrder, Transactions};
///
/// let baskets = Transactions::from_labels(["p q r", "p q", "p", "q"].map(str::split_whitespace));
/// let tree = FpTree::new(&baskets, 2, ItemOrder::Support);
/// assert_eq!(tree.to_string(), "p:3\n  q:2\nq:1\n");
///
/// let q = baskets.catalogue().find("q").unwrap();
/// assert!(tree.nodes_of(q).map(|node| node.count()).eq([2, 1]));
/// assert_eq!(tree.conditional(q, 1).to_string(), "p:2\n");
///
/// // Correction gives the row that ends at p a branch of its own.
/// assert_eq!(tree.corrected().to_string(), "p:1\np:2\n  q:2\nq:1\n");
/// assert_eq!(tree.nodes_of(q).next().unwrap().pruned().to_string(), "p:1\nq:1\n");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FpTree {
    catalogue: Arc<Catalogue>,
    total_weight: u64,
    items: Vec<Item>,
    rank_of: Vec<u32>,
    flat: Flat,
}

impl FpTree {
    /// The tree of the items that are in at least `min_count` rows.
    pub fn new(data: &Transactions, min_count: u64, order: ItemOrder) -> Self {
        let catalogue = data.catalogue().clone();
        let mut items: Vec<Item> =
            catalogue.items().filter(|&item| data.item_count(item) >= min_count.max(1)).collect();
        let key = order.key(data);
        items.sort_unstable_by_key(|&item| key(item));
        let rows = data.rows().map(|row| (row.items, row.weight as u32));
        Self::of_rows(catalogue, data.total_weight(), items, rows)
    }

    fn of_rows<'r>(
        catalogue: Arc<Catalogue>,
        total_weight: u64,
        items: Vec<Item>,
        rows: impl Iterator<Item = (&'r [Item], u32)>,
    ) -> Self {
        let mut rank_of = vec![DROPPED; catalogue.len()];
        (0..).zip(&items).for_each(|(rank, item)| rank_of[item.index()] = rank);
        let rows = Rows::recoded(Cpu::detect(), rows, |item| rank_of[item.index()]);
        FpTree { flat: Flat::build(&rows, items.len()), catalogue, total_weight, items, rank_of }
    }

    fn with_cells(&self, cells: Vec<Cell>, total_weight: u64) -> Self {
        let (catalogue, items, rank_of) =
            (self.catalogue.clone(), self.items.clone(), self.rank_of.clone());
        FpTree { flat: self.flat.with_cells(cells), catalogue, total_weight, items, rank_of }
    }

    fn rank(&self, item: Item) -> Option<u32> {
        self.rank_of.get(item.index()).copied().filter(|&rank| rank != DROPPED)
    }

    /// The tree's items, in their order along a path: the header table.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The weight of all rows, those that hold none of the tree's items included.
    pub fn total_weight(&self) -> u64 {
        self.total_weight
    }

    /// Every node, each before its children. The root stands for no item, and is not a node.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.flat.cells.len() as u32).map(|index| Node { tree: self, index })
    }

    /// The nodes of one item: its node links.
    pub fn nodes_of(&self, item: Item) -> impl ExactSizeIterator<Item = Node<'_>> {
        let links = self.rank(item).map_or(&[][..], |rank| self.flat.nodes_of(rank));
        links.iter().map(|&index| Node { tree: self, index })
    }

    /// The tree of the paths above `item`, with the items that reach `min_count` in them. They
    /// keep their order.
    pub fn conditional(&self, item: Item, min_count: u64) -> FpTree {
        let above =
            |node: Node<'_>| (node.parent().map_or(Vec::new(), Node::path), node.cell().count);
        let base: Vec<(Vec<Item>, u32)> = self.nodes_of(item).map(above).collect();
        let mut counts = vec![0; self.catalogue.len()];
        for (path, weight) in &base {
            path.iter().for_each(|item| counts[item.index()] += u64::from(*weight));
        }
        let items =
            self.items.iter().copied().filter(|item| counts[item.index()] >= min_count.max(1));
        let rows = base.iter().map(|(path, weight)| (path.as_slice(), *weight));
        Self::of_rows(
            self.catalogue.clone(),
            self.nodes_of(item).map(Node::count).sum(),
            items.collect(),
            rows,
        )
    }

    /// The "FP+ tree", in which rows end only at leaves: where a node's count is above the sum of
    /// its children's, the remainder becomes a leaf beside it. No itemset's count changes.
    pub fn corrected(&self) -> FpTree {
        let (mut cells, mut moved) = (Vec::new(), Vec::new());
        for &cell in &self.flat.cells {
            let parent = moved.get(cell.parent as usize).copied().unwrap_or(NO_PARENT);
            if cell.ending > 0 {
                cells.push(Cell { parent, count: cell.ending, ..cell });
            }
            moved.push(cells.len() as u32);
            if cell.count > cell.ending {
                cells.push(Cell { parent, count: cell.count - cell.ending, ending: 0, ..cell });
            }
        }
        self.with_cells(cells, self.total_weight)
    }

    /// The rows that the tree stands for, one for each node where rows end, for any miner to mine.
    pub fn to_transactions(&self) -> Transactions {
        let mut rows = TransactionsBuilder::from_catalogue(Catalogue::clone(&self.catalogue));
        let empty = self.total_weight - self.nodes().map(Node::remainder).sum::<u64>();
        let ends = self
            .nodes()
            .filter(|node| node.remainder() > 0)
            .map(|node| (node.path(), node.remainder()));
        for (items, weight) in ends.chain((empty > 0).then(|| (Vec::new(), empty))) {
            rows.push(&items, weight).expect("the rows came from valid transactions");
        }
        rows.build()
    }
}

/// Knows the count of any set of the tree's items.
impl SupportLookup for FpTree {
    fn count(&self, items: &[Item]) -> Option<u64> {
        let ranks: Vec<u32> = items.iter().map(|&item| self.rank(item)).collect::<Option<_>>()?;
        let Some(&deepest) = ranks.iter().max() else { return Some(self.total_weight) };
        let holds_all = |&&node: &&u32| {
            self.flat.climb(node).filter(|cell| ranks.contains(&cell.rank)).count() == ranks.len()
        };
        let nodes = self.flat.nodes_of(deepest).iter().filter(holds_all);
        Some(nodes.map(|&node| u64::from(self.flat.cells[node as usize].count)).sum())
    }
}

impl fmt::Display for FpTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes().try_for_each(|node| {
            let indent = "  ".repeat(self.flat.climb(node.index).count() - 1);
            writeln!(f, "{indent}{}:{}", self.catalogue.label(node.item()), node.count())
        })
    }
}

/// One node of an [`FpTree`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    tree: &'a FpTree,
    index: u32,
}

impl<'a> Node<'a> {
    fn cell(self) -> &'a Cell {
        &self.tree.flat.cells[self.index as usize]
    }

    /// Its item.
    pub fn item(self) -> Item {
        self.tree.items[self.cell().rank as usize]
    }

    /// The weight of the rows that pass through it or end at it.
    pub fn count(self) -> u64 {
        self.cell().count.into()
    }

    /// The weight of the rows that end at it: its count less its children's.
    pub fn remainder(self) -> u64 {
        self.cell().ending.into()
    }

    /// Its parent, unless that is the root.
    pub fn parent(self) -> Option<Node<'a>> {
        Some(Node { index: self.cell().parent, ..self }).filter(|parent| parent.index != NO_PARENT)
    }

    /// Its children.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let children =
            self.tree.flat.below(self.index).filter(move |(_, cell)| cell.parent == self.index);
        children.map(move |(index, _)| Node { index, ..self })
    }

    /// The items from the root down to this node.
    pub fn path(self) -> Vec<Item> {
        let mut path: Vec<Item> =
            std::iter::successors(Some(self), |node| node.parent()).map(Node::item).collect();
        path.reverse();
        path
    }

    /// The tree without the rows that reach this node: it and its descendants are gone, and its
    /// count is taken off its ancestors. An ancestor that is left with nothing goes too.
    pub fn pruned(self) -> FpTree {
        let (flat, removed) = (&self.tree.flat, self.cell().count);
        let mut counts: Vec<u32> = flat.cells.iter().map(|cell| cell.count).collect();
        flat.below(self.index).for_each(|(node, _)| counts[node as usize] = 0);
        std::iter::successors(Some(self), |node| node.parent())
            .for_each(|node| counts[node.index as usize] -= removed);
        let (mut cells, mut moved) = (Vec::new(), Vec::new());
        for (&cell, count) in flat.cells.iter().zip(counts) {
            let parent = moved.get(cell.parent as usize).copied().unwrap_or(NO_PARENT);
            moved.push(cells.len() as u32);
            cells.extend((count > 0).then_some(Cell { parent, count, ..cell }));
        }
        self.tree.with_cells(cells, self.tree.total_weight - u64::from(removed))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}:{}", self.tree.catalogue.label(self.item()), self.count())
    }
}
