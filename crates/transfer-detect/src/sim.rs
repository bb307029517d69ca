//! A seeded simulator of engine start-ups. Needs the `sim` feature.
//!
//! Each parameter rises like a damped second-order system to its rated value. The two engine
//! types differ in size, speed, damping and noise, and each firing differs a little from the last.
//!
//! ```
//! use transfer_detect::sim::{Engine, Fault, Simulator};
//! use transfer_detect::{CurveDetector, Judge, Label};
//!
//! let mut simulator = Simulator::new(7).with_parameters(3)?;
//! let model = CurveDetector::default().fit(&simulator.task())?;
//! let verdict = model.judge(&simulator.run(Engine::New, Some((Fault::Dip, 2))))?;
//! assert_eq!((verdict.label(), verdict.reasons()[0].parameter()), (Label::Abnormal, 2));
//! # Ok::<(), transfer_detect::TransferError>(())
//! ```

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use crate::{Curve, Domain, Label, Run, Task, TransferError, ensure};

/// An engine type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Engine {
    /// The type with a long record.
    Mature,
    /// The new one: smaller, a little slower, less damped and noisier.
    New,
}

/// A shape of fault. Its size is drawn anew for each run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The rise takes 20% to 60% longer.
    SlowStart,
    /// The damping is too low, so the value overshoots.
    Overshoot,
    /// The value settles 4% to 12% low.
    LowLevel,
    /// The rise stalls on its way, for 0.15 to 0.45 s.
    Stall,
    /// The value drops briefly by 6% to 20%, between 2.2 and 2.8 s.
    Dip,
    /// The value swings by 2% to 6% at 4 to 7 Hz.
    Oscillation,
}

impl Fault {
    /// Every shape.
    pub const ALL: &[Fault] = &[
        Fault::SlowStart,
        Fault::Overshoot,
        Fault::LowLevel,
        Fault::Stall,
        Fault::Dip,
        Fault::Oscillation,
    ];
}

/// Draws start-ups: by default of one parameter, for 4 s from ignition at 50 Hz.
#[derive(Debug, Clone)]
pub struct Simulator {
    random: Xoshiro256PlusPlus,
    parameters: usize,
    irregular: bool,
}

impl Simulator {
    /// The same seed gives the same runs.
    pub fn new(seed: u64) -> Self {
        Simulator {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            parameters: 1,
            irregular: false,
        }
    }

    /// Sets the number of parameters. A fault shows in one of them.
    ///
    /// # Errors
    /// If it is 0 or over 100,000.
    pub fn with_parameters(self, parameters: usize) -> Result<Self, TransferError> {
        let parameters = ensure::within("the number of parameters", parameters, 100_000)?;
        Ok(Simulator { parameters, ..self })
    }

    /// Makes recordings irregular: they last 3 to 6 s, the new type's are at 40 Hz, and one curve
    /// in four has a gap of 0.2 s.
    #[must_use]
    pub fn with_irregular_recording(self, irregular: bool) -> Self {
        Simulator { irregular, ..self }
    }

    /// The paper's sizes: a source of 352 mature runs and a target of 24 new ones. A quarter of the
    /// source is abnormal, and half of the target.
    pub fn task(&mut self) -> Task {
        Task::new(self.domain(Engine::New, 12, 12)).with_source(self.domain(
            Engine::Mature,
            264,
            88,
        ))
    }

    /// A domain named `mature` or `new`. Its faults take each shape in turn, in a random parameter.
    pub fn domain(&mut self, engine: Engine, normal: usize, abnormal: usize) -> Domain {
        let mut domain = Domain::new(["mature", "new"][engine as usize]);
        for _ in 0..normal {
            domain.push(self.run(engine, None), Label::Normal);
        }
        for &fault in Fault::ALL.iter().cycle().take(abnormal) {
            let parameter = self.random.random_range(0..self.parameters);
            domain.push(self.run(engine, Some((fault, parameter))), Label::Abnormal);
        }
        domain
    }

    /// One run: healthy, or with a fault in the parameter at the given position.
    pub fn run(&mut self, engine: Engine, fault: Option<(Fault, usize)>) -> Run {
        let duration = if self.irregular { self.random.random_range(3.0..6.0) } else { 4.0 };
        let rate = if self.irregular && engine == Engine::New { 40.0 } else { 50.0 };
        let times: Vec<f64> = (0..=(duration * rate) as u32).map(|i| f64::from(i) / rate).collect();
        let curves = (0..self.parameters).map(|parameter| {
            let fault = fault.filter(|fault| fault.1 == parameter).map(|fault| fault.0);
            Curve::new(&times, &self.values(engine, parameter, fault, &times))
        });
        curves
            .collect::<Result<Vec<_>, _>>()
            .and_then(Run::new)
            .expect("simulated values are finite")
    }

    fn scatter(&mut self, deviation: f64) -> f64 {
        deviation * self.random.sample::<f64, _>(StandardNormal)
    }

    fn values(
        &mut self,
        engine: Engine,
        parameter: usize,
        fault: Option<Fault>,
        times: &[f64],
    ) -> Vec<f64> {
        let (rated, pace, damping, noise) = match engine {
            Engine::Mature => (42_000.0, 3.6, 0.80, 0.005),
            Engine::New => (18_000.0, 3.4, 0.77, 0.006),
        };
        let (size, chance): (f64, f64) = self.random.random();
        let sized = |shape, least: f64, most: f64| match fault == Some(shape) {
            true => least + size * (most - least),
            false => 0.0,
        };
        let rated = rated / (1 + parameter % 7) as f64;
        let level = 1.0 + self.scatter(0.01) - sized(Fault::LowLevel, 0.04, 0.12);
        let pace = pace * (1.0 + 0.05 * (parameter % 5) as f64 + self.scatter(0.04));
        let pace = pace / (1.0 + sized(Fault::SlowStart, 0.2, 0.6));
        let damping =
            (damping + self.scatter(0.025) - sized(Fault::Overshoot, 0.15, 0.4)).min(0.99);
        let ringing = (1.0 - damping * damping).sqrt();
        let lead = damping.acos();
        let gap = match self.irregular && self.random.random_bool(0.25) {
            true => self.random.random_range(0.0..2.8),
            false => f64::INFINITY,
        };
        let value = |&time: &f64| {
            let stalled = (time - 0.3 - 0.3 * chance).clamp(0.0, sized(Fault::Stall, 0.15, 0.45));
            let phase = pace * (time - stalled);
            let left = (-damping * phase).exp() * (ringing * phase + lead).sin() / ringing;
            let upset = match fault {
                Some(Fault::Oscillation) => {
                    sized(Fault::Oscillation, 0.02, 0.06)
                        * (TAU * (4.0 + 3.0 * chance) * time).sin()
                }
                Some(Fault::Dip) => {
                    -sized(Fault::Dip, 0.06, 0.2)
                        * (-((time - 2.2 - 0.6 * chance) / 0.08).powi(2)).exp()
                }
                _ => 0.0,
            };
            let value = rated * (level * (1.0 - left) * (1.0 + upset) + self.scatter(noise));
            if (gap..gap + 0.2).contains(&time) { f64::NAN } else { value }
        };
        times.iter().map(value).collect()
    }
}
