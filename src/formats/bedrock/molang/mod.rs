//! Molang, the expression language of Bedrock's animations.

mod math;
mod parser;
mod scope;
#[cfg(test)]
mod tests;
mod tokens;

use math::Function;
pub(super) use scope::{FRAMES_A_SECOND, Scope, Scripts};

type Operation = fn(f32, f32) -> f32;

/// Names are in lower case, with their namespace spelt out.
pub(super) enum Expression {
    Number(f32),
    This,
    /// A variable or a query.
    Name(String),
    Assign(String, Box<Self>),
    /// `name ?? fallback`
    OrElse(String, Box<Self>),
    Binary(Operation, Box<[Self; 2]>),
    /// A condition and its two outcomes, of which one is evaluated.
    Conditional(Box<[Self; 3]>),
    Call(Function, Vec<Self>),
    Return(Box<Self>),
    Statements(Vec<Self>),
}

impl Expression {
    /// The most steps that evaluating it takes.
    pub fn steps(&self) -> u64 {
        let mut steps = 0;
        self.visit(&mut |part| {
            let is_dice = matches!(part, Self::Call(Function::Dice { .. }, _));
            steps += if is_dice { math::MAX_DICE as u64 } else { 1 };
        });
        steps
    }

    /// Calls `visitor` with this and everything in it.
    fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Self)) {
        visitor(self);
        let parts = match self {
            Self::Number(_) | Self::This | Self::Name(_) => &[][..],
            Self::Assign(_, part) | Self::OrElse(_, part) | Self::Return(part) => {
                std::slice::from_ref(&**part)
            }
            Self::Binary(_, parts) => &parts[..],
            Self::Conditional(parts) => &parts[..],
            Self::Call(_, parts) | Self::Statements(parts) => parts,
        };
        parts.iter().for_each(|part| part.visit(visitor));
    }
}
