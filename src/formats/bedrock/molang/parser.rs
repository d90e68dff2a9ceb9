//! From text to an [`Expression`], by precedence climbing.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde_json_lenient::Value;

use super::{Expression, Operation, math::Function, tokens};

/// Together, these two bound every recursion over an expression.
const MAX_BYTES: usize = 2048;
const MAX_DEPTH: usize = 64;

type Parsed = Result<Expression, String>;

impl Expression {
    /// From a number, a boolean, or from Molang in a string.
    pub fn read(value: &Value) -> Result<Self, String> {
        match value {
            Value::Number(number) => Ok(Self::Number(number.as_f64().unwrap_or_default() as f32)),
            Value::Bool(flag) => Ok(Self::Number(f32::from(*flag))),
            Value::String(text) => Self::parse(text),
            _ => Err("a value is neither a number nor an expression".into()),
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        const QUOTED_CHARACTERS: usize = 80;
        parse(text).map_err(|problem| format!("`{text:.QUOTED_CHARACTERS$}` {problem}"))
    }
}

/// The error completes a sentence that starts with the text.
fn parse(text: &str) -> Parsed {
    if text.len() > MAX_BYTES {
        return Err(format!("is longer than {MAX_BYTES} bytes"));
    }
    Parser { rest: &text.to_ascii_lowercase(), depth: 0 }.statements("")
}

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Statement,
    Fallback,
    Conditional,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Power,
    Prefix,
}

fn operator(token: &str) -> Option<(Binding, Operation)> {
    Some(match token {
        "||" => (Binding::Or, |a, b| f32::from(a != 0.0 || b != 0.0)),
        "&&" => (Binding::And, |a, b| f32::from(a != 0.0 && b != 0.0)),
        "==" => (Binding::Equality, |a, b| f32::from(a == b)),
        "!=" => (Binding::Equality, |a, b| f32::from(a != b)),
        "<" => (Binding::Comparison, |a, b| f32::from(a < b)),
        "<=" => (Binding::Comparison, |a, b| f32::from(a <= b)),
        ">" => (Binding::Comparison, |a, b| f32::from(a > b)),
        ">=" => (Binding::Comparison, |a, b| f32::from(a >= b)),
        "+" => (Binding::Sum, |a, b| a + b),
        "-" => (Binding::Sum, |a, b| a - b),
        "*" => (Binding::Product, |a, b| a * b),
        "/" => (Binding::Product, |a, b| a / b),
        // These two are GeckoLib's.
        "%" => (Binding::Product, |a, b| if b == 0.0 { a } else { a % b }),
        "^" => (Binding::Power, f32::powf),
        _ => return None,
    })
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Up to and including the token `end`.
    fn statements(&mut self, end: &str) -> Parsed {
        let mut statements = Vec::new();
        while !self.eat(end) {
            if !self.eat(";") {
                statements.push(self.expression(Binding::Statement)?);
                if self.peek() != end {
                    self.expect(";")?;
                }
            }
        }
        Ok(Expression::Statements(statements))
    }

    /// Takes the operators that bind more tightly than `outer`.
    fn expression(&mut self, outer: Binding) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("is nested more than {MAX_DEPTH} deep"));
        }
        let mut left = self.operand()?;
        loop {
            left = if let Some((own, apply)) = operator(self.peek()).filter(|(own, _)| *own > outer)
            {
                self.next();
                Expression::Binary(apply, [left, self.expression(own)?].into())
            } else if outer < Binding::Conditional && self.eat("?") {
                let then = self.expression(Binding::Statement)?;
                let otherwise = match self.eat(":") {
                    true => self.expression(Binding::Fallback)?,
                    false => Expression::Number(0.0),
                };
                Expression::Conditional([left, then, otherwise].into())
            } else if outer < Binding::Fallback && self.eat("??") {
                match (left, self.expression(Binding::Statement)?) {
                    (Expression::Name(name), fallback) => Expression::OrElse(name, fallback.into()),
                    (always_set, _) => always_set,
                }
            } else {
                self.depth -= 1;
                return Ok(left);
            };
        }
    }

    fn operand(&mut self) -> Parsed {
        let prefixed = |parser: &mut Self, apply: Operation| {
            let operands = [Expression::Number(0.0), parser.expression(Binding::Prefix)?];
            Ok(Expression::Binary(apply, operands.into()))
        };
        match self.next() {
            "-" => prefixed(self, |zero, value| zero - value),
            "!" => prefixed(self, |zero, value| f32::from(value == zero)),
            "+" => self.expression(Binding::Prefix),
            "(" => {
                let inner = self.expression(Binding::Statement)?;
                self.expect(")").map(|()| inner)
            }
            "{" => self.statements("}"),
            "return" => Ok(Expression::Return(self.expression(Binding::Statement)?.into())),
            "this" => Ok(Expression::This),
            "true" => Ok(Expression::Number(1.0)),
            "false" => Ok(Expression::Number(0.0)),
            // Strings can only be compared, so a number that an `f32` holds exactly will do.
            text if text.len() > 1 && text.starts_with('\'') => {
                Ok(Expression::Number((FxBuildHasher.hash_one(text) as u32 >> 8) as f32))
            }
            name if name.starts_with(|first: char| first.is_ascii_alphabetic()) => self.named(name),
            number => (number.strip_suffix('f').unwrap_or(number).parse())
                .map(Expression::Number)
                .map_err(|_| unexpected(number)),
        }
    }

    fn named(&mut self, name: &str) -> Parsed {
        let (namespace, member) = name.split_once('.').ok_or_else(|| unexpected(name))?;
        let arguments = self.arguments()?;
        let variable = match namespace {
            "math" | "m" => {
                let function = Function::named(member, arguments.len())?;
                return Ok(Expression::Call(function, arguments));
            }
            "query" | "q" => return Ok(Expression::Name(format!("query.{member}"))),
            "variable" | "v" => format!("variable.{member}"),
            "temp" | "t" => format!("temp.{member}"),
            "context" | "c" => format!("context.{member}"),
            _ => return Err(unexpected(name)),
        };
        Ok(match self.eat("=") {
            true => Expression::Assign(variable, self.expression(Binding::Statement)?.into()),
            false => Expression::Name(variable),
        })
    }

    fn arguments(&mut self) -> Result<Vec<Expression>, String> {
        let mut arguments = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                if !arguments.is_empty() {
                    self.expect(",")?;
                }
                arguments.push(self.expression(Binding::Statement)?);
            }
        }
        Ok(arguments)
    }

    fn peek(&self) -> &'a str {
        tokens::split_first(self.rest).0
    }

    fn next(&mut self) -> &'a str {
        let token;
        (token, self.rest) = tokens::split_first(self.rest);
        token
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek() == token && self.next() == token
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(unexpected(self.peek())) }
    }
}

fn unexpected(token: &str) -> String {
    if token.is_empty() { "ends too soon".into() } else { format!("has an unexpected `{token}`") }
}
