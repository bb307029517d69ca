//! Paper 1: which command moves which channel, by its two methods and by the default. Then the
//! learned responses are used to check a second run, in which a sensor fails.
//!
//! `cargo run --example command_association`

use std::io::{self, Write};

use telemine::FrameMining;
use telemine::transition_assoc::Associator;
use telemine::transition_assoc::overlap::Overlap;
use telemine::transition_assoc::sim::Scenario;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = io::stdout().lock();
    for (name, scenario) in [("The paper's", Scenario::paper()), ("Field", Scenario::field())] {
        let run = scenario.with_uncommanded(0).simulate(1)?;
        let (recording, log, truth) = (run.recording(), run.commands(), run.truth());
        writeln!(out, "{name} conditions, {} true rules", truth.pairs().len())?;

        let mined = FrameMining::default().rules(&recording, log)?;
        let table = Overlap::default().degrees(&recording, log)?;
        let association = Associator::default().associate(&recording, log)?;
        for (method, score) in [
            ("fp-growth", truth.score(mined.iter().map(|rule| (rule.command(), rule.channel())))),
            ("overlap", truth.score(table.rules().map(|(command, channel, _)| (command, channel)))),
            ("default", truth.score(association.pairs())),
        ] {
            let (accuracy, redundancy) = (score.accuracy(), score.redundancy());
            writeln!(out, "  {method:<10} accuracy {accuracy:.2}  redundancy {redundancy:.2}")?;
        }

        let next = run.next_run()?;
        let mut faulty = next.recording();
        if let Some(sensor) = faulty.values_mut().next() {
            sensor[90_000..].iter_mut().for_each(|value| *value += 1.0);
        }
        for finding in association.model().check(&faulty, next.commands())? {
            let channel = finding.channel().unwrap_or_default();
            writeln!(out, "  next run: {} on {channel} at {} s", finding.kind(), finding.time())?;
        }
    }
    Ok(())
}
