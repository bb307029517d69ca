use transition_assoc::overlap::Overlap;
use transition_assoc::sim::{Scenario, Simulation};
use transition_assoc::{AssocError, Associator, Score};

fn score(run: &Simulation) -> Score {
    let load = |index| Ok::<_, AssocError>(run.channel(index));
    let found = Associator::default().associate_streamed(
        run.clock(),
        run.commands(),
        run.channel_count(),
        load,
    );
    run.truth().score(found.unwrap().pairs())
}

#[test]
fn the_published_method_works_under_the_papers_conditions() {
    for seed in 0..3 {
        let run = Scenario::paper().simulate(seed).unwrap();
        let once = run.commands().firings().iter().filter(|times| times.len() == 1).count();
        assert_eq!((run.clock().len(), run.channel_count(), once), (300_000, 15, 2));
        let table = Overlap::default().degrees(&run.recording(), run.commands()).unwrap();
        let score = run.truth().score(table.rules().map(|rule| (rule.0, rule.1)));
        assert!(score.found() == 31 && score.f1() >= 0.95, "{score:?}");
    }
}

#[test]
fn the_default_works_in_every_scenario() {
    let scenarios = [Scenario::paper(), Scenario::field(), Scenario::shadow(), Scenario::faint()];
    for (seed, scenario) in (0..).zip(scenarios) {
        let other = scenario.clone().with_period(1.0).unwrap().with_spacing(20).with_frames(60_000);
        for scenario in [scenario, other.unwrap()] {
            let score = score(&scenario.simulate(seed).unwrap());
            assert!(score.f1() >= 0.98, "{scenario:?}: {score:?}");
        }
    }
}

#[test]
fn ten_unrelated_recordings_give_at_most_one_rule() {
    let scenario = Scenario::unrelated().with_frames(30_000).unwrap();
    let wrong: usize =
        (0..10).map(|seed| score(&scenario.simulate(seed).unwrap()).wrong().len()).sum();
    assert!(wrong <= 1, "{wrong} false rules");
}

#[test]
fn firings_that_do_not_fit_are_refused() {
    assert!(Scenario::faint().with_frames(1000).unwrap().simulate(0).is_err());
}
