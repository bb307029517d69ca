//! One rule: its channel over the whole run, and its responses laid over each other.

use telemetry_prep::statistics::lower_median;
use telemetry_prep::{Channel, Clock};
use transition_assoc::{Direction, Transition};

use super::links::{Found, Link};
use crate::report::draw::colour::{BLUE, GREY, INK, ORANGE, SLATE};
use crate::report::draw::{
    Area, Canvas, Key, Mark, Path, Pen, Scale, Symbol, TimeAxis, Trace, ValueAxis, WIDTH, extent,
    text,
};
use crate::report::lanes::{FIRING, THINNING};
use crate::report::transitions::marked_level;
use crate::report::{Plot, evenly};

const HEIGHT: f64 = 130.0;
const SPLIT: f64 = 650.0;
const MOST_OVERLAID: usize = 20;
/// Beyond this many firings or transitions, marking them on the channel would hide it.
const MOST_MARKED: usize = 100;

const RESPONSE: Mark<'_> = Mark::new(Symbol::Circle, BLUE, 3.5);
const OTHER: Mark<'_> = Mark::new(Symbol::Circle, SLATE, 2.3).hollow();
const ANSWERED: Pen<'_> = Pen::new(BLUE, 1.3).faded(0.6);
const UNANSWERED: Pen<'_> = Pen::new(SLATE, 1.0).faded(0.7).dashed();
const FAINT: Pen<'_> = Pen::new(GREY, 1.0).faded(0.5);
const RUG: Pen<'_> = Pen::new(INK, 1.0);
const MEAN: Pen<'_> = Pen::new(INK, 2.0);
const LAG: Pen<'_> = Pen::new(INK, 1.0).dashed();

struct Response<'a> {
    link: &'a Link<'a>,
    clock: &'a Clock,
    channel: &'a Channel,
    trace: Trace<'a>,
    firings: &'a [f64],
    transitions: Vec<(Transition, bool)>,
}

pub(super) fn plot(
    found: Found<'_>,
    link: &Link<'_>,
    (clock, channel): (&Clock, &Channel),
    firings: &[f64],
) -> Plot {
    let transitions = found.transitions(link, (clock, channel), firings);
    let trace = Trace::of(clock, channel);
    let response = Response { link, clock, channel, trace, firings, transitions };
    let mut canvas = Canvas::default();
    let (left, right) = (response.whole(&mut canvas), response.overlaid(&mut canvas));
    let (answers, others) = (response.responses().count(), response.others().count());
    let is_silent = !link.is_faint() && response.answered().contains(&false);
    let other = if others <= MOST_MARKED { Key::Mark(OTHER) } else { Key::Tick(RUG) };
    let keys = [
        Some((Key::Tick(FIRING), "firing")),
        (answers > 0).then_some((Key::Mark(RESPONSE), "response")),
        (others > 0).then_some((other, "other transition")),
        (answers > 0).then_some((Key::Line(ANSWERED), "firing answered")),
        is_silent.then_some((Key::Line(UNANSWERED), "not answered")),
        link.is_faint().then_some((Key::Line(MEAN), "mean over the firings")),
        link.rule().map(|_| (Key::Line(LAG), "lag")),
    ];
    let height = canvas.legend(left.max(right) - 2.0, keys.into_iter().flatten());
    Plot::new(link.name(), canvas, height).with_remark(link.summary()).with_caption(format!(
        "Left: the channel over the whole run. {} {THINNING} Right: the channel around each \
         firing, from its level just before. The lines of a real rule turn at the same moment.",
        found.response()
    ))
}

impl Response<'_> {
    fn responses(&self) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(|(_, answers)| *answers).map(|(found, _)| found)
    }

    fn others(&self) -> impl Iterator<Item = &Transition> {
        self.transitions.iter().filter(|(_, answers)| !answers).map(|(found, _)| found)
    }

    fn lag(&self) -> f64 {
        self.link.rule().map_or(0.0, |rule| rule.lag())
    }

    fn whole(&self, canvas: &mut Canvas) -> f64 {
        let y = ValueAxis::new(self.trace.extent(), self.trace.states, 12.0, 12.0 + HEIGHT);
        let left = y.width().max(34.0) + 16.0;
        let area = Area::new(left, 12.0, SPLIT - left, HEIGHT);
        let x = TimeAxis::of(self.clock, area);
        y.draw(canvas, area);
        canvas.side_name(6.0, area, self.channel.unit().unwrap_or("value"));
        let fired = || self.firings.iter().filter_map(|&time| x.at(time));
        if self.firings.len() <= MOST_MARKED {
            canvas.uprights(area, fired(), Pen::new(ORANGE, 1.0).faded(0.45));
        }
        canvas.uprights(Area { top: 4.0, bottom: area.top, ..area }, fired(), FIRING);
        let line = self.trace.path(x.pieces(), |value| y.scale.at(value));
        let is_busy = self.others().count() > MOST_MARKED;
        canvas.stroke(&line, Pen::new(if is_busy { GREY } else { SLATE }, 1.0));
        x.draw_cuts(canvas, area);
        let place = |found: &Transition| {
            let level = y.scale.at(marked_level(found));
            (x.near(found.time()), level.clamp(area.top, area.bottom))
        };
        if is_busy {
            let rug = Area { top: area.bottom - 4.0, ..area };
            canvas.uprights(rug, self.others().map(|found| x.near(found.time())), RUG);
        } else {
            canvas.marks(self.others().map(place), OTHER);
        }
        canvas.marks(self.responses().map(place), RESPONSE);
        x.draw(canvas, area)
    }

    /// The seconds before and after a firing that show a response whole.
    fn window(&self) -> (f64, f64) {
        let settling = lower_median(self.responses().map(Transition::settling));
        let spread = self.link.rule().and_then(|rule| rule.lag_spread());
        let busy = self.lag().abs() + 2.0 * spread.unwrap_or(0.0) + settling;
        let frames = if self.link.is_faint() { 40.0 } else { 10.0 };
        let after = (2.0 * busy).max(frames * self.clock.period());
        (-after / 2.0, after)
    }

    /// Whether each firing has a response.
    fn answered(&self) -> Vec<bool> {
        let mut answered = vec![false; self.firings.len()];
        for due in self.responses().map(|found| found.time() - self.lag()) {
            let next = self.firings.partition_point(|&time| time < due);
            let near = next.saturating_sub(1)..(next + 1).min(self.firings.len());
            let distance = |&at: &usize| (self.firings[at] - due).abs();
            if let Some(at) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                answered[at] = true;
            }
        }
        answered
    }

    fn overlaid(&self, canvas: &mut Canvas) -> f64 {
        let (before, after) = self.window();
        let level = |time: f64| match self.trace.states {
            Some(_) => Some(0.0),
            None => {
                let earlier = || self.trace.between(time + before / 2.0, time + before / 20.0);
                earlier().next().map(|_| lower_median(earlier()))
            }
        };
        let seen = self.firings.iter().zip(self.answered());
        let seen = seen.filter(|(time, _)| self.clock.run_at(**time).is_some());
        let seen: Vec<(f64, f64, bool)> =
            seen.filter_map(|(&time, answered)| Some((time, level(time)?, answered))).collect();
        let mut shown: Vec<_> = evenly(&seen, MOST_OVERLAID).copied().collect();
        shown.sort_by_key(|&(.., answered)| answered);

        let changes = shown.iter().flat_map(|&(time, level, _)| {
            self.trace.between(time + before, time + after).map(move |value| value - level)
        });
        let y = ValueAxis::new(extent(changes), self.trace.states, 12.0, 12.0 + HEIGHT);
        let left = SPLIT + 36.0 + y.width().max(30.0);
        let area = Area::new(left, 12.0, WIDTH - 6.0 - left, HEIGHT);
        let x = Scale::new((before, after), area.left, area.right);
        y.draw(canvas, area);
        let name = if self.trace.states.is_some() { "state" } else { "change" };
        canvas.side_name(SPLIT + 26.0, area, name);
        canvas.uprights(Area { top: 4.0, ..area }, [x.at(0.0)], FIRING);
        canvas.uprights(area, self.link.rule().map(|rule| x.at(rule.lag())), LAG);
        canvas.clipped(area, |canvas| {
            for &(time, level, answered) in &shown {
                let around = Scale::new((time + before, time + after), x.from, x.to);
                let line = self.trace.path(&[around], |value| y.scale.at(value - level));
                let pen = if answered { ANSWERED } else { UNANSWERED };
                canvas.stroke(&line, if self.link.is_faint() { FAINT } else { pen });
            }
            if self.link.is_faint() {
                canvas.stroke(&self.means(&seen, &x, &y.scale), MEAN);
            }
        });
        let name = match shown.len() < seen.len() {
            true => format!("seconds after {} of {} firings", shown.len(), text::count(seen.len())),
            false => "seconds after the firing".into(),
        };
        canvas.bottom_axis(area, &x.ticks_across(), &name)
    }

    /// The mean change around the firings. Those that push up and down in turn would cancel, so
    /// each way gets its own line.
    fn means(&self, seen: &[(f64, f64, bool)], x: &Scale, y: &Scale) -> Path {
        const POINTS: u32 = 60;
        let ways = if self.link.direction() == Some(Direction::Alternating) { 2 } else { 1 };
        let mut path = Path::default();
        for way in 0..ways {
            let mean = |point: u32| {
                let offset = x.low + (x.high - x.low) * f64::from(point) / f64::from(POINTS);
                let firings = seen.iter().skip(way).step_by(ways);
                let changes: Vec<f64> = firings
                    .filter_map(|&(time, level, _)| Some(self.trace.near(time + offset)? - level))
                    .collect();
                let mean = changes.iter().sum::<f64>() / changes.len() as f64;
                mean.is_finite().then(|| (x.at(offset), y.at(mean)))
            };
            path.add((0..=POINTS).filter_map(mean));
        }
        path
    }
}
