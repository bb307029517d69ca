//! The default association of commands with channels.
//!
//! Each channel is first reduced to an [`Observation`]. Then [`explain`] gives its transitions to
//! commands, under [`priors`] that are fitted to all the other channels, and the two steps
//! alternate. [`shift`] adds the responses that are too faint to detect.

mod background;
mod explain;
mod leads;
mod links;
mod pairs;
mod priors;
mod rivals;
mod rule;
mod search;
mod shift;
mod study;

use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

use telemetry_prep::{Channel, Clock, CommandLog, PrepError, Recording};

pub use leads::Lead;
pub(crate) use links::{Links, Support};
pub(crate) use pairs::Response;
pub use rule::{Basis, CommandRule, Direction};
pub(crate) use study::{Observation, Study};

use crate::check::Habits;
use crate::detect::Analysis;
use crate::error::checked;
use crate::{AssocError, Transition, TransitionDetector, parallel};

/// However many sure rules there are to dilute it, a rule less probable than this is not returned.
const LEAST_PROBABILITY: f64 = 0.8;

/// Finds which command moves which channel. The defaults are meant for any recording.
#[derive(Clone)]
pub struct Associator {
    detector: Option<Arc<dyn TransitionDetector>>,
    false_discovery_rate: f64,
    min_response_rate: f64,
}

impl Default for Associator {
    fn default() -> Self {
        Associator { detector: None, false_discovery_rate: 0.05, min_response_rate: 1.0 / 3.0 }
    }
}

impl fmt::Debug for Associator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Associator")
            .field("false_discovery_rate", &self.false_discovery_rate)
            .field("min_response_rate", &self.min_response_rate)
            .finish_non_exhaustive()
    }
}

impl Associator {
    /// Replaces [`MultiScale`](crate::MultiScale) as the source of transitions. The test for faint
    /// responses, and checking a new run, do not depend on it.
    #[must_use]
    pub fn with_detector(self, detector: impl TransitionDetector + 'static) -> Self {
        Associator { detector: Some(Arc::new(detector)), ..self }
    }

    /// Sets the expected share of false rules among those returned (default 0.05).
    ///
    /// # Errors
    /// If it is outside (0, 0.5].
    pub fn with_false_discovery_rate(self, rate: f64) -> Result<Self, AssocError> {
        let valid = rate > 0.0 && rate <= 0.5;
        let rate = checked("the false discovery rate", rate, rate, valid, "in (0, 0.5]")?;
        Ok(Associator { false_discovery_rate: rate, ..self })
    }

    /// Sets the least share of a command's firings that transitions must answer (default 1/3).
    ///
    /// # Errors
    /// If it is outside [0, 1].
    pub fn with_min_response_rate(self, rate: f64) -> Result<Self, AssocError> {
        let rate =
            checked("the response rate", rate, rate, (0.0..=1.0).contains(&rate), "in [0, 1]")?;
        Ok(Associator { min_response_rate: rate, ..self })
    }

    /// Associates the commands of `log` with the channels of `recording`.
    ///
    /// # Errors
    /// If the log lies wholly outside the recording's time.
    pub fn associate(
        &self,
        recording: &Recording,
        log: &CommandLog,
    ) -> Result<Association, AssocError> {
        let channels = recording.channels();
        self.associate_streamed(
            recording.clock(),
            log,
            channels.len(),
            |index| Ok(&channels[index]),
        )
    }

    /// As [`associate`](Self::associate), for a recording too wide to hold. `load` is called once
    /// for each index below `channels`, and each thread holds one channel at a time.
    ///
    /// ```
    /// use transition_assoc::{AssocError, Associator, Channel, Clock, CommandLog};
    ///
    /// let (clock, log) = (Clock::regular(1000, 1.0)?, CommandLog::new([(500.0, "on")])?);
    /// let found = Associator::default().associate_streamed(&clock, &log, 100, |index| {
    ///     let values = (0..1000).map(|frame| f64::from(index < 30 && frame > 500)).collect();
    ///     Ok::<_, AssocError>(Channel::new(format!("relay {index}"), values))
    /// })?;
    /// assert_eq!(found.rules().len(), 30);
    /// # Ok::<(), AssocError>(())
    /// ```
    ///
    /// # Errors
    /// If the log lies wholly outside the clock's time, a channel does not have one value for each
    /// frame, or `load` fails.
    pub fn associate_streamed<C: Borrow<Channel>, E: From<AssocError> + Send>(
        &self,
        clock: &Clock,
        log: &CommandLog,
        channels: usize,
        load: impl Fn(usize) -> Result<C, E> + Send + Sync,
    ) -> Result<Association, E> {
        log.count_unobserved(clock).map_err(AssocError::from)?;
        let study = Study::new(clock, log, self.min_response_rate);
        let observe = |index| Ok(self.observe(clock, &study.firings, load(index)?.borrow())?);
        let observations = parallel::try_map::<_, _, E>(0..channels, observe)?;

        let mut links = study.fit(&observations);
        control_false_discoveries(&mut links, self.false_discovery_rate);
        let mut rules = Vec::new();
        for (observation, Links { links, .. }) in observations.iter().zip(&links) {
            rules.extend(links.iter().map(|link| link.rule(observation, &study.commands, links)));
        }
        rules.sort_by(|a, b| a.command.cmp(&b.command));
        Ok(Association { study, observations, links, rules })
    }

    fn observe(
        &self,
        clock: &Clock,
        firings: &[Vec<f64>],
        channel: &Channel,
    ) -> Result<Observation, AssocError> {
        let (name, values) = (channel.name().to_owned(), channel.values());
        if values.len() != clock.len() {
            let (length, expected) = (values.len(), clock.len());
            return Err(PrepError::LengthMismatch { name, length, expected }.into());
        }
        let analysis = Analysis::of(clock, values);
        let mut transitions = match &self.detector {
            Some(detector) => detector.detect(clock, values),
            None => analysis.transitions(),
        };
        transitions.retain(|found| found.time().is_finite() && found.size().is_finite());
        transitions.sort_by(|a, b| a.time().total_cmp(&b.time()));
        Ok(Observation {
            name,
            states: channel.states().map(<[String]>::to_vec),
            transitions,
            runs: analysis.observed_spans(clock),
            shifts: shift::test(&analysis, clock.times(), firings),
            habits: Habits::of(&analysis, clock),
        })
    }
}

/// Keeps the most probable links, for as long as the expected share of false ones is within `rate`.
fn control_false_discoveries(channels: &mut [Links], rate: f64) {
    let links = channels.iter().flat_map(|channel| &channel.links);
    let mut probabilities: Vec<f64> = links.map(|link| link.probability).collect();
    probabilities.sort_unstable_by(|a, b| b.total_cmp(a));
    let (mut least, mut allowance) = (f64::INFINITY, 0.0);
    for probability in
        probabilities.into_iter().take_while(|&probability| probability >= LEAST_PROBABILITY)
    {
        allowance += rate - (1.0 - probability);
        if allowance >= 0.0 {
            least = probability;
        }
    }
    channels.iter_mut().for_each(|channel| channel.links.retain(|link| link.probability >= least));
}

/// The rules of a recording, and what they rest on.
#[derive(Debug, Clone)]
pub struct Association {
    pub(crate) study: Study,
    pub(crate) observations: Vec<Observation>,
    pub(crate) links: Vec<Links>,
    rules: Vec<CommandRule>,
}

impl Association {
    /// The accepted rules, by command name and then in the order of the channels.
    pub fn rules(&self) -> &[CommandRule] {
        &self.rules
    }

    /// Each rule's command and channel, as [`Truth::score`](crate::Truth::score) takes them.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.rules.iter().map(|rule| (rule.command(), rule.channel()))
    }

    /// Each channel's name and transitions.
    pub fn transitions(&self) -> impl ExactSizeIterator<Item = (&str, &[Transition])> {
        self.observations.iter().map(|seen| (&*seen.name, &*seen.transitions))
    }
}
