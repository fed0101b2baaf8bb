//! Bradley-Terry strengths by Newton's method, in log-odds.
//!
//! Each step is solved by conjugate gradients, which touch only the pairs that met, so no matrix
//! of all models is ever built.

pub(super) const CONTROLS: usize = 3;
/// The weight of a prior that holds a control's effect at zero where the battles say nothing.
pub(super) const RIDGE: f64 = 0.01;
/// Strengths are free to shift together; this keeps a step finite and leaves the optimum alone.
const DAMPING: f64 = 1e-6;
const TOLERANCE: f64 = 1e-6;
/// Conjugate gradients stop at this share of the first squared residual.
const RESIDUAL_TOLERANCE: f64 = 1e-8;
const MAX_STEPS: usize = 500;

/// All the battles of two models that have the same values of the controls.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub(super) models: [usize; 2],
    pub(super) controls: [f64; CONTROLS],
    /// Each model's wins, with ties as half.
    pub(super) wins: [f64; 2],
}

/// The controls' effects, then the models' strengths.
pub(super) type Parameters = Vec<f64>;

impl Meeting {
    pub(super) fn battles(&self) -> f64 {
        self.wins[0] + self.wins[1]
    }

    /// The log-odds that the first model wins.
    fn margin(&self, parameters: &[f64]) -> f64 {
        let [a, b] = self.models;
        let strength_difference = parameters[CONTROLS + a] - parameters[CONTROLS + b];
        let effects = self.controls.iter().zip(parameters);
        effects.fold(strength_difference, |margin, (control, effect)| margin + control * effect)
    }

    /// Adds `amount` times the margin's gradient.
    fn add_gradient(&self, amount: f64, sums: &mut [f64]) {
        sums.iter_mut().zip(self.controls).for_each(|(sum, control)| *sum += amount * control);
        sums[CONTROLS + self.models[0]] += amount;
        sums[CONTROLS + self.models[1]] -= amount;
    }
}

/// Moves `parameters` to the maximum of the likelihood, and says whether they got there.
pub(super) fn maximise(meetings: &[Meeting], parameters: &mut [f64]) -> bool {
    (0..MAX_STEPS).any(|_| {
        let (gradient, curvature) = Curvature::at(meetings, parameters);
        let step = curvature.solve(gradient);
        let margins = meetings.iter().map(|meeting| meeting.margin(&step));
        let size = (margins.chain(step[..CONTROLS].iter().copied()))
            .fold(f64::MIN_POSITIVE, |largest, change| largest.max(change.abs()));
        // The logistic curvature changes by at most e^size along the step, so this share of it
        // always gains, and needs no search.
        let share = size.ln_1p() / size;
        parameters.iter_mut().zip(step).for_each(|(value, step)| *value += share * step);
        size < TOLERANCE
    })
}

/// The variance of a control's effect. Near 1 / [`RIDGE`], only the prior holds it.
pub(super) fn variance(meetings: &[Meeting], parameters: &[f64], control: usize) -> f64 {
    let unit = (0..parameters.len()).map(|at| f64::from(at == control)).collect();
    let (_, curvature) = Curvature::at(meetings, parameters);
    curvature.solve(unit)[control]
}

/// The negative Hessian of the log-likelihood.
struct Curvature<'a> {
    meetings: &'a [Meeting],
    weights: Vec<f64>,
    diagonal: Vec<f64>,
}

fn regularisation(parameter: usize) -> f64 {
    if parameter < CONTROLS { RIDGE } else { DAMPING }
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

impl<'a> Curvature<'a> {
    /// The gradient and the curvature.
    fn at(meetings: &'a [Meeting], parameters: &[f64]) -> (Vec<f64>, Self) {
        let mut gradient = vec![0.0; parameters.len()];
        (0..CONTROLS).for_each(|at| gradient[at] = -RIDGE * parameters[at]);
        let mut diagonal: Vec<f64> = (0..parameters.len()).map(regularisation).collect();
        let weigh = |meeting: &Meeting| {
            let chance = 1.0 / (1.0 + (-meeting.margin(parameters)).exp());
            meeting.add_gradient(meeting.wins[0] - meeting.battles() * chance, &mut gradient);
            let weight = meeting.battles() * chance * (1.0 - chance);
            diagonal.iter_mut().zip(meeting.controls).for_each(|(sum, x)| *sum += weight * x * x);
            meeting.models.iter().for_each(|&model| diagonal[CONTROLS + model] += weight);
            weight
        };
        let weights = meetings.iter().map(weigh).collect();
        (gradient, Self { meetings, weights, diagonal })
    }

    fn multiply(&self, vector: &[f64], product: &mut [f64]) {
        for (at, cell) in product.iter_mut().enumerate() {
            *cell = regularisation(at) * vector[at];
        }
        for (meeting, weight) in self.meetings.iter().zip(&self.weights) {
            meeting.add_gradient(weight * meeting.margin(vector), product);
        }
    }

    /// The inverse of the curvature times a vector, by conjugate gradients with the diagonal as
    /// the preconditioner.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let size = residual.len();
        let mut solution = vec![0.0; size];
        let mut direction = vec![0.0; size];
        let mut product = vec![0.0; size];
        let mut first_norm = None;
        let mut previous_norm = f64::INFINITY;
        for _ in 0..10 * size {
            let preconditioned =
                || residual.iter().zip(&self.diagonal).map(|(value, diagonal)| value / diagonal);
            let norm: f64 = preconditioned().zip(&residual).map(|(x, y)| x * y).sum();
            if norm <= RESIDUAL_TOLERANCE * *first_norm.get_or_insert(norm) {
                break;
            }
            for (component, new) in direction.iter_mut().zip(preconditioned()) {
                *component = new + norm / previous_norm * *component;
            }
            self.multiply(&direction, &mut product);
            let Some(step_length) = crate::uncertainty::ratio(norm, dot(&direction, &product))
            else {
                break;
            };
            for at in 0..size {
                solution[at] += step_length * direction[at];
                residual[at] -= step_length * product[at];
            }
            previous_norm = norm;
        }
        solution
    }
}
