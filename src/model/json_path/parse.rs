//! Reads a path, and tells where a wrong one goes wrong.

use std::fmt;

use super::{Comparison, Condition, JsonPath, Operator, Step};

/// Filters within filters. A CRD is input, and the stack is small.
const DEEPEST_FILTER: usize = 4;
/// Each member of a union such as `[0,0]` multiplies what a path finds.
const MOST_ALTERNATIVES: usize = 256;

#[derive(Clone, PartialEq, Debug)]
pub struct PathError {
    /// The text up to the place, and from it on.
    before: String,
    after: String,
    expected: &'static str,
}

impl fmt::Display for PathError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { before, after, expected } = self;
        write!(out, "`{before}▸{after}`: expected {expected} at character {}.", before.chars().count() + 1)
    }
}

impl JsonPath {
    /// The braces around it, the `$` and the first dot may each be left out.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let mut parser = Parser::new(text.trim());
        let path = parser.whole_path()?;
        parser.finish("`.`, `[` or the end of the path")?;
        Ok(path)
    }
}

impl Condition {
    /// `.spec.replicas>3`, `.spec.nodeName="a b"`, or a path alone.
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let mut parser = Parser::new(text);
        let condition = Self { path: parser.whole_path()?, comparison: parser.comparison(&[' '])? };
        parser.finish("`.`, `[`, or a comparison such as `>3`")?;
        Ok(condition)
    }
}

pub(super) fn is_in_key(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '/' | ':')
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
    alternatives: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text, depth: 0, alternatives: 1 }
    }

    fn fail<T>(&self, expected: &'static str) -> Result<T, PathError> {
        let before = self.text.strip_suffix(self.rest).unwrap_or("");
        Err(PathError { before: before.into(), after: self.rest.into(), expected })
    }

    fn take(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|letter| !test(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn require(&mut self, sign: &str, expected: &'static str) -> Result<(), PathError> {
        self.skip_spaces();
        if self.take(sign) { Ok(()) } else { self.fail(expected) }
    }

    fn finish(&self, expected: &'static str) -> Result<(), PathError> {
        if self.rest.is_empty() { Ok(()) } else { self.fail(expected) }
    }

    fn whole_path(&mut self) -> Result<JsonPath, PathError> {
        let is_in_braces = self.take("{");
        self.take("$");
        let mut steps = if self.rest.starts_with(['.', '[']) { Vec::new() } else { vec![self.key()?] };
        steps.extend(self.steps()?);
        if is_in_braces {
            self.require("}", "`}`")?;
        }
        Ok(JsonPath(steps))
    }

    fn steps(&mut self) -> Result<Vec<Step>, PathError> {
        let mut steps = Vec::new();
        loop {
            if self.take("[") {
                steps.push(self.bracketed()?);
                self.require("]", "`]`")?;
            } else if self.take(".") {
                if self.take(".") {
                    steps.push(Step::Descendants);
                }
                if !self.rest.starts_with('[') {
                    steps.push(self.key()?);
                }
            } else {
                return Ok(steps);
            }
        }
    }

    fn key(&mut self) -> Result<Step, PathError> {
        if self.take("*") {
            return Ok(Step::Children);
        }
        let mut key = self.take_while(is_in_key).to_owned();
        while self.take("\\") {
            key.push(self.any_letter("a character after the backslash")?);
            key += self.take_while(is_in_key);
        }
        if key.is_empty() { self.fail("the name of a field") } else { Ok(Step::Keys(vec![key])) }
    }

    fn any_letter(&mut self, expected: &'static str) -> Result<char, PathError> {
        let mut letters = self.rest.chars();
        let Some(letter) = letters.next() else { return self.fail(expected) };
        self.rest = letters.as_str();
        Ok(letter)
    }

    fn bracketed(&mut self) -> Result<Step, PathError> {
        self.skip_spaces();
        if self.take("*") {
            return Ok(Step::Children);
        }
        if self.take("?") {
            return self.filter();
        }
        if self.rest.starts_with(['"', '\'']) {
            let first = self.quoted()?;
            return self.union(first, Self::quoted).map(Step::Keys);
        }
        let start = self.number();
        if self.take(":") {
            let end = self.number();
            return match if self.take(":") { self.number().unwrap_or(1) } else { 1 } {
                stride @ 1.. => Ok(Step::Slice { start, end, stride: stride as usize }),
                _ => self.fail("a step above 0"),
            };
        }
        let Some(first) = start else { return self.fail("an index, `*`, a quoted key or a filter `?(@.…)`") };
        self.union(first, |parser| parser.number().map_or_else(|| parser.fail("an index"), Ok)).map(Step::Indexes)
    }

    fn union<T>(&mut self, first: T, member: fn(&mut Self) -> Result<T, PathError>) -> Result<Vec<T>, PathError> {
        let mut members = vec![first];
        while self.take(",") {
            self.skip_spaces();
            if self.alternatives * members.len() >= MOST_ALTERNATIVES {
                return self.fail("fewer alternatives");
            }
            members.push(member(self)?);
        }
        self.alternatives *= members.len();
        Ok(members)
    }

    fn number(&mut self) -> Option<i64> {
        let before = self.rest;
        let number = self.take_while(|letter| letter.is_ascii_digit() || letter == '-').parse::<i32>().ok();
        if number.is_none() {
            self.rest = before;
        }
        number.map(i64::from)
    }

    fn quoted(&mut self) -> Result<String, PathError> {
        if !self.rest.starts_with(['"', '\'']) {
            return self.fail("a quote");
        }
        let quote = self.any_letter("a quote")?;
        let mut text = String::new();
        loop {
            match self.any_letter("a closing quote")? {
                '\\' => text.push(self.any_letter("a closing quote")?),
                letter if letter == quote => return Ok(text),
                letter => text.push(letter),
            }
        }
    }

    fn filter(&mut self) -> Result<Step, PathError> {
        if self.depth == DEEPEST_FILTER {
            return self.fail("no further filter inside these");
        }
        self.require("(", "`(`")?;
        self.require("@", "`@`")?;
        self.depth += 1;
        let condition = Condition { path: JsonPath(self.steps()?), comparison: self.comparison(&[' ', ')'])? };
        self.depth -= 1;
        self.require(")", "`)`")?;
        Ok(Step::Filter(condition))
    }

    /// A value without quotes stops at one of `ends`.
    fn comparison(&mut self, ends: &[char]) -> Result<Option<Comparison>, PathError> {
        let Some((operator, rest)) = Operator::split(self.rest.trim_start()) else { return Ok(None) };
        self.rest = rest.trim_start();
        if self.rest.starts_with(['"', '\'']) {
            return Ok(Some(Comparison { operator, value: self.quoted()? }));
        }
        if self.rest.starts_with(['=', '<', '>', '~']) {
            return self.fail("a value");
        }
        match self.take_while(|letter| !ends.contains(&letter)) {
            "" => self.fail("a value"),
            value => Ok(Some(Comparison { operator, value: value.into() })),
        }
    }
}
