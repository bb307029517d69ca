//! Series with times of their own, on the clock of all their times.

use std::borrow::Cow;

use crate::memory::Limit;
use crate::{Channel, Clock, Column, PrepError, Recording, TimeNotation, parallel};

/// Columns with a finite time for each row, in any order.
#[derive(Debug)]
pub(crate) struct Series {
    pub(crate) times: Vec<f64>,
    pub(crate) columns: Vec<Column>,
}

impl Series {
    fn sorted(self) -> Series {
        if self.times.is_sorted() {
            return self;
        }
        let order = order_by_time(&self.times);
        let columns = self.columns.iter().map(|column| column.pick(&order)).collect();
        Series { times: order.iter().map(|&row| self.times[row]).collect(), columns }
    }
}

/// The rows in order of time. Equal times keep their order, or reverse it in a list that runs
/// from newest to oldest.
pub(crate) fn order_by_time(times: &[f64]) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..times.len()).collect();
    if times.first() > times.last() && times.is_sorted_by(|a, b| a >= b) {
        rows.reverse();
    }
    rows.sort_by(|&a, &b| (times[a] + 0.0).total_cmp(&(times[b] + 0.0)));
    rows
}

/// Every series at every time that any has, with NaN where it has no value. A time that a series
/// repeats is repeated, so no value is lost.
pub(crate) fn join(mut series: Vec<Series>) -> Result<Series, PrepError> {
    series.iter().try_for_each(|one| crate::time::check_finite(&one.times))?;
    if series.iter().all(|one| one.times == series[0].times) {
        let times =
            series.first_mut().map(|first| std::mem::take(&mut first.times)).unwrap_or_default();
        return Ok(Series {
            times,
            columns: series.into_iter().flat_map(|one| one.columns).collect(),
        });
    }
    let series = parallel::map(series, Series::sorted);
    let sources: Vec<Placed<'_, Column>> =
        series.iter().map(|one| (one.times.as_slice().into(), &*one.columns)).collect();
    on_all_times(&sources, Column::values, Column::with_values)
}

/// Rising times, and columns or channels with a value for each.
type Placed<'a, C> = (Cow<'a, [f64]>, &'a [C]);

fn on_all_times<C: Sync>(
    sources: &[Placed<'_, C>],
    values_of: fn(&C) -> &[f64],
    like: fn(&C, Vec<f64>) -> Column,
) -> Result<Series, PrepError> {
    let times = union(sources).into_owned();
    let columns = || {
        sources.iter().flat_map(|(own, columns)| columns.iter().map(move |column| (own, column)))
    };
    let remedy =
        "the channels have too few times in common; export fewer of them, or a shorter stretch";
    let cells = times.len() as f64 * columns().count() as f64;
    Limit::VALUES.admit("the values on one clock", cells, remedy)?;
    let columns = parallel::map(columns(), |(own, column)| {
        let mut samples = own.iter().zip(values_of(column)).peekable();
        let value =
            |time| samples.next_if(|sample| sample.0 == time).map_or(f64::NAN, |sample| *sample.1);
        like(column, times.iter().map(value).collect())
    });
    Ok(Series { times, columns })
}

/// Each time as often as the source that has it most often, in order.
fn union<'a, C>(sources: &'a [Placed<'_, C>]) -> Cow<'a, [f64]> {
    let (one, other) = match sources {
        [] => return Cow::default(),
        [(times, _)] => return Cow::Borrowed(times),
        _ => sources.split_at(sources.len() / 2),
    };
    let (one, other) = (union(one), union(other));
    let mut times = Vec::with_capacity(one.len().max(other.len()));
    let (mut in_one, mut in_other) = (0, 0);
    while let (Some(&a), Some(&b)) = (one.get(in_one), other.get(in_other)) {
        times.push(a.min(b));
        in_one += usize::from(a <= b);
        in_other += usize::from(b <= a);
    }
    times.extend(one[in_one..].iter().chain(&other[in_other..]));
    times.into()
}

/// Puts recordings on the clock of all their times. A channel is NaN where it has no sample, and a
/// name that comes again is numbered, as in `speed_2`.
///
/// # Errors
/// If a recording has no time in common with the others, or the result would hold over 500 million
/// values.
pub fn merge<'a>(
    recordings: impl IntoIterator<Item = &'a Recording>,
) -> Result<Recording, PrepError> {
    let recordings: Vec<&Recording> = recordings.into_iter().collect();
    let (notation, shifts) = common_time(&recordings)?;
    let sources = recordings.iter().zip(shifts);
    let sources: Vec<Placed<'_, Channel>> = sources
        .map(|(recording, shift)| (shifted(recording, shift), recording.channels()))
        .collect();
    assemble(on_all_times(&sources, Channel::values, Channel::column_with)?, notation)
}

/// A recording's times on another clock.
pub(super) fn shifted(recording: &Recording, shift: f64) -> Cow<'_, [f64]> {
    let times = recording.times();
    if shift == 0.0 { times.into() } else { times.iter().map(|time| time + shift).collect() }
}

pub(super) fn assemble(
    Series { times, mut columns }: Series,
    notation: TimeNotation,
) -> Result<Recording, PrepError> {
    crate::table::names::make_unique(&mut columns);
    Recording::new(
        Clock::new(times)?.with_notation(notation),
        columns.into_iter().map(Channel::from_column).collect(),
    )
}

/// The notation of the merged clock, and the seconds to add to each recording's times.
pub(super) fn common_time(
    recordings: &[&Recording],
) -> Result<(TimeNotation, Vec<f64>), PrepError> {
    let clocks = || recordings.iter().map(|recording| recording.clock());
    let first = clocks().find(|clock| clock.notation().is_calendar()).or(clocks().next());
    let notation = first.map(|clock| clock.notation().clone()).unwrap_or_default();
    let shifts: Vec<f64> = clocks().map(|clock| clock.notation().shift_onto(&notation)).collect();
    let mut spans: Vec<(f64, f64, &Clock)> = clocks()
        .zip(&shifts)
        .filter_map(|(clock, shift)| {
            clock.span().map(|(from, to)| (from + shift, to + shift + clock.period(), clock))
        })
        .collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some(mut latest) = spans.first().copied() else { return Ok((notation, shifts)) };
    for span in spans {
        if span.0 > latest.1 {
            return Err(PrepError::NoCommonTime {
                one: latest.2.describe(),
                other: span.2.describe(),
            });
        }
        latest = if span.1 > latest.1 { span } else { latest };
    }
    Ok((notation, shifts))
}
