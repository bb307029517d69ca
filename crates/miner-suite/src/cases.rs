//! Small inputs with answers that follow from the definitions. Each stands for a kind of fault.

use std::assert_matches;
use std::io::{self, Write};
use std::ops::ControlFlow::{Break, Continue};

use itemset_core::{Item, Kind, MineError, Miner, Monitor, Outcome, Query, Transactions, fimi};

/// One row for each word, and one item for each letter. `_` is an empty row.
fn rows(words: &str) -> Transactions {
    Transactions::from_labels(words.split(' ').map(|word| word.matches(char::is_alphabetic)))
}

fn numbered(copies: usize, items: usize) -> Transactions {
    Transactions::from_labels((0..copies).map(|_| (0..items).map(|item| item.to_string())))
}

/// Each row lacks one item, so every set but the whole is frequent and closed.
fn all_but_one(items: usize) -> Transactions {
    let row = |gap| (0..items).filter(move |&item| item != gap).map(|item| item.to_string());
    Transactions::from_labels((0..items).map(row))
}

fn at(count: u64) -> Query {
    Query::min_count(count).unwrap()
}

/// Such as `a:3 ab:2`, sorted.
fn summary(miner: &dyn Miner, data: &Transactions, query: &Query) -> String {
    let found = miner.collect(data, query).unwrap();
    let mut sets: Vec<String> = found
        .iter()
        .map(|set| format!("{}:{}", found.labels(&set).concat(), set.count()))
        .collect();
    sets.sort();
    sets.join(" ")
}

/// `ceil(0.07 * 100.0)` is 8, but 7 of 100 is a support of 0.07.
pub fn threshold_rounding(miner: &dyn Miner) {
    let data = rows(("ab ".repeat(7) + &"c ".repeat(93)).trim());
    assert_eq!(summary(miner, &data, &Query::min_support(0.07).unwrap()), "a:7 ab:7 b:7 c:93");
}

/// An item counts once in a row.
pub fn repeats_in_a_row(miner: &dyn Miner) {
    assert_eq!(summary(miner, &rows("aab ab a"), &at(1)), "a:3 ab:2 b:2");
}

/// Empty rows count towards the total, and no result is no error.
pub fn empty_rows(miner: &dyn Miner) {
    let data = rows("ab ab _ _");
    assert_eq!(summary(miner, &data, &Query::min_support(0.5).unwrap()), "a:2 ab:2 b:2");
    assert_eq!(summary(miner, &data, &Query::min_support(0.51).unwrap()), "");
    assert_eq!(summary(miner, &data, &at(3)), "");
    assert_eq!(summary(miner, &data, &at(u64::MAX)), "");
    assert_eq!(summary(miner, &Transactions::default(), &at(1)), "");
}

/// A tree with one branch.
pub fn single_path(miner: &dyn Miner) {
    assert_eq!(summary(miner, &rows("pqr pq p"), &at(1)), "p:3 pq:2 pqr:1 pr:1 q:2 qr:1 r:1");
}

/// Two copies of one long row.
pub fn alarm_flood(miner: &dyn Miner) {
    let (data, query) = (numbered(2, 40), at(2));
    let count = |query: Query| miner.count(&data, &query).unwrap();
    assert_eq!(count(query.clone()), 1_099_511_627_775);
    assert_eq!(count(query.clone().with_kind(Kind::Closed)), 1);
    assert_eq!(count(query.clone().with_kind(Kind::Maximal)), 1);
    assert_eq!(count(query.clone().with_max_len(2).unwrap()), 820);
    assert_eq!(count(Query::top_k(100).unwrap()), 100);
    assert_matches!(miner.collect(&data, &query), Err(MineError::TooManyItemsets { .. }));
}

/// A very long row overflows no stack.
pub fn deep_rows(miner: &dyn Miner) {
    let query = at(1).with_max_len(1).unwrap();
    assert_eq!(miner.collect(&numbered(1, 100_000), &query).unwrap().len(), 100_000);
    let beside_empty =
        Transactions::from_labels([100_000, 0].map(|len| (0..len).map(|item| item.to_string())));
    assert_eq!(miner.collect(&beside_empty, &query).unwrap().len(), 100_000);
}

/// Memory does not depend on the items' numbers.
pub fn wide_ids(miner: &dyn Miner) {
    let found = miner.collect(&fimi::read(&b"3 4000000000"[..]).unwrap(), &at(1)).unwrap();
    assert_eq!((found.len(), found.count_of(["4000000000", "3"])), (3, Some(1)));
}

/// There is no length limit unless one is asked for.
pub fn hidden_limits(miner: &dyn Miner) {
    assert_eq!(miner.collect(&numbered(1, 12), &at(1)).unwrap().len(), 4095);
}

/// A length limit chooses among the closed and maximal sets, and makes no new ones.
pub fn closed_and_maximal(miner: &dyn Miner) {
    let of = |kind, max_len| {
        summary(
            miner,
            &rows("abc abc ab ad ad"),
            &at(2).with_kind(kind).with_max_len(max_len).unwrap(),
        )
    };
    assert_eq!(of(Kind::Closed, 9), "a:5 ab:3 abc:2 ad:2");
    assert_eq!(of(Kind::Maximal, 9), "abc:2 ad:2");
    assert_eq!(of(Kind::Maximal, 2), "ad:2");
    assert_eq!(of(Kind::Generators, 9), "b:3 c:2 d:2");
}

/// The shorter set wins a tie, and then the earlier item.
pub fn top_k_ties(miner: &dyn Miner) {
    assert_eq!(summary(miner, &rows("ab ab ac c"), &Query::top_k(2).unwrap()), "a:3 b:2");
}

/// A count is exact or an error.
pub fn counts_past_64_bits(miner: &dyn Miner) {
    assert_eq!(miner.count(&numbered(2, 100), &at(2)).unwrap(), (1 << 100) - 1);
    assert_eq!(miner.count(&numbered(2, 128), &at(2)).unwrap(), u128::MAX);
    assert_matches!(miner.count(&numbered(2, 129), &at(2)), Err(MineError::CountOverflow));
}

/// Weights that add up to the most allowed.
pub fn heavy_rows(miner: &dyn Miner) {
    let mut data = Transactions::builder();
    data.push_labels(["a", "b"], 3_000_000_000).unwrap();
    data.push_labels(["a", "c"], 1_294_967_294).unwrap();
    data.push_labels(["b", "c"], 1).unwrap();
    assert_eq!(
        summary(miner, &data.build(), &at(2_500_000_000)),
        "a:4294967294 ab:3000000000 b:3000000001"
    );
}

/// A misspelt label is not taken for an absent item.
pub fn unknown_items(miner: &dyn Miner) {
    let count = |query: Query| miner.count(&rows("ab a"), &query);
    assert!(
        matches!(count(at(1).with_required(["z"])), Err(MineError::UnknownItem { label }) if label == "z")
    );
    assert_matches!(count(at(1).with_excluded(["z"])), Err(MineError::UnknownItem { .. }));
    assert_matches!(
        count(at(1).with_required(["a"]).with_excluded(["a"])),
        Err(MineError::RequiredAndExcluded { .. })
    );
}

/// A search with a trillion results, on one thread and on several.
fn endless() -> impl Iterator<Item = (Transactions, Query)> {
    [1, 3].into_iter().map(|threads| (all_but_one(40), at(1).with_threads(threads).unwrap()))
}

/// A sink is not called after it has stopped the search.
pub fn stopping(miner: &dyn Miner) {
    for (data, query) in endless() {
        let mut calls = 0;
        let mut sink = |_: &[Item], _| {
            calls += 1;
            if calls < 100_000 { Continue(()) } else { Break(()) }
        };
        assert_eq!(miner.mine(&data, &query, &mut sink).unwrap(), Outcome::Stopped);
        assert_eq!(calls, 100_000);
    }
}

/// A limit is reported only if it cut something off.
pub fn limits(miner: &dyn Miner) {
    let lines = |data: &Transactions, query: &Query| {
        let mut text = Vec::new();
        let outcome = miner.write_fimi(data, query, &mut text).unwrap();
        (outcome, text.iter().filter(|&&byte| byte == b'\n').count())
    };
    assert_eq!(lines(&rows("pqr pq p"), &at(1).with_limit(7)), (Outcome::Completed, 7));
    assert_eq!(lines(&rows("pqr pq p"), &at(1).with_limit(6)), (Outcome::LimitReached, 6));
    for (data, query) in endless() {
        let query = query.with_limit(54_321);
        assert_eq!(lines(&data, &query), (Outcome::LimitReached, 54_321));
        assert_matches!(
            miner.collect(&data, &query),
            Err(MineError::TooManyItemsets { limit: 54_321 })
        );
    }
}

/// Cancelling ends a search, and never passes for a whole answer.
pub fn cancelling(miner: &dyn Miner) {
    for (data, query) in endless() {
        let monitor = Monitor::new();
        let query = query.with_monitor(monitor.clone());
        let mut sink = |_: &[Item], _| {
            monitor.cancel();
            Continue(())
        };
        assert_eq!(miner.mine(&data, &query, &mut sink).unwrap(), Outcome::Cancelled);
        assert_matches!(miner.count(&data, &query), Err(MineError::Cancelled));
        assert_matches!(miner.collect(&data, &query), Err(MineError::Cancelled));
    }
}

/// Progress rises in steps to 1.
pub fn progress(miner: &dyn Miner) {
    let (monitor, mut seen) = (Monitor::new(), Vec::new());
    let query = at(1).with_threads(1).unwrap().with_monitor(monitor.clone());
    let mut sink = |_: &[Item], _| {
        seen.push(monitor.progress());
        Continue(())
    };
    assert_eq!(miner.mine(&all_but_one(17), &query, &mut sink).unwrap(), Outcome::Completed);
    seen.dedup();
    assert!(seen.len() > 3 && seen.is_sorted() && seen[0] < 0.5, "{seen:?}");
    assert_eq!(monitor.progress(), 1.0);
}

/// A writer's error ends the search and comes back.
pub fn failed_writes(miner: &dyn Miner) {
    for (data, query) in endless() {
        let mut space = vec![0u8; 1 << 20];
        let result = miner.write_fimi(&data, &query, &mut space.as_mut_slice() as &mut dyn Write);
        assert!(
            matches!(result, Err(MineError::Write(error)) if error.kind() == io::ErrorKind::WriteZero)
        );
    }
}

/// One family of a trillion itemsets is refused or cancelled part of the way through.
pub fn endless_family(miner: &dyn Miner) {
    let (data, monitor) = (numbered(2, 40), Monitor::new());
    let refused = miner.write_fimi(&data, &at(2).with_ceiling(1 << 30), &mut io::sink());
    assert!(
        matches!(refused, Err(MineError::Explosive { size, .. }) if size + 1.0 == 2f64.powi(40))
    );
    assert_eq!(miner.count(&data, &at(2).with_ceiling(1)).unwrap(), (1 << 40) - 1);

    let mut cancel = |_: &[Item], _| {
        monitor.cancel();
        Continue(())
    };
    let query = at(2).with_monitor(monitor.clone());
    assert_eq!(miner.mine(&data, &query, &mut cancel).unwrap(), Outcome::Cancelled);
}

/// For depth-first miners: 2^60 itemsets are refused with about that size, and a search that is
/// merely slow is not.
pub fn ceilings(miner: &dyn Miner) {
    for kind in [Kind::All, Kind::Closed] {
        let query = at(1).with_kind(kind).with_ceiling(1 << 30);
        let refused = miner.write_fimi(&all_but_one(60), &query, &mut io::sink());
        let Err(MineError::Explosive { size, .. }) = refused else { panic!("{refused:?}") };
        assert!((55.0..62.0).contains(&size.log2()), "{size:e}");
    }
    let mut seen = 0;
    let mut slow = |_: &[Item], _| {
        seen += 1;
        if seen == 1 {
            std::thread::sleep(std::time::Duration::from_millis(700));
        }
        Continue(())
    };
    let query = at(26).with_ceiling(100_000);
    assert_eq!(miner.mine(&all_but_one(30), &query, &mut slow).unwrap(), Outcome::Completed);
    assert_eq!(seen, 30 + 435 + 4060 + 27_405);
}
