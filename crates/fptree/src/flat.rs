//! The tree's arrays: nodes in preorder, and each rank's nodes.

use std::ops::Range;

use itemset_core::search::{Database, Projection, Rows};

pub(crate) const NO_PARENT: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cell {
    pub(crate) parent: u32,
    pub(crate) rank: u32,
    pub(crate) count: u32,
    /// The weight of the rows that end here.
    pub(crate) ending: u32,
}

/// Preorder puts a node's subtree right after it, so the tree needs no links to children.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Flat {
    pub(crate) cells: Vec<Cell>,
    /// The header table: the nodes of rank `r` are `links[starts[r]..starts[r + 1]]`.
    links: Vec<u32>,
    starts: Vec<u32>,
    /// By node, the number of its ancestors.
    depths: Vec<u32>,
    /// No path is longer than this.
    height: usize,
}

/// Rows that share a path, and whose keys hold their next rank.
struct Group {
    rows: Range<usize>,
    depth: usize,
    parent: u32,
}

impl Flat {
    /// Builds the tree by splitting the rows on one rank after another, so that no child is ever
    /// searched for.
    pub(crate) fn build(rows: &Rows, ranks: usize) -> Self {
        // A key is a row's next rank plus one, or 0 once it has ended, above the row's index.
        let key = |row: usize, depth: usize| {
            let next = rows.row(row).0.get(depth).map_or(0, |&rank| u64::from(rank) + 1);
            next << 32 | row as u64
        };
        let row_of = |key: u64| key as u32 as usize;
        let mut keys: Vec<u64> = (0..rows.len()).map(|row| key(row, 0)).collect();
        keys.sort_unstable_by_key(|key| key >> 32);
        let mut cells: Vec<Cell> = Vec::new();
        let mut waiting = vec![Group { rows: 0..keys.len(), depth: 0, parent: NO_PARENT }];
        while let Some(Group { rows: group, depth, mut parent }) = waiting.pop() {
            let Some(&first) = keys[group.clone()].first() else { continue };
            let same =
                keys[group.clone()].iter().take_while(|&key| key >> 32 == first >> 32).count();
            let child = group.start..group.start + same;
            if child.end < group.end {
                waiting.push(Group { rows: child.end..group.end, depth, parent });
            }
            let count = keys[child.clone()].iter().map(|&key| rows.row(row_of(key)).1).sum();

            // One chain of nodes for as far as all the rows agree.
            let path = &rows.row(row_of(first)).0[depth..];
            let shared = keys[child.clone()][1..].iter().fold(path.len(), |shared, &key| {
                let other = &rows.row(row_of(key)).0[depth..];
                path[..shared].iter().zip(other).take_while(|(a, b)| a == b).count()
            });
            for &rank in &path[..shared] {
                cells.push(Cell { parent, rank, count, ending: 0 });
                parent = cells.len() as u32 - 1;
            }
            let (depth, below) = (depth + shared, &mut keys[child.clone()]);
            below.iter_mut().for_each(|old| *old = key(row_of(*old), depth));
            below.sort_unstable_by_key(|key| key >> 32);
            let ended = below.partition_point(|key| key >> 32 == 0);
            cells[parent as usize].ending =
                below[..ended].iter().map(|&key| rows.row(row_of(key)).1).sum();
            waiting.push(Group { rows: child.start + ended..child.end, depth, parent });
        }
        Self::link(cells, ranks)
    }

    /// A tree of the same ranks with other nodes, in preorder.
    pub(crate) fn with_cells(&self, cells: Vec<Cell>) -> Self {
        Self::link(cells, self.starts.len() - 2)
    }

    fn link(cells: Vec<Cell>, ranks: usize) -> Self {
        let mut starts = vec![0u32; ranks + 2];
        cells.iter().for_each(|cell| starts[cell.rank as usize + 2] += 1);
        (2..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let (mut links, mut depths) =
            (vec![0; cells.len()], Vec::<u32>::with_capacity(cells.len()));
        for (node, cell) in (0..).zip(&cells) {
            let next = &mut starts[cell.rank as usize + 1];
            links[*next as usize] = node;
            *next += 1;
            depths.push(depths.get(cell.parent as usize).map_or(0, |depth| depth + 1));
        }
        let height = depths.iter().max().map_or(0, |&depth| depth as usize + 1);
        Flat { cells, links, starts, depths, height }
    }

    pub(crate) fn nodes_of(&self, rank: u32) -> &[u32] {
        &self.links[self.starts[rank as usize] as usize..self.starts[rank as usize + 1] as usize]
    }

    /// A node and its ancestors, from the node up.
    #[inline]
    pub(crate) fn climb(&self, node: u32) -> impl Iterator<Item = &Cell> {
        std::iter::successors(self.cells.get(node as usize), |cell| {
            self.cells.get(cell.parent as usize)
        })
    }

    /// A node's descendants.
    #[inline]
    pub(crate) fn below(&self, node: u32) -> impl Iterator<Item = (u32, &Cell)> {
        let after = (node + 1..).zip(&self.cells[node as usize + 1..]);
        after.take_while(move |(_, cell)| (node..NO_PARENT).contains(&cell.parent))
    }
}

impl Database for Flat {
    fn project(&self, rank: u32, whole: bool, into: &mut Projection) {
        let mut path = Vec::new();
        if !whole {
            // The room after a path allows a fast copy.
            let longest = self.height.min(rank as usize);
            path.resize(longest + 16, 0);
            let mut previous = 0;
            for &node in self.nodes_of(rank) {
                let (cell, len) = (&self.cells[node as usize], self.depths[node as usize] as usize);
                // In preorder, the ancestors that come before the previous node are its too.
                let (mut above, mut at) = (cell.parent, len);
                while at > 0 && above >= previous {
                    let ancestor = &self.cells[above as usize];
                    at -= 1;
                    (path[at], above) = (ancestor.rank, ancestor.parent);
                }
                into.push_first(&path, len, cell.count);
                previous = node;
            }
            return;
        }
        for &node in self.nodes_of(rank) {
            let cell = &self.cells[node as usize];
            path.clear();
            path.extend(self.climb(cell.parent).map(|cell| cell.rank));
            path.reverse();
            for (_, cell) in [(node, cell)].into_iter().chain(self.below(node)) {
                // Ranks ascend along a path, so the parent's rank says how much of it to keep.
                let parent_rank = self.cells.get(cell.parent as usize).map(|parent| parent.rank);
                while path.last().copied() > parent_rank {
                    path.pop();
                }
                path.push(cell.rank);
                if cell.ending > 0 {
                    into.push(&path, cell.ending);
                }
            }
        }
    }
}
