use std::collections::HashMap;

use itemset_core::{RowIndex, SupportLookup};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Column;

const SEASONS: [(&str, [u8; 3]); 2] = [("winter", [12, 1, 2]), ("summer", [6, 7, 8])];

fn outages() -> Cube {
    let columns = vec![
        Column::from_texts(
            "region",
            [Some("south"), None, Some("north"), Some("south"), Some("south")],
        ),
        Column::from_texts("state", [Some("TX"), Some("TX"), Some("MN"), Some("LA"), None]),
        Column::from_numbers("month", vec![1.0, 7.0, 2.0, 7.0, f64::NAN]),
    ];
    Cube::new(&Table::new(columns).unwrap(), ["region", "state", "month"]).unwrap()
}

fn shown<'a>(cells: impl Iterator<Item = (Vec<Member<'a>>, u64)>) -> Vec<String> {
    let word = |member: &Member<'a>| match *member {
        Member::Named(name) => name,
        Member::Unknown => "?",
        Member::Sum => "SUM",
    };
    let line = |(members, count): (Vec<Member<'a>>, u64)| {
        format!("{} {count}", members.iter().map(word).collect::<Vec<_>>().join(" "))
    };
    cells.map(line).collect()
}

#[test]
fn levels_roll_up_slice_and_sum() {
    let cube = outages().with_level("MONTH", "season", SEASONS).unwrap();
    let cube = cube.with_parent("state", "region").unwrap();
    assert!(cube.hierarchies().eq([["state", "region"], ["month", "season"]]));
    let coarse = cube.clone().roll_up("season").unwrap().roll_up("region").unwrap();
    assert_eq!(
        shown(coarse.cells()),
        ["north winter 1", "south winter 1", "south summer 2", "south ? 1"]
    );
    assert_eq!(coarse.hierarchies().count(), 0);
    let south = cube.slice("region", ["South"]).unwrap().sum_over("state").unwrap();
    assert_eq!(
        shown(south.cells_with_sums().unwrap()),
        [
            "1 winter 1",
            "7 summer 2",
            "? ? 1",
            "SUM winter 1",
            "SUM summer 2",
            "SUM ? 1",
            "SUM SUM 4"
        ]
    );
}

#[test]
fn a_faulty_definition_names_its_fault() {
    let message = |result: Result<Cube, CubeError>| result.unwrap_err().to_string();
    assert!(message(outages().with_level("month", "half", [("first", [1, 2])])).contains("for 7;"));
    let twice = [("a", [1, 2]), ("b", [2, 7])];
    assert!(
        message(outages().with_level("month", "half", twice)).contains("\"2\" belongs to both")
    );
    assert!(
        message(outages().with_parent("region", "state")).contains("\"south\" belongs to both")
    );
    assert!(message(outages().with_parent("state", "state")).contains("do not stack"));
    assert!(message(outages().with_level("month", "state", SEASONS)).contains("already has"));
    assert!(message(outages().slice("state", ["NY"])).contains("LA, MN, TX"));
    assert!(message(outages().roll_up("year")).contains("region, state, month"));
}

#[test]
fn many_dimensions_stay_sparse_and_their_sums_are_refused() {
    let column = |index| {
        Column::from_numbers(format!("c{index}"), vec![3.0, 1.0, 3.0, f64::from(index / 69)])
    };
    let table = Table::new((0..70).map(column).collect()).unwrap();
    let cube = Cube::new(&table, table.columns().iter().map(Column::name)).unwrap();
    assert!(cube.cells().map(|cell| cell.1).eq([1, 1, 2]));
    assert!(cube.cells_with_sums().is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::with_cases(100)
    })]

    #[test]
    fn every_cell_and_every_itemset_has_the_count_of_the_plain_rows(
        rows in prop::collection::vec([prop::option::of(0..3u8), prop::option::of(0..2u8), prop::option::of(0..4u8)], 0..30)
    ) {
        let names = ["a", "b", "c"];
        let texts: Vec<_> = rows.iter().map(|row| row.map(|cell| cell.map(|n| n.to_string()))).collect();
        let column = |at: usize| Column::from_texts(names[at], texts.iter().map(|row| row[at].as_ref()));
        let cube = Cube::new(&Table::new((0..3).map(column).collect()).unwrap(), names).unwrap();

        let mut expected: HashMap<Vec<Member<'_>>, u64> = HashMap::new();
        for (row, summed) in texts.iter().flat_map(|row| (0..8).map(move |summed| (row, summed))) {
            let own = |at: usize| row[at].as_deref().map_or(Member::Unknown, Member::Named);
            let cell = (0..3).map(|at| if summed >> at & 1 == 1 { Member::Sum } else { own(at) });
            *expected.entry(cell.collect()).or_default() += 1;
        }
        prop_assert_eq!(&cube.cells_with_sums().unwrap().collect::<HashMap<_, _>>(), &expected);

        let baskets = cube.to_transactions().unwrap();
        let index = RowIndex::new(&baskets);
        for (cell, &count) in expected.iter().filter(|(cell, _)| !cell.contains(&Member::Unknown)) {
            let at = || names.iter().zip(cell).filter_map(|(&name, member)| match *member {
                Member::Named(value) => Some((name, value)),
                _ => None,
            });
            let item = |(name, value)| baskets.catalogue().find(&format!("{name}={value}")).unwrap();
            prop_assert_eq!(index.count(&at().map(item).collect::<Vec<_>>()), Some(count));
            prop_assert_eq!(cube.count(at()), Ok(count));
        }
        let unknown: u64 = baskets.unknown().map(|(row, _)| baskets.row(row).weight).sum();
        prop_assert_eq!(unknown as usize, rows.iter().flatten().filter(|cell| cell.is_none()).count());
    }
}

#[test]
fn a_table_of_several_blocks_is_counted_whole() {
    let rows = 0..2 * BLOCK + 5;
    let shift = |row: usize| ["day", "night"].get(row % 3).copied();
    let unit = |row: usize| (row / 1000) as f64;
    let table = Table::new(vec![
        Column::from_texts("shift", rows.clone().map(shift)),
        Column::from_numbers("unit", rows.clone().map(unit).collect()),
    ])
    .unwrap();
    let cube = Cube::new(&table, ["shift", "unit"]).unwrap();
    assert_eq!((cube.len(), cube.total()), (3 * rows.end.div_ceil(1000), rows.end as u64));
    // These units lie across the ends of blocks.
    for own in [unit(BLOCK), unit(2 * BLOCK)] {
        let nights = rows.clone().filter(|&row| unit(row) == own && row % 3 == 1).count();
        let counted = cube.count([("shift", "night"), ("unit", &own.to_string())]).unwrap();
        assert_eq!(counted, nights as u64);
    }
}
