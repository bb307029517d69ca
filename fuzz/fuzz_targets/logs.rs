//! Command logs beside each kind of clock, and fault logs with their maintenance.

#![no_main]

use telemetry_prep::events::{EventLog, Grouping, Period};
use telemetry_prep::read::EventColumns;
use telemetry_prep::{Clock, TimeNotation};
use telemine_fuzz::laws::check_baskets;
use telemine_fuzz::options::{file, split};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (reader, text) = split(input);
    // A form feed parts the log from a file of maintenance.
    let mut files = text.splitn(2, |&byte| byte == 0x0c).map(file);
    let log = files.next().unwrap();

    let (start, notation) = match text.len() % 2 {
        0 => (0.0, TimeNotation::SECONDS),
        _ => (1.7e9, TimeNotation::calendar()),
    };
    let clock = Clock::new(vec![start, start + 1e8]).unwrap().with_notation(notation);
    if let Ok(commands) = reader.commands(log.clone(), &clock) {
        assert!(commands.times().is_sorted() && commands.names().is_sorted_by(|a, b| a < b));
        assert_eq!(commands.firings().concat().len(), commands.len());
    }

    let columns = EventColumns::default();
    let mut events = reader.events(log, &columns, EventLog::default());
    for maintenance in files {
        events = events.and_then(|log| reader.maintenance(maintenance, &columns, log.into_inner()));
    }
    let Ok(events) = events else { return };
    let length = events.span().map_or(1.0, |(first, last)| last - first);
    let groupings = [
        Ok(Grouping::cycles()),
        Ok(Grouping::calendar(Period::Year)),
        Grouping::windows(length / 2.0, length / 5.0),
        Grouping::quiet_gap(60.0),
    ];
    for grouped in groupings.iter().flatten().flat_map(|grouping| grouping.apply(&events)) {
        check_baskets(grouped.transactions());
        assert_eq!(grouped.spans().len(), grouped.transactions().len());
        assert_eq!(grouped.left_out(), 0, "by default no event is lost");
    }
});
