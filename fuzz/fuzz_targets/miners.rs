//! Every miner against the brute-force oracle, and so against the others, on any query.

#![no_main]

use apriori_bitmatrix::{Apriori, DepthFirst};
use arbitrary::{Result, Unstructured};
use fptree::FpGrowth;
use itemset_core::{Item, Kind, Miner, Query, Shard, Transactions, fimi};
use miner_suite::laws::streamed;
use miner_suite::oracle::{self, Found};

/// The oracle gives up above this many frequent itemsets.
const MOST: usize = 1200;

/// Each row is a step from an earlier one, so a few bytes give many rows that share items.
fn transactions(input: &mut Unstructured<'_>, items: usize) -> Result<Transactions> {
    let mut builder = Transactions::builder();
    let items: Vec<Item> =
        (0..items).map(|at| builder.catalogue_mut().intern(&at.to_string())).collect();
    let mut rows = vec![vec![false; items.len()]];
    while !input.is_empty() && rows.len() < 400 {
        let mut row = rows[rows.len() - 1 - input.choose_index(rows.len())?].clone();
        let [shape, stride, weight] = input.arbitrary::<[u8; 3]>()?.map(usize::from);
        let mut at = input.choose_index(items.len())?;
        for _ in 0..=shape / 32 {
            for _ in 0..shape % 16 {
                row[at] ^= true;
                at = (at + stride + 1) % items.len();
            }
            let held = items.iter().zip(&row).filter(|pair| *pair.1).map(|pair| *pair.0);
            let weight = if weight < 240 { 1 } else { 1 << (weight - 239) };
            builder.push(&held.collect::<Vec<_>>(), weight).unwrap();
            rows.push(row.clone());
            if shape & 16 != 0 {
                row.fill(false);
            }
        }
    }
    Ok(builder.build())
}

fn query(input: &mut Unstructured<'_>, items: usize) -> Result<Query> {
    let [count, kind, top, least, most, confidence, required, excluded] =
        input.arbitrary::<[u8; 8]>()?.map(usize::from);
    // Half of the bytes leave a constraint out.
    let given = |byte: usize| byte.checked_sub(128);
    let label = |byte| given(byte).map(|item| (item % items).to_string());
    let mut query = Query::min_count(1 + (count * count / 64) as u64)
        .unwrap()
        .with_kind([Kind::All, Kind::Closed, Kind::Maximal, Kind::Generators][kind % 4])
        .with_required(label(required))
        .with_excluded(label(excluded).filter(|item| Some(item) != label(required).as_ref()));
    let least = given(least).map_or(1, |least| 1 + least % 6);
    query = query.with_min_len(least).unwrap();
    query =
        given(most).iter().fold(query, |query, most| query.with_max_len(least + most % 8).unwrap());
    query = given(top).iter().fold(query, |query, top| query.with_top(top + 1).unwrap());
    Ok(query.with_min_all_confidence(given(confidence).unwrap_or(0) as f64 / 127.0).unwrap())
}

fn sorted(mut found: Vec<Found>, keep_order: bool) -> Vec<Found> {
    found.iter_mut().for_each(|(items, _)| items.sort());
    if !keep_order {
        found.sort();
    }
    found
}

fn check(mut input: Unstructured<'_>) -> Result<()> {
    let [items, way] = input.arbitrary::<[u8; 2]>()?.map(usize::from);
    let query = query(&mut input, items + 1)?.with_portable(way & 1 == 1);
    let query = query.with_threads(if way > 240 { 2 } else { 1 }).unwrap();
    let data = transactions(&mut input, items + 1)?;

    // The FIMI reader has vector code too.
    if data.total_weight() < 500 {
        let mut text = Vec::new();
        fimi::write(&data, &mut text).unwrap();
        assert_eq!(fimi::read(&*text).unwrap().total_weight(), data.total_weight());
    }

    let Some(expected) = oracle::answer(&data, &query, MOST) else { return Ok(()) };
    let trees = FpGrowth::default().with_trees_only(true);
    let miners: [&dyn Miner; 4] =
        [&FpGrowth::default(), &trees, &DepthFirst::default(), &Apriori::default()];
    for miner in miners {
        assert_eq!(sorted(streamed(miner, &data, &query), query.top().is_some()), expected);
        match way >> 1 & 3 {
            0 => assert_eq!(miner.count(&data, &query).unwrap(), expected.len() as u128),
            1 => assert_eq!(miner.collect(&data, &query).unwrap().iter().count(), expected.len()),
            2 => {
                let mut text = Vec::new();
                let _ = miner.write_fimi(&data, &query, &mut text).unwrap();
                assert_eq!(text.iter().filter(|&&byte| byte == b'\n').count(), expected.len());
            }
            _ => {
                let shards =
                    (1..=3).map(|part| query.clone().with_shard(Shard::new(part, 3).unwrap()));
                let found = shards.flat_map(|query| streamed(miner, &data, &query)).collect();
                assert_eq!(sorted(found, false), sorted(expected.clone(), false));
            }
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = check(Unstructured::new(input));
});
