//! Both miners against the shared suite, and the matrix against plain counting.

use std::collections::BTreeSet;

use apriori_bitmatrix::itemset_core::{Itemset, RowIndex, SupportLookup};
use apriori_bitmatrix::{BitMatrix, DepthFirst, Item, Kind, Miner, Query};
use miner_suite::samples::{data, for_all};

mod apriori {
    miner_suite::suite!(apriori_bitmatrix::Apriori::new(), most = 2_000_000);
}

mod depth_first {
    miner_suite::suite!(apriori_bitmatrix::DepthFirst::new(), most = u64::MAX);
    miner_suite::suite!(@each apriori_bitmatrix::DepthFirst::new(), cases: ceilings);
}

/// Here most items are too rare to get a bit string in the row index.
#[test]
fn generators_of_rare_items_meet_their_definition() {
    for_all(3, data(2000..2100, 1500..1600, 0.0..0.002), |data| {
        let (query, index) =
            (Query::min_count(1).unwrap().with_max_len(4).unwrap(), RowIndex::new(&data));
        let all = DepthFirst::new().collect(&data, &query).unwrap();
        let is_free = |set: &Itemset| {
            assert_eq!(index.count(set.items()), Some(set.count()));
            (0..set.items().len()).all(|at| {
                all.count(&[&set.items()[..at], &set.items()[at + 1..]].concat())
                    > Some(set.count())
            })
        };
        let found = DepthFirst::new().collect(&data, &query.with_kind(Kind::Generators)).unwrap();
        let sorted = |sets: Vec<Itemset>| sets.into_iter().collect::<BTreeSet<_>>();
        assert!(sorted(found.iter().collect()) == sorted(all.iter().filter(is_free).collect()));
    });
}

#[test]
fn the_matrix_and_the_row_index_count_as_a_scan_does() {
    for_all(50, data(1..8, 0..700, 0.0..0.6), |data| {
        let scan = |items: &[Item]| -> u64 {
            data.rows()
                .filter(|row| items.iter().all(|item| row.items.contains(item)))
                .map(|row| row.weight)
                .sum()
        };
        let (matrix, index) = (BitMatrix::new(&data).unwrap(), RowIndex::new(&data));
        let items: Vec<Item> = data.catalogue().items().collect();
        for ((a, b), &count) in matrix.gram().unwrap().indexed_iter() {
            assert_eq!(count, scan(&[items[a], items[b]]));
        }
        let runs: Vec<&[Item]> = items.chunks(3).chain([&[][..]]).collect();
        for ((a, b), &count) in matrix.of_itemsets(&runs).unwrap().gram().unwrap().indexed_iter() {
            let joined = [runs[a], runs[b]].concat();
            assert_eq!(
                [Some(count), matrix.count(&joined), index.count(&joined)],
                [Some(scan(&joined)); 3]
            );
        }
        assert!(
            data.rows()
                .enumerate()
                .all(|(at, row)| matrix.get(at, 0) == Some(row.items.contains(&items[0])))
        );
    });
}
