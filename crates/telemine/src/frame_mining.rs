//! Paper 1's baseline: FP-Growth over the frames of a recording.

use fptree::FpGrowth;
use itemset_core::{Item, MineError, Miner, Query, QueryError};
use telemetry_prep::baskets::FrameBaskets;
use telemetry_prep::{CommandLog, PrepError, Recording};

/// Paper 1's FP-Growth method. Needs the `mining` and `assoc` features.
///
/// Each frame is a basket of the channels that changed and the commands in effect, and a frequent
/// pair of a command and a channel is a rule. It is here to compare against: it cannot find a
/// command that fires once, and it knows nothing of lags.
///
/// ```
/// use telemine::FrameMining;
/// use telemine::telemetry_prep::{Channel, Clock, CommandLog, Recording};
///
/// let lamp = (0..400).map(|frame| f64::from(frame / 100 % 2)).collect();
/// let recording = Recording::new(Clock::regular(400, 1.0)?, vec![Channel::new("lamp", lamp)])?;
/// let log = CommandLog::new([99.0, 199.0, 299.0].map(|time| (time, "toggle")))?;
///
/// let rules = FrameMining::default().rules(&recording, &log)?;
/// // Each firing is in effect for four frames, and the lamp changes in one of them.
/// assert_eq!((rules[0].channel(), rules[0].count(), rules[0].confidence()), ("lamp", 3, 0.25));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FrameMining {
    baskets: FrameBaskets,
    min_count: u64,
    min_confidence: f64,
}

impl Default for FrameMining {
    fn default() -> Self {
        FrameMining { baskets: FrameBaskets::default(), min_count: 3, min_confidence: 0.1 }
    }
}

/// Why [`FrameMining`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FrameMiningError {
    /// The minimum confidence is out of range.
    #[error("minimum confidence {given} is outside [0, 1]; give a fraction, such as 0.1 for 10%")]
    Confidence {
        /// The value given.
        given: f64,
    },
    /// The minimum count is 0.
    #[error(transparent)]
    Query(#[from] QueryError),
    /// The recording and the log do not make baskets.
    #[error(transparent)]
    Prep(#[from] PrepError),
    /// Mining failed.
    #[error(transparent)]
    Mine(#[from] MineError),
}

/// A channel that often changes while a command is in effect.
#[derive(Debug, Clone, PartialEq)]
pub struct FrameRule {
    command: String,
    channel: String,
    count: u64,
    confidence: f64,
}

impl FrameRule {
    /// The command's name.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// The channel's name.
    pub fn channel(&self) -> &str {
        &self.channel
    }

    /// The frames that hold both.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// That count over the frames in which the command is in effect.
    pub fn confidence(&self) -> f64 {
        self.confidence
    }
}

impl FrameMining {
    /// Sets how frames become baskets.
    #[must_use]
    pub fn with_baskets(self, baskets: FrameBaskets) -> Self {
        FrameMining { baskets, ..self }
    }

    /// Sets the least number of frames that must hold a pair (default 3, as in the paper's example).
    ///
    /// # Errors
    /// If it is 0.
    pub fn with_min_count(self, count: u64) -> Result<Self, FrameMiningError> {
        Query::min_count(count)?;
        Ok(FrameMining { min_count: count, ..self })
    }

    /// Sets the least confidence of command → channel (default 0.1; the paper gives none).
    ///
    /// # Errors
    /// If it is outside [0, 1].
    pub fn with_min_confidence(self, confidence: f64) -> Result<Self, FrameMiningError> {
        if !(0.0..=1.0).contains(&confidence) {
            return Err(FrameMiningError::Confidence { given: confidence });
        }
        Ok(FrameMining { min_confidence: confidence, ..self })
    }

    /// The rules, by command name and then in the order of the channels.
    ///
    /// # Errors
    /// If the log lies wholly outside the recording's time, or mining fails.
    pub fn rules(
        &self,
        recording: &Recording,
        log: &CommandLog,
    ) -> Result<Vec<FrameRule>, FrameMiningError> {
        log.count_unobserved(recording.clock())?;
        let baskets = self.baskets.apply(recording, log)?;
        let query = Query::min_count(self.min_count)?.with_max_len(2)?;
        let catalogue = baskets.catalogue();
        let commands = catalogue.find_attribute(FrameBaskets::COMMAND);
        let is_command = |item: Item| catalogue.attribute(item) == commands;

        let mut pairs = Vec::new();
        for itemset in &FpGrowth::new().collect(&baskets, &query)? {
            if let [a, b] = *itemset.items()
                && is_command(a) != is_command(b)
            {
                let (command, channel) = if is_command(a) { (a, b) } else { (b, a) };
                pairs.push((command, channel, itemset.count()));
            }
        }
        pairs.sort_unstable();
        let rules = pairs.into_iter().map(|(command, channel, count)| FrameRule {
            command: catalogue.level(command).into(),
            channel: catalogue.level(channel).into(),
            count,
            confidence: count as f64 / baskets.item_count(command) as f64,
        });
        Ok(rules.filter(|rule| rule.confidence >= self.min_confidence).collect())
    }
}
