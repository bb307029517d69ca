//! What the channels together say about lags, rules and uncommanded transitions.
//!
//! One firing followed by one transition proves little alone. It proves much in a system whose
//! other channels rarely move unbidden and answer their commands at such a lag.

use super::pairs::LagRange;

/// The width of a histogram bin, and of its smoothing, in ln(1 + lag / frame period).
const BIN: f64 = 0.25;
const SMOOTHING: f64 = 0.5;
/// How many rules' worth of weight a wider estimate has against a narrower one.
const POOLING: f64 = 2.0;
/// A response stamped before its command is this much less likely than a prompt one.
const EARLY: f64 = 0.1;

/// The classes of strength: below 8, 16, 64 and infinity, and the steps of discrete channels.
const STRENGTHS: usize = 5;

fn strength_class(strength: f64) -> usize {
    [8.0, 16.0, 64.0, f64::INFINITY].partition_point(|&bound| bound <= strength)
}

/// What one channel adds to the priors.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    /// Each rule's command, lag and strength. A mean shift has no strength.
    pub(crate) rules: Vec<(usize, f64, Option<f64>)>,
    /// The strength of each step or ramp that no command explains.
    pub(crate) unexplained: Vec<f64>,
    /// How long the channel was observed.
    pub(crate) seconds: f64,
}

/// A Gamma distribution of rates, as an imagined count of events in so many seconds.
#[derive(Debug, Clone, Copy)]
struct Gamma {
    count: f64,
    seconds: f64,
}

impl Gamma {
    const VAGUE: Self = Gamma { count: 0.25, seconds: 0.0 };

    /// Fits each channel's count of events and its seconds observed.
    fn fit(channels: &[(usize, f64)]) -> Self {
        let (count, seconds) = channels
            .iter()
            .fold((0.5, 0.0), |sum, channel| (sum.0 + channel.0 as f64, sum.1 + channel.1));
        let candidates = (-4..=1).map(|power| {
            let shape = 2f64.powi(power);
            let gamma = Gamma { count: shape, seconds: shape * seconds / count };
            let likelihood: f64 =
                channels.iter().map(|&channel| gamma.log_likelihood(channel)).sum();
            (likelihood - (shape / Self::VAGUE.count).ln().powi(2) / 2.0, gamma)
        });
        let best = candidates.filter(|(fit, _)| fit.is_finite()).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(Self::VAGUE, |(_, gamma)| gamma)
    }

    fn log_likelihood(self, (count, seconds): (usize, f64)) -> f64 {
        let arrivals: f64 = (0..count).map(|earlier| (self.count + earlier as f64).ln()).sum();
        let total = self.seconds + seconds;
        arrivals + self.count * (self.seconds / total).ln() - count as f64 * total.ln()
    }
}

/// The prior of a channel's rate of uncommanded transitions, for each class of strength.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RatePrior([Gamma; STRENGTHS]);

impl RatePrior {
    pub(crate) const VAGUE: Self = RatePrior([Gamma::VAGUE; STRENGTHS]);

    pub(crate) fn fit(tallies: &[&Tally]) -> Self {
        RatePrior(std::array::from_fn(|class| {
            let count = |tally: &&Tally| {
                let alike =
                    tally.unexplained.iter().filter(|&&strength| strength_class(strength) == class);
                (alike.count(), tally.seconds)
            };
            Gamma::fit(&tallies.iter().map(count).collect::<Vec<_>>())
        }))
    }

    /// The expected rate per second of transitions of this strength, on a channel that has shown
    /// `seen` of them in `seconds`.
    pub(crate) fn rate(&self, strength: f64, seen: usize, seconds: f64) -> f64 {
        let prior = self.0[strength_class(strength)];
        (prior.count + seen as f64) / (prior.seconds + seconds)
    }
}

/// The rules found so far, as a histogram of lags.
#[derive(Debug, Clone)]
struct Lags {
    bins: Vec<f64>,
    rules: f64,
}

/// How likely a command is to move a channel, and at what lag.
#[derive(Debug, Clone)]
pub(crate) struct RulePrior {
    range: LagRange,
    /// The channels that the rules were counted over. With none, the prior is vague.
    channels: f64,
    all: Lags,
    commands: Vec<Lags>,
    /// The rules that only a mean shift shows.
    faint: f64,
    /// The other rules, by class of strength.
    strengths: [f64; STRENGTHS],
}

impl RulePrior {
    pub(crate) fn vague(range: LagRange, commands: usize) -> Self {
        let bins = ((range.horizon / range.resolution).ln_1p() / BIN) as usize + 1;
        let all = Lags { bins: vec![0.0; bins], rules: 0.0 };
        let (commands, strengths) = (vec![all.clone(); commands], [0.0; STRENGTHS]);
        RulePrior { range, channels: 0.0, commands, all, faint: 0.0, strengths }
    }

    /// Counts one channel. A `weight` of −1 takes it out again, so that a channel is not evidence
    /// for itself.
    pub(crate) fn count(&mut self, tally: &Tally, weight: f64) {
        self.channels += weight;
        for &(command, lag, strength) in &tally.rules {
            match strength {
                Some(strength) => self.strengths[strength_class(strength)] += weight,
                None => self.faint += weight,
            }
            let distance = |bin| ((bin as f64 + 0.5) * BIN - self.place(lag)) / SMOOTHING;
            let kernel: Vec<f64> =
                (0..self.all.bins.len()).map(|bin| (-distance(bin).powi(2) / 2.0).exp()).collect();
            let share = weight / kernel.iter().sum::<f64>();
            for lags in [&mut self.all, &mut self.commands[command]] {
                lags.rules += weight;
                lags.bins.iter_mut().zip(&kernel).for_each(|(bin, part)| *bin += share * part);
            }
        }
    }

    fn place(&self, lag: f64) -> f64 {
        (lag.clamp(0.0, self.range.horizon) / self.range.resolution).ln_1p()
    }

    /// The prior density, per second, of a rule's lag. Before any rule is known, each doubling of
    /// the lag is as likely as the last.
    pub(crate) fn lag_density(&self, command: usize, lag: f64) -> f64 {
        let bins = self.all.bins.len();
        let bin = ((self.place(lag) / BIN) as usize).min(bins - 1);
        let pooled =
            |lags: &Lags, wider: f64| (lags.bins[bin] + POOLING * wider) / (lags.rules + POOLING);
        let share = pooled(&self.commands[command], pooled(&self.all, 1.0 / bins as f64));
        let density = share / BIN / (lag.max(0.0) + self.range.resolution);
        if lag < 0.0 { EARLY * density } else { density }
    }

    /// The log of the share of rules whose transitions have this strength.
    pub(crate) fn log_share(&self, strength: f64) -> f64 {
        let total: f64 = self.strengths.iter().sum();
        ((self.strengths[strength_class(strength)] + 1.0) / (total + 1.0)).ln()
    }

    /// The log of the share of rules that only a mean shift shows.
    pub(crate) fn log_faint(&self) -> f64 {
        ((self.faint + 0.5) / (self.all.rules + 1.0)).ln()
    }

    /// The prior log odds that `command` moves a channel that has `others` other responses.
    pub(crate) fn log_odds(&self, command: usize, others: usize) -> f64 {
        let pairs = self.channels * self.commands.len() as f64;
        let overall = (self.all.rules + 0.1) / (pairs + 0.2);
        // Commands differ in reach, but it takes some ten channels to see it.
        let share = (self.commands[command].rules + 10.0 * overall) / (self.channels + 10.0);
        let share = (share + overall) / 2.0;
        // Channels differ too: a bus current answers many commands, and a relay's position one.
        let reach = (1.0 + others as f64) / (1.0 + self.all.rules / self.channels.max(1.0));
        (reach * share / (1.0 - share)).ln()
    }
}
