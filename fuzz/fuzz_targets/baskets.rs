//! Baskets in every layout, and the FIMI reader against one that splits strings.

#![no_main]

use std::collections::BTreeSet;

use itemset_core::{Transactions, fimi};
use telemetry_prep::read::Source;
use telemine_fuzz::laws::check_baskets;
use telemine_fuzz::options::split;

fn plainly(text: &[u8]) -> Option<Vec<BTreeSet<u32>>> {
    let text = std::str::from_utf8(text).ok()?.replace("\r\n", "\n").replace('\r', "\n");
    let number = |word: &str| word.parse().ok().filter(|_| !word.starts_with('+'));
    let words =
        |line: &str| line.split([' ', '\t']).filter(|w| !w.is_empty()).map(number).collect();
    text.lines().map(words).collect()
}

fn numbers(baskets: &Transactions) -> Vec<BTreeSet<u32>> {
    let number = |&item| baskets.catalogue().label(item).parse::<u32>().unwrap();
    baskets.rows().map(|row| row.items.iter().map(number).collect()).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (reader, text) = split(input);
    let name = ["input.csv", "input.dat"][input.len() % 2];
    if let Ok(baskets) = reader.baskets(Source::bytes(name, text)) {
        check_baskets(&baskets);
    }

    let found = fimi::read(text).ok().inspect(check_baskets).as_ref().map(numbers);
    // A number padded to dozens of digits may be refused.
    if found.is_some() || !text.windows(50).any(|run| run == [b'0'; 50]) {
        assert_eq!(found, plainly(text));
    }
});
