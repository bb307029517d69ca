//! Commands that a recording holds as discrete columns.

use telemetry_prep::{Channel, CommandLog, Recording};

use crate::AssocError;

/// A column with more distinct values than this is a measurement.
const MOST_STATES: usize = 1024;

/// Takes the named columns out of a recording, and adds their changes to `log` as firings.
///
/// A change of column `mode` to the value `idle` is a firing of `mode=idle`. The value that a
/// column has at the start of a run is not a change.
///
/// ```
/// use transition_assoc::{Channel, Clock, CommandLog, Recording};
///
/// let switch = Channel::new("switch", vec![0.0, 1.0, 1.0, 0.0]);
/// let recording = Recording::new(Clock::regular(4, 0.5)?, vec![switch])?;
/// let (rest, log) = transition_assoc::take_commands(recording, &["switch"], &CommandLog::default())?;
/// assert_eq!(log.iter().collect::<Vec<_>>(), [(0.5, "switch=1"), (1.5, "switch=0")]);
/// assert!(rest.channels().is_empty());
/// # Ok::<(), transition_assoc::AssocError>(())
/// ```
///
/// # Errors
/// If a column is not in the recording, or has over 1,024 distinct values.
pub fn take_commands(
    recording: Recording,
    columns: &[impl AsRef<str>],
    log: &CommandLog,
) -> Result<(Recording, CommandLog), AssocError> {
    let mut names = columns.iter().map(AsRef::as_ref);
    if let Some(name) = names.find(|name| recording.channel(name).is_none()) {
        return Err(AssocError::NoSuchChannel { name: name.into() });
    }
    let (clock, channels) = recording.into_parts();
    let is_named = |channel: &Channel| columns.iter().any(|name| name.as_ref() == channel.name());
    let (commands, channels): (Vec<_>, Vec<_>) = channels.into_iter().partition(is_named);

    let mut firings: Vec<(f64, String)> =
        log.iter().map(|(time, name)| (time, name.into())).collect();
    for column in &commands {
        let (name, values) = (column.name(), column.values());
        let mut states = std::collections::BTreeSet::new();
        for run in clock.runs() {
            let mut held = None;
            for frame in run.clone().filter(|&frame| !values[frame].is_nan()) {
                let value = values[frame] + 0.0;
                if held.replace(value).is_some_and(|held| held != value) {
                    if states.insert(value.to_bits()) && states.len() > MOST_STATES {
                        return Err(AssocError::NotDiscrete {
                            name: name.into(),
                            limit: MOST_STATES,
                        });
                    }
                    let state = column.label(value).map_or_else(|| value.to_string(), Into::into);
                    firings.push((clock.times()[frame], format!("{name}={state}")));
                }
            }
        }
    }
    let log = CommandLog::new(firings)?.with_notation(clock.notation().clone());
    Ok((Recording::new(clock, channels)?, log))
}
