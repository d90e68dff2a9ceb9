//! Evaluates expressions, for a creature that walks on level ground at an even pace.

use std::{collections::BTreeSet, ops::ControlFlow};

use rustc_hash::FxHashMap;

use super::{
    Expression,
    math::{Arguments, Random},
};

pub(in crate::formats::bedrock) const FRAMES_A_SECOND: u8 = 60;
const TICKS_A_SECOND: f32 = 20.0;
const BLOCKS_A_SECOND: f32 = 2.5;
/// The game's measure of a gait, which is four times the blocks moved in a tick.
const STRIDE: f32 = 4.0 * BLOCKS_A_SECOND / TICKS_A_SECOND;
const WING_RADIANS_A_SECOND: f32 = 20.0;

/// What an entity runs to set its variables: once, and before every frame.
#[derive(Default)]
pub(in crate::formats::bedrock) struct Scripts {
    pub initialize: Vec<Expression>,
    pub pre_animation: Vec<Expression>,
}

/// One moment. Nothing carries over to another, so moments can be evaluated in any order.
pub(in crate::formats::bedrock) struct Scope<'a> {
    pub anim_time: f32,
    life_time: f32,
    this: f32,
    variables: FxHashMap<&'a str, f32>,
    random: Random,
}

impl Scripts {
    pub fn scope(&self, life_time: f32, anim_time: f32) -> Scope<'_> {
        let (variables, random) = (FxHashMap::default(), Random::new(0));
        let mut scope = Scope { anim_time: 0.0, life_time: 0.0, this: 0.0, variables, random };
        scope.run(&self.initialize);
        let random = Random::new(life_time.to_bits().into());
        let mut scope = Scope { anim_time, life_time, random, ..scope };
        scope.run(&self.pre_animation);
        scope
    }

    /// The most steps that making a scope takes.
    pub fn steps(&self) -> u64 {
        self.initialize.iter().chain(&self.pre_animation).map(Expression::steps).sum()
    }

    /// The names that these scripts and `expressions` read, and that nothing gives a value.
    pub fn unknown_names<'a>(
        &'a self,
        expressions: impl Iterator<Item = &'a Expression>,
    ) -> Vec<String> {
        let (mut read, mut assigned) = (BTreeSet::new(), BTreeSet::new());
        for expression in self.initialize.iter().chain(&self.pre_animation).chain(expressions) {
            expression.visit(&mut |part| match part {
                Expression::Name(name) => _ = read.insert(name),
                Expression::Assign(name, _) => _ = assigned.insert(name),
                _ => {}
            });
        }
        let scope = self.scope(0.0, 0.0);
        let unknown = read.difference(&assigned).filter(|name| scope.get(name).is_none());
        unknown.map(ToString::to_string).collect()
    }
}

impl<'a> Scope<'a> {
    /// Always finite: a step that is not, such as a division by zero, gives 0.
    pub fn evaluate(&mut self, expression: &'a Expression, this: f32) -> f32 {
        self.this = this;
        let (ControlFlow::Break(value) | ControlFlow::Continue(value)) = self.step(expression);
        value
    }

    fn run(&mut self, script: &'a [Expression]) {
        for line in script {
            self.evaluate(line, 0.0);
        }
    }

    /// Breaks at a `return`.
    fn step(&mut self, expression: &'a Expression) -> ControlFlow<f32, f32> {
        let value = match expression {
            Expression::Number(number) => *number,
            Expression::This => self.this,
            Expression::Name(name) => self.get(name).unwrap_or(0.0),
            Expression::Assign(name, value) => {
                let value = self.step(value)?;
                self.variables.insert(name, value);
                value
            }
            Expression::OrElse(name, fallback) => match self.get(name) {
                Some(value) => value,
                None => self.step(fallback)?,
            },
            Expression::Binary(apply, sides) => apply(self.step(&sides[0])?, self.step(&sides[1])?),
            Expression::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let outcome = if self.step(condition)? != 0.0 { then } else { otherwise };
                self.step(outcome)?
            }
            Expression::Call(function, arguments) => {
                let mut values = Arguments::default();
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = self.step(argument)?;
                }
                function.apply(values, &mut self.random)
            }
            Expression::Return(value) => return ControlFlow::Break(self.step(value)?),
            Expression::Statements(all) => all.iter().try_fold(0.0, |_, next| self.step(next))?,
        };
        ControlFlow::Continue(if value.is_finite() { value } else { 0.0 })
    }

    fn get(&self, name: &str) -> Option<f32> {
        let Some(query) = name.strip_prefix("query.") else {
            // The game sets this one itself, and walk cycles divide by it.
            let built_in = (name == "variable.gliding_speed_value").then_some(1.0);
            return self.variables.get(name).copied().or(built_in);
        };
        Some(match query {
            "anim_time" => self.anim_time,
            "life_time" => self.life_time,
            "time_stamp" => self.life_time * TICKS_A_SECOND,
            "delta_time" => f32::from(FRAMES_A_SECOND).recip(),
            "ground_speed" => BLOCKS_A_SECOND,
            "walk_distance" => self.life_time * BLOCKS_A_SECOND,
            "modified_move_speed" => STRIDE,
            "modified_distance_moved" => self.life_time * TICKS_A_SECOND * STRIDE,
            "wing_flap_position" => self.life_time * WING_RADIANS_A_SECOND,
            "wing_flap_speed" => 0.5,
            "is_moving" | "is_on_ground" | "is_alive" => 1.0,
            "vertical_speed" | "yaw_speed" | "frame_alpha" => 0.0,
            _ => return None,
        })
    }
}
