//! A way in which a run departs from the model.

use std::fmt;

/// What was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// A reliable response did not come. The expected value is its size.
    Missing,
    /// A response came after its window. The values are lags in seconds.
    Late,
    /// A response had another size or direction. The values are sizes.
    WrongSize,
    /// A step or pulse that no command explains. The observed value is its size.
    Uncommanded,
    /// A ramp or a slow creep that no command explains. The observed value is its size so far.
    Drift,
    /// The channel became much noisier or quieter, or froze. The values are the mean change from
    /// one sample to the next.
    Noise,
    /// An analogue channel that never lacked values for long has stopped giving any.
    Dropout,
    /// A command that the model has never seen. The transitions that follow it are folded into
    /// this finding.
    UnknownCommand,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            FindingKind::Missing => "missing",
            FindingKind::Late => "late",
            FindingKind::WrongSize => "wrong-size",
            FindingKind::Uncommanded => "uncommanded",
            FindingKind::Drift => "drift",
            FindingKind::Noise => "noise",
            FindingKind::Dropout => "dropout",
            FindingKind::UnknownCommand => "unknown-command",
        })
    }
}

/// One departure from the [`ResponseModel`](crate::ResponseModel).
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub(super) time: f64,
    pub(super) kind: FindingKind,
    pub(super) channel: Option<String>,
    pub(super) command: Option<String>,
    pub(super) observed: Option<f64>,
    pub(super) expected: Option<f64>,
    pub(super) moved: Vec<String>,
    /// The strength of an uncommanded transition.
    pub(super) strength: Option<f64>,
}

impl Finding {
    pub(super) fn new(time: f64, kind: FindingKind) -> Self {
        let (channel, command, observed, expected) = (None, None, None, None);
        Finding {
            time,
            kind,
            channel,
            command,
            observed,
            expected,
            moved: Vec::new(),
            strength: None,
        }
    }

    pub(super) fn with_values(self, observed: Option<f64>, expected: Option<f64>) -> Self {
        Finding { observed, expected, ..self }
    }

    getters! {
        /// When it began, in seconds. For a missing or late response, when that was due.
        time: f64,
        /// What was found.
        kind: FindingKind,
        /// What the run showed. [`FindingKind`] says what the value is.
        observed: Option<f64>,
        /// What the model expected.
        expected: Option<f64>,
    }

    /// The channel; `None` for an unknown command.
    pub fn channel(&self) -> Option<&str> {
        self.channel.as_deref()
    }

    /// The command, if the finding concerns one.
    pub fn command(&self) -> Option<&str> {
        self.command.as_deref()
    }

    /// The channels that moved after an unknown command, or at the same frame as
    /// [`channel`](Self::channel): when four or more move at once with no command, they make one
    /// finding, on the channel that moved most against its noise.
    pub fn moved(&self) -> &[String] {
        &self.moved
    }

    /// Folds the uncommanded transitions of one frame into one finding, if they are many.
    pub(super) fn grouped(findings: &[Finding]) -> Vec<Finding> {
        let strongest = findings.iter().reduce(|a, b| if b.strength > a.strength { b } else { a });
        let Some(strongest) = strongest.filter(|_| findings.len() >= 4) else {
            return findings.to_vec();
        };
        let others = findings.iter().filter(|other| other.channel != strongest.channel);
        vec![Finding {
            moved: others.filter_map(|other| other.channel.clone()).collect(),
            ..strongest.clone()
        }]
    }

    /// Puts findings in order of time, and then of channel, command and kind.
    pub(super) fn sort(findings: &mut [Finding]) {
        findings.sort_by(|a, b| {
            let by_name = (&a.channel, &a.command, a.kind).cmp(&(&b.channel, &b.command, b.kind));
            a.time.total_cmp(&b.time).then(by_name)
        });
    }
}
