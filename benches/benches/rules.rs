//! Rule search, ranking and the count cube, on generated data.

use criterion::{Criterion, criterion_group, criterion_main};
use telemine::Auto;
use telemine::itemset_core::{Miner, Query, Transactions};
use telemine::rule_metrics::{Ranker, RuleQuery, RuleSearch, Significance};
use telemine::telemetry_prep::cube::Cube;
use telemine::telemetry_prep::{Column, Table};

/// Columns of 0 to 3 in which 0 is commonest, and each tends to follow the one before.
fn table(rows: usize, columns: usize) -> Table {
    let mut state = 1u64;
    let mut values = vec![0.0; rows];
    let mut column = |index| {
        for value in &mut values {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            match state >> 59 {
                0..=15 => {}
                16..=28 => *value = 0.0,
                draw => *value = (draw - 28) as f64,
            }
        }
        Column::from_numbers(format!("c{index}"), values.clone())
    };
    Table::new((0..columns).map(&mut column).collect()).unwrap()
}

fn cube(table: &Table) -> Cube {
    Cube::new(table, table.columns().iter().map(Column::name)).unwrap()
}

fn rules(criterion: &mut Criterion) {
    let data: Transactions = cube(&table(5_000, 20)).to_transactions().unwrap();
    let itemsets = Auto::new().collect(&data, &Query::min_support(0.45).unwrap()).unwrap();
    let plain = RuleQuery::min_confidence(0.8).unwrap();
    let pruned = plain.clone().with_redundancy_pruning(true);
    let tested = plain.clone().with_significance(Significance::new(0.05).unwrap());
    let top = Ranker::default().with_top(100);
    for (name, query) in [("plain", plain), ("non-redundant", pruned), ("significant", tested)] {
        let search = || RuleSearch::new(&data, &itemsets, &query).unwrap();
        let mut group = criterion.benchmark_group(format!("rules/{name}"));
        group.sample_size(10);
        group.bench_function("count", |bencher| bencher.iter(|| search().count().unwrap()));
        group.bench_function("top 100", |bencher| bencher.iter(|| search().rank(&top).unwrap()));
    }
}

fn cubes(criterion: &mut Criterion) {
    for rows in [100_000, 1_000_000] {
        let table = table(rows, 6);
        criterion
            .bench_function(&format!("cube/{rows} rows"), |bencher| bencher.iter(|| cube(&table)));
    }
}

criterion_group!(benches, rules, cubes);
criterion_main!(benches);
