//! Every run's score, and the error rates of methods.

use transfer_detect::Label;
use transfer_detect::evaluation::Rates;

use super::{CurvePlots, Judged};
use crate::report::Plot;
use crate::report::draw::colour::{BLUE, GREY, INK, RED};
use crate::report::draw::{
    Area, Canvas, Font, Key, Mark, Pen, Scale, Symbol, ValueAxis, WIDTH, extent, text,
};

const MOST_NAMED: usize = 60;
const MOST_TIPS: usize = 1000;
const THRESHOLD: Pen<'_> = Pen::new(INK, 1.0).dashed();

fn mark(label: Label) -> Mark<'static> {
    match label {
        Label::Normal => Mark::new(Symbol::Circle, BLUE, 3.5),
        Label::Abnormal => Mark::new(Symbol::Up, RED, 4.2),
    }
}

impl CurvePlots<'_> {
    /// Each judged run's score, in the order given.
    pub fn scores(&self) -> Plot {
        const TITLE: &str = "The score of each run";
        let runs = &self.judged;
        if runs.is_empty() {
            return Plot::empty(TITLE, "No run was judged.");
        }
        let mut canvas = Canvas::default();
        let classes = [Label::Abnormal, Label::Normal];
        let keys = classes.map(|label| (Key::Mark(mark(label)), label.name()));
        let top = canvas.legend(0.0, keys.into_iter().chain([(Key::Line(THRESHOLD), "threshold")]));
        let range = extent(runs.iter().map(|run| run.verdict.score()).chain([-1.0, 1.0]));
        let y = ValueAxis::new(range, None, top + 4.0, top + 224.0);
        let area = Area::new(y.width() + 20.0, top + 4.0, WIDTH - y.width() - 26.0, 220.0);
        let x = Scale::new((0.5, runs.len() as f64 + 0.5), area.left, area.right);
        y.draw(&mut canvas, area);
        canvas.side_name(6.0, area, "score");
        let zero = y.scale.at(0.0);
        canvas.line((area.left, zero), (area.right, zero), THRESHOLD);

        let place = |(at, run): (usize, &Judged<'_>)| {
            (x.at(at as f64 + 1.0), y.scale.at(run.verdict.score()).clamp(area.top, area.bottom))
        };
        let numbered = || runs.iter().enumerate();
        for point in numbered().map(place).filter(|_| runs.len() <= MOST_NAMED) {
            canvas.line((point.0, zero), point, Pen::new(GREY, 1.0));
        }
        if runs.len() <= MOST_TIPS {
            for (at, run) in numbered() {
                let tip = format!("{}: {}", run.name, text::number(run.verdict.score()));
                let mark = mark(run.verdict.label());
                canvas.with_tip(&tip, |canvas| canvas.marks([place((at, run))], mark));
            }
        } else {
            for label in classes {
                let own = numbered().filter(|(_, run)| run.verdict.label() == label);
                canvas.marks(own.map(place), mark(label));
            }
        }

        let step = runs.len().div_ceil(if runs.len() <= MOST_NAMED { MOST_NAMED } else { 16 });
        let named = || numbered().step_by(step).map(|run| (place(run).0, run.1.name));
        let room = text::widest(named().map(|(_, name)| name), Font::SMALL.size);
        let height = if room + 8.0 <= (area.width() * step as f64 / runs.len() as f64).min(300.0) {
            let ticks: Vec<_> = named().map(|(x, name)| (x, name.to_owned())).collect();
            canvas.bottom_axis(area, &ticks, "run")
        } else {
            let font = Font::SMALL.upright().ending().within(140.0);
            named().for_each(|(x, name)| canvas.text((x, area.bottom + 6.0), name, font));
            canvas.bottom_axis(area, &[], "");
            let bottom = area.bottom + room.min(140.0) + 16.0;
            canvas.text((area.centre().0, bottom), "run", Font::SMALL.centred());
            bottom + 8.0
        };
        Plot::new(TITLE, canvas, height).with_caption(
            "A run that scores above zero is judged abnormal. Beyond ±1 the case is clear; one \
             near zero deserves a look. A score is not a probability.",
        )
    }
}

impl Plot {
    /// Each method's missed alarms and false alarms, in the order given.
    pub fn alarm_rates<'a>(
        methods: impl IntoIterator<Item = (impl AsRef<str>, &'a Rates)>,
    ) -> Plot {
        let percent = |rate: f64| (1000.0 * rate).round() / 10.0;
        let rows = methods
            .into_iter()
            .map(|(name, of)| (name, [of.missed(), of.false_alarm()].map(percent)));
        let series = ["missed alarms, % of abnormal runs", "false alarms, % of normal runs"];
        Plot::bars("Alarm rates by method", series, rows).with_caption(
            "Shorter is better. A method can always shorten one bar by lengthening the other, so \
             compare both.",
        )
    }
}
