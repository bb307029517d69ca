//! The default method.
//!
//! Which features show a fault, and whether the source helps, differs from one machine to the next,
//! and a dozen runs cannot settle either. So many linear classifiers are fitted, over several
//! families of features, with and without the source, and each votes by how well it judges runs
//! that it was not fitted on.

mod baseline;
mod family;
mod roster;
mod series;
mod view;
mod watch;

use family::{Family, Recipe, features};
use roster::Roster;
use series::{Grid, Series};
use view::Training;
use watch::{Channel, Survey, Watch, oddness};

use crate::features::Intervals;
use crate::statistics::greatest;
use crate::{Judge, Reason, Run, Task, TransferError, Verdict, parallel};

/// The classifiers learn from this many parameters at most; among thousands, noise would drown the
/// few that matter. The watch covers all.
const MOST_LEARNT: usize = 16;
/// A member that is very sure counts no more than this.
const SUREST: f64 = 1.5;

/// A member's say, from its held-out losses, before a family shares it among its views.
/// The source's loss is measured on many runs and so
/// counts for more, but only the target's can tell transfer that helps from transfer that hurts.
fn vote(target_loss: f64, source_loss: f64) -> f64 {
    const DOUBT: f64 = 0.05;
    1.0 / ((target_loss + DOUBT) * (source_loss + DOUBT).powi(2))
}

/// The shares of an ensemble's vote, which sum to 1, by what the members learnt from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Influence {
    /// Members that learnt from the source too. This falls where transfer hurts.
    pub transfer: f64,
    /// Members that learnt from the target's normal and abnormal runs alone.
    pub target_alone: f64,
    /// The distance from the target's normal runs.
    pub normal_only: f64,
    /// How many labelled runs were learnt from. Over 2,000 in the target or the sources are thinned.
    pub runs: usize,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ensemble {
    runs: usize,
    channels: Vec<Channel>,
    watch: Watch,
    /// The parameters that the families cover.
    learnt: Vec<usize>,
    families: Vec<Family>,
}

impl Ensemble {
    /// Fits a checked, framed task. `inherited` takes the place of its sources.
    pub(crate) fn fit(task: &Task, inherited: Option<&Ensemble>) -> Result<Self, TransferError> {
        let roster = Roster::new(task);
        let parameters: Vec<usize> = (0..roster.runs[0].curves().len()).collect();
        let survey = |&p: &usize| Survey::new(&roster, p, inherited.map(|old| &old.channels[p]));
        // With many parameters the series are dropped, and made again for the few that are chosen.
        let many = parameters.len() > MOST_LEARNT;
        let mut surveys = parallel::try_map(&parameters, |parameter| {
            survey(parameter)
                .map(|all| if many { Survey { series: Vec::new(), ..all } } else { all })
        })?;
        let oddest = |row: usize| greatest(surveys.iter().map(|survey| survey.oddness[row])).1;
        let oddest: Vec<f64> = (0..roster.runs.len()).map(oddest).collect();
        let watch = Watch::fit(&roster, &oddest, inherited.map(|old| &old.watch));

        let inherited = inherited.filter(|old| !old.families.is_empty());
        let learnt = match inherited {
            Some(old) => old.learnt.clone(),
            None if roster.source().is_empty() && !roster.target_has_faults() => Vec::new(),
            None => most_relevant(&roster, &surveys),
        };
        for parameter in learnt.iter().filter(|_| many) {
            surveys[*parameter] = survey(parameter)?;
        }
        let series: Vec<&[Series]> = learnt.iter().map(|&p| &surveys[p].series[..]).collect();
        let families = match inherited {
            Some(old) => parallel::map(&old.families, |old| {
                Family::fit(&roster, &series, old.recipes.clone(), Some(old))
            }),
            None if learnt.is_empty() => Vec::new(),
            None => {
                let varying = learnt.iter().any(|&p| surveys[p].channel.reference.grid.varying);
                parallel::map(&Recipe::families(&series, varying), |recipes| {
                    Family::fit(&roster, &series, recipes.clone(), None)
                })
            }
        };
        let channels = surveys.into_iter().map(|survey| survey.channel).collect();
        Ok(Ensemble { runs: roster.runs.len(), channels, watch, learnt, families })
    }

    fn votes(&self, of: impl Fn(Training) -> bool) -> f64 {
        let members = self.families.iter().flat_map(|f| &f.views).flat_map(|view| &view.members);
        members.filter(|member| of(member.training)).fold(0.0, |sum, member| sum + member.vote)
    }

    pub(crate) fn influence(&self) -> Influence {
        let total = self.watch.vote + self.votes(|_| true);
        Influence {
            transfer: self.votes(|training| training != Training::TargetAlone) / total,
            target_alone: self.votes(|training| training == Training::TargetAlone) / total,
            normal_only: self.watch.vote / total,
            runs: self.runs,
        }
    }

    pub(crate) fn is_whole(&self, parameters: usize) -> bool {
        let whole = |c: &Channel| c.reference.is_whole() && c.baseline.is_whole(Intervals::COUNT);
        (1..).contains(&parameters)
            && self.channels.len() == parameters
            && self.channels.iter().all(whole)
            && self.watch.is_whole()
            && self.learnt.iter().all(|&parameter| parameter < parameters)
            && self.learnt.is_empty() == self.families.is_empty()
            && self.families.iter().all(|family| family.is_whole(self.learnt.len()))
    }

    /// The sum of the classifiers' votes. Each parameter's part in it is added to `blame`.
    fn poll(&self, series: &[Series], blame: &mut [f64]) -> f64 {
        let mut sum = 0.0;
        for Family { recipes, baseline, views } in &self.families {
            let centred =
                baseline.centred(&features(recipes, self.learnt.iter().map(|&p| &series[p])));
            for view in views {
                let scaled = view.scale.apply(&centred, &baseline.spreads);
                for member in &view.members {
                    let score = member.plane.score(&scaled);
                    let say = member.vote * (SUREST / score.abs()).min(1.0);
                    sum += say * score;
                    let mut from = 0;
                    for (recipe, &parameter) in recipes.iter().zip(&self.learnt) {
                        let own = from..from + recipe.width();
                        from = own.end;
                        let part = crate::kernels::dot_f32(
                            &member.plane.weights[own.clone()],
                            &scaled[own],
                        );
                        blame[parameter] += say * f64::from(part);
                    }
                }
            }
        }
        sum
    }

    /// The interval feature of a parameter that is furthest from normal. A fault that shows in a
    /// short stretch shows in the longer ones around it too, so the shorter is preferred.
    fn reason(&self, parameter: usize, series: &Series) -> Reason {
        let Channel { reference, baseline } = &self.channels[parameter];
        let deviations = baseline.deviations(&series.intervals);
        let Grid { step, points, .. } = reference.grid;
        // What lies beyond a short run's end was filled in, and explains nothing.
        let seen = series.values.len();
        let strength = |(feature, deviation): (usize, &f32)| {
            let covered = Intervals::describe(feature, points).1;
            let width = (covered.len() as f32).max(points as f32 / 16.0 + 2.0);
            if covered.start < seen {
                f64::from(deviation.abs() / width.sqrt().sqrt())
            } else {
                0.0
            }
        };
        let (feature, _) = greatest(deviations.iter().enumerate().map(strength));
        let (name, wide) = Intervals::describe(feature, points);
        // An extreme lies at one moment, so it is traced to the shortest part that still shows it.
        let shows_it = |&other: &usize| {
            let (its_name, part) = Intervals::describe(other, points);
            let inside = wide.start <= part.start && part.end <= wide.end && part.start < seen;
            its_name == name && inside && deviations[other] / deviations[feature] > 0.4
        };
        let mut parts =
            (0..Intervals::COUNT).filter(|_| Intervals::is_extreme(feature)).filter(shows_it);
        let feature = parts.next_back().unwrap_or(feature);
        let covered = Intervals::describe(feature, points).1;
        let stretch = covered.start as f64 * step..(covered.end.min(seen) - 1) as f64 * step;
        Reason::new(parameter, name, stretch, deviations[feature].into())
    }
}

fn most_relevant(roster: &Roster<'_>, surveys: &[Survey]) -> Vec<usize> {
    let relevance: Vec<f64> = surveys.iter().map(|survey| survey.relevance(roster)).collect();
    let mut parameters: Vec<usize> = (0..surveys.len()).collect();
    parameters.sort_by(|&a, &b| relevance[b].total_cmp(&relevance[a]));
    parameters.truncate(MOST_LEARNT);
    parameters.sort_unstable();
    parameters
}

impl Judge for Ensemble {
    fn judge(&self, run: &Run) -> Result<Verdict, TransferError> {
        let pairs: Vec<_> = self.channels.iter().zip(run.curves()).collect();
        let read = parallel::try_map(&pairs, |(channel, curve)| {
            let series = channel.reference.series(curve)?;
            Ok((oddness(&channel.baseline.deviations(&series.intervals)), series))
        })?;
        let (oddness, series): (Vec<f64>, Vec<Series>) = read.into_iter().unzip();
        let (_, oddest) = greatest(oddness.iter().copied());
        let watched =
            |oddness: f64| self.watch.vote * self.watch.score(oddness).clamp(-SUREST, SUREST);
        let mut blame: Vec<f64> = oddness.iter().map(|&own| watched(own).max(0.0)).collect();
        let votes = watched(oddest) + self.poll(&series, &mut blame);
        let mut score = votes / (self.watch.vote + self.votes(|_| true));
        if !self.families.is_empty() && self.votes(|t| t == Training::TargetAlone) == 0.0 {
            // With no fault of the target's to go by, only its normal runs' side of the margin is
            // known. So the line moves towards them, and a plainly odd run needs no second opinion.
            score = (score + 0.5).max(self.watch.score(oddest) - 0.5);
        }
        let excess = |oddness: f64| oddness - self.watch.beyond_doubt;
        if excess(oddest) > score.max(0.0) {
            score = excess(oddest);
            blame = oddness.iter().map(|&own| excess(own)).collect();
        } else if score > 0.0 && blame.iter().all(|&part| part <= 0.0) {
            blame = oddness.iter().map(|&own| f64::from(own == oddest)).collect();
        }
        Ok(Verdict::explained(score, &blame, |parameter| {
            self.reason(parameter, &series[parameter])
        }))
    }
}
