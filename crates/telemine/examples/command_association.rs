//! Paper 1: which command moves which channel, by its two methods and by the default. Then the
//! learned responses are used to check a second run, in which a sensor fails.
//!
//! `cargo run --release --example command_association --features sim`

use telemine::FrameMining;
use telemine::transition_assoc::overlap::Overlap;
use telemine::transition_assoc::sim::Scenario;
use telemine::transition_assoc::{Associator, Score};

fn print(method: &str, score: &Score) {
    let (accuracy, redundancy) = (score.accuracy(), score.redundancy());
    println!("  {method:<10} accuracy {accuracy:.2}  redundancy {redundancy:.2}");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (name, scenario) in [("The paper's", Scenario::paper()), ("Field", Scenario::field())] {
        let run = scenario.with_uncommanded(0).simulate(1)?;
        let (recording, log, truth) = (run.recording(), run.commands(), run.truth());
        println!("{name} conditions, {} true rules", truth.pairs().len());

        let mined = FrameMining::default().rules(&recording, log)?;
        print("fp-growth", &truth.score(mined.iter().map(|rule| (rule.command(), rule.channel()))));
        let table = Overlap::default().degrees(&recording, log)?;
        print(
            "overlap",
            &truth.score(table.rules().map(|(command, channel, _)| (command, channel))),
        );
        let association = Associator::default().associate(&recording, log)?;
        print("default", &truth.score(association.pairs()));

        let next = run.next_run()?;
        let mut faulty = next.recording();
        if let Some(sensor) = faulty.values_mut().next() {
            sensor[90_000..].iter_mut().for_each(|value| *value += 1.0);
        }
        for finding in association.model().check(&faulty, next.commands())? {
            let channel = finding.channel().unwrap_or_default();
            println!("  next run: {} on {channel} at {} s", finding.kind(), finding.time());
        }
    }
    Ok(())
}
