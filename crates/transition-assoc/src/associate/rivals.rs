//! Other commands that precede the same transitions.

use super::explain::Channel;
use super::pairs::{Pair, Response};
use crate::statistics::lower_median;

/// With this many responses, a chance difference in spread can outweigh the prior on the lag.
const MANY: usize = 5;
/// Commands less than this many frame periods apart fire together.
pub(crate) const TOGETHER: f64 = 0.75;
/// The log Bayes factor from which a rejected command is worth naming.
pub(crate) const NOTABLE: f64 = 3.0;

/// A response, and the commands that compete for its transitions.
#[derive(Debug, Clone)]
pub(crate) struct Contest {
    pub(crate) winner: Response,
    /// Commands that fire together with the winner, so that each has the same claim.
    pub(crate) twins: Vec<Response>,
    /// Commands that fit as well as the winner, but at a less plausible lag.
    pub(crate) equals: Vec<usize>,
    /// Commands that would have been rules, had the winner not explained more.
    pub(crate) look_alikes: Vec<usize>,
}

/// Lets every other command try to explain a response's transitions.
///
/// In a fixed sequence, several commands precede a transition equally well. The nearest one that
/// really comes first then wins: one that fires at the very moment of the transition is more
/// likely set off by it.
pub(crate) fn contest(channel: &Channel<'_>, response: &Response, unexplained: &[bool]) -> Contest {
    let own: Vec<bool> = channel.unexplained([response]).iter().map(|open| !open).collect();
    let either: Vec<bool> = own.iter().zip(unexplained).map(|(own, open)| own | open).collect();
    let background = channel.background(&either);
    let evidence = channel.weigh(response, &background);
    let resolution = channel.range.resolution;
    let count = response.pairs.len();

    let others = (0..channel.firings.len()).filter(|&command| command != response.command);
    let rivals = others.filter_map(|command| channel.best(command, &own, &background));
    let (mut equals, weaker): (Vec<_>, Vec<_>) = rivals.partition(|rival| {
        10 * rival.pairs.len() >= 9 * count
            && rival.rate() >= 0.85 * response.rate()
            && rival.spread() <= 1.5 * response.spread() + resolution / 2.0
            && (count >= MANY || channel.weigh(rival, &background) >= evidence - 2f64.ln())
    });

    let mut winner = response.clone();
    let leads =
        |rival: &Response| 4 * rival.lags().filter(|&lag| lag < 0.0).count() <= rival.pairs.len();
    for rival in equals.iter_mut().filter(|rival| count >= MANY && leads(rival)) {
        if !leads(&winner) || rival.lag() < winner.lag() {
            std::mem::swap(rival, &mut winner);
        }
    }
    let fired =
        |response: &Response, pair: &Pair| channel.firings[response.command][pair.firing].time;
    let together = |rival: &Response| {
        let offsets = rival.pairs.iter().filter_map(|pair| {
            let shared =
                winner.pairs.binary_search_by_key(&pair.transition, |pair| pair.transition);
            Some(fired(rival, pair) - fired(&winner, &winner.pairs[shared.ok()?]))
        });
        lower_median(offsets).abs() < TOGETHER * resolution
    };
    let (twins, equals): (Vec<_>, Vec<_>) = equals.into_iter().partition(together);
    let notable = |rival: &&Response| {
        5 * rival.pairs.len() >= 2 * count && 3.0 * rival.rate() >= 1.0 && rival.evidence > NOTABLE
    };
    Contest {
        winner,
        twins,
        equals: equals.iter().map(|rival| rival.command).collect(),
        look_alikes: weaker.iter().filter(notable).map(|rival| rival.command).collect(),
    }
}

/// Whether the command often goes unanswered, and when it is answered other commands have nearly
/// always come between. It is then an earlier step of a sequence, not the cause.
pub(crate) fn is_relayed(channel: &Channel<'_>, response: &Response) -> bool {
    let interrupted =
        |pair: &&Pair| channel.last_firings[pair.transition].interrupts(pair, channel.range);
    let count = response.pairs.len();
    count >= 2 * MANY
        && response.rate() < 0.75
        && 10 * response.pairs.iter().filter(interrupted).count() >= 9 * count
}
