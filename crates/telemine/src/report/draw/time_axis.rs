//! An axis of time, in the input's own notation, with long logging gaps cut out.

use chrono::DateTime;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedDateTime;
use telemetry_prep::{Clock, TimeNotation};

use super::colour::{GREY, WHITE};
use super::{Area, Canvas, Font, Pen, Scale, text};

const MOST_CUTS: usize = 150;
/// With more cuts than this they are drawn narrow and faint.
const FEW_CUTS: usize = 20;

#[derive(Debug)]
pub(crate) struct TimeAxis<'a> {
    /// In order of time, with a cut between each two. There is at least one.
    pieces: Vec<Scale>,
    notation: &'a TimeNotation,
}

impl<'a> TimeAxis<'a> {
    /// An axis over one stretch of time.
    pub(crate) fn over(span: (f64, f64), notation: &'a TimeNotation, area: Area) -> Self {
        TimeAxis { pieces: vec![Scale::new(span, area.left, area.right)], notation }
    }

    /// An axis over all of `clock`. Runs that are days apart would otherwise each be a sliver.
    pub(crate) fn of(clock: &'a Clock, area: Area) -> Self {
        let (times, span) = (clock.times(), clock.span().unwrap_or((0.0, 1.0)));
        let observed = clock.observed_duration();
        let gaps = clock.runs().iter().skip(1).map(|run| (times[run.start - 1], times[run.start]));
        // Where gaps are most of the time, even the shorter ones must go.
        let long = observed / if span.1 - span.0 > 2.0 * observed { 500.0 } else { 20.0 };
        let mut cuts: Vec<_> = gaps.filter(|gap| gap.1 - gap.0 > long).collect();
        if cuts.is_empty() || observed <= 0.0 {
            return Self::over(span, clock.notation(), area);
        }
        cuts.sort_by(|a, b| (b.1 - b.0).total_cmp(&(a.1 - a.0)));
        cuts.truncate(MOST_CUTS);
        cuts.sort_by(|a, b| a.0.total_cmp(&b.0));

        let starts = [span.0].into_iter().chain(cuts.iter().map(|cut| cut.1));
        let spans: Vec<_> = starts.zip(cuts.iter().map(|cut| cut.0).chain([span.1])).collect();
        let kept: f64 = spans.iter().map(|span| span.1 - span.0).sum();
        let cut_width = if cuts.len() <= FEW_CUTS { 6.0 } else { 1.0 };
        let room = area.width() - (cut_width + 1.0) * cuts.len() as f64 - 1.0;
        let mut left = area.left;
        let piece = |span: (f64, f64)| {
            let piece = Scale::new(span, left, left + 1.0 + room * (span.1 - span.0) / kept);
            left = piece.to + cut_width;
            piece
        };
        TimeAxis { pieces: spans.into_iter().map(piece).collect(), notation: clock.notation() }
    }

    pub(crate) fn pieces(&self) -> &[Scale] {
        &self.pieces
    }

    /// Where a time is; `None` beyond the ends or in a cut.
    pub(crate) fn at(&self, time: f64) -> Option<f64> {
        let piece = self.pieces.get(self.pieces.partition_point(|piece| piece.high < time))?;
        (piece.low <= time).then(|| piece.at(time))
    }

    /// Where a time is, or the nearest place to it on the axis.
    pub(crate) fn near(&self, time: f64) -> f64 {
        let after = self.pieces.partition_point(|piece| piece.low <= time);
        let piece = &self.pieces[after.saturating_sub(1)];
        piece.at(time.clamp(piece.low, piece.high))
    }

    /// Marks the cuts across `area`.
    pub(crate) fn draw_cuts(&self, canvas: &mut Canvas, area: Area) {
        let cuts = || self.pieces.windows(2).map(|pair| (pair[0].to, pair[1].from));
        if self.pieces.len() > FEW_CUTS + 1 {
            let below = Area { top: area.bottom - 4.0, ..area };
            return canvas.uprights(below, cuts().map(|cut| cut.0), Pen::new(GREY, 1.0));
        }
        cuts().for_each(|(left, right)| canvas.rectangle(Area { left, right, ..area }, WHITE));
        canvas.uprights(
            area,
            cuts().map(|cut| cut.0.midpoint(cut.1)),
            Pen::new(GREY, 1.0).dashed(),
        );
    }

    /// Draws the axis under `area`, and returns where it ends.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Area) -> f64 {
        let name = match self.pieces.len() - 1 {
            0 => "time".into(),
            cuts => format!("time, with {} cut out", text::counted(cuts, "logging gap")),
        };
        canvas.bottom_axis(area, &self.ticks(), &name)
    }

    pub(crate) fn ticks(&self) -> Vec<(f64, String)> {
        let of_piece = |piece: &Scale| {
            if !self.notation.is_calendar() {
                return self.numbers(piece);
            }
            self.dates(piece).unwrap_or_else(|| piece.ticks_across())
        };
        self.pieces.iter().flat_map(of_piece).collect()
    }

    /// Ticks that are round in the input's own unit.
    fn numbers(&self, piece: &Scale) -> Vec<(f64, String)> {
        let written = |time: f64| self.notation.format(time).parse().unwrap_or(time);
        Scale::new((written(piece.low), written(piece.high)), piece.from, piece.to).ticks_across()
    }

    /// Ticks that are round on the input's own wall clock.
    fn dates(&self, piece: &Scale) -> Option<Vec<(f64, String)>> {
        let epoch = self.notation.parse("1970-01-01 00:00:00").unwrap_or(0.0);
        let wall = |time: f64| DateTime::from_timestamp_micros(((time - epoch) * 1e6) as i64);
        let (start, end) = (wall(piece.low)?.naive_utc(), wall(piece.high)?.naive_utc());
        let width = text::width(&self.notation.format(piece.low.round()), Font::SMALL.size);
        let most = ((piece.to - piece.from) / (width + 16.0)) as usize + 1;
        let ticks =
            (start < end).then(|| RangedDateTime::from(start..end).key_points(most.max(2)))?;
        let times = ticks.iter().map(|tick| tick.and_utc().timestamp_micros() as f64 / 1e6 + epoch);
        Some(times.map(|time| (piece.at(time), self.notation.format(time))).collect())
    }
}
