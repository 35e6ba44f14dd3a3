//! Directives: conditionals, headers and pragmas. Macros are expanded in `expand`.

mod condition;
mod expand;

use std::rc::Rc;

use ir::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::condition::is_toolkit_header;
use self::expand::Macro;
use super::lexer::{self, Name, Token, TokenKind};
use crate::diagnostic::{Error, Result};
use crate::files::{Files, Header, SourceMap};
use crate::limits::{MAX_HEADER_BYTES, MAX_NESTING};
use crate::spelling::suggestion;

/// Unlike the prelude it is read only where it is included, since other programs define the same
/// operators for themselves.
const VECTOR_MATHS: &str = include_str!("../../../prelude/vector_maths.cuh");

pub type Macros = FxHashMap<Name, Rc<Macro>>;

/// From the token of this number on, fields are aligned to at most so many bytes.
#[derive(Clone, Copy, Debug)]
pub struct Packing {
    pub from: usize,
    pub most: Option<u64>,
}

#[derive(Default)]
pub struct Output {
    pub tokens: Vec<Token>,
    pub macros: Macros,
    pub packing: Vec<Packing>,
    pub depends_on_device: bool,
    pub doubtful_macros: Vec<Name>,
    pub missing_headers: Vec<String>,
    pub uses_cutlass: bool,
}

/// An `#if` that has not ended.
struct Conditional {
    span: Span,
    active: bool,
    /// No later branch can be active.
    settled: bool,
}

pub struct Preprocessor<'a> {
    output: Output,
    sources: &'a mut SourceMap,
    files: &'a dyn Files,
    conditionals: Vec<Conditional>,
    /// The macros being expanded, which are not expanded again inside themselves.
    expanding: Vec<Name>,
    macro_tokens: usize,
    header_bytes: usize,
    header_depth: usize,
    /// Headers that have `#pragma once` or an include guard, with the guard's name.
    read_once: FxHashMap<FileId, Option<Name>>,
    has_vector_maths: bool,
    /// Names that the text itself defines or undefines, wherever it does.
    own_macros: FxHashSet<Name>,
    saved_packing: Vec<Option<u64>>,
}

impl<'a> Preprocessor<'a> {
    pub fn new(macros: Macros, sources: &'a mut SourceMap, files: &'a dyn Files) -> Self {
        Self {
            output: Output { macros, ..Output::default() },
            sources,
            files,
            conditionals: Vec::new(),
            expanding: Vec::new(),
            macro_tokens: 0,
            header_bytes: 0,
            header_depth: 0,
            read_once: FxHashMap::default(),
            has_vector_maths: false,
            own_macros: FxHashSet::default(),
            saved_packing: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Output {
        self.output.doubtful_macros.retain(|name| !self.own_macros.contains(name));
        self.output
    }

    pub fn run_built_in(&mut self, text: &str) -> Result<()> {
        self.run(&lexer::tokens(text, FileId::BUILT_IN))
    }

    /// Reads the tokens of one file.
    pub fn run(&mut self, mut tokens: &[Token]) -> Result<()> {
        let outer = std::mem::take(&mut self.conditionals);
        let is_directive = |token: &Token| token.starts_line && token.is("#");
        while let [first, rest @ ..] = tokens {
            let length;
            if is_directive(first) {
                length = rest.iter().take_while(|token| !token.starts_line).count();
                self.directive(first, &rest[..length])?;
            } else {
                length = rest.iter().take_while(|token| !is_directive(token)).count();
                if self.is_active() {
                    let expanded = self.expand(&tokens[..=length], 0)?;
                    self.output.tokens.extend(expanded);
                }
            }
            tokens = &rest[length..];
        }
        match std::mem::replace(&mut self.conditionals, outer).last() {
            Some(open) => Err(Error::invalid(open.span, "this `#if` has no `#endif`")),
            None => Ok(()),
        }
    }

    fn is_active(&self) -> bool {
        self.conditionals.last().is_none_or(|conditional| conditional.active)
    }

    fn directive(&mut self, hash: &Token, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        let span = word.span;
        let whole = hash.span.to(line[rest.len()].span);
        match &*word.text {
            "if" | "ifdef" | "ifndef" => {
                let active = self.is_active() && self.holds(word, rest)?;
                let settled = active || !self.is_active();
                self.conditionals.push(Conditional { span, active, settled });
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                let Some(open) = self.conditionals.pop() else {
                    return Err(Error::invalid(
                        span,
                        format!("this `#{}` has no `#if`", word.text),
                    ));
                };
                if !word.is("endif") {
                    let active = !open.settled && (word.is("else") || self.holds(word, rest)?);
                    let settled = open.settled || active;
                    self.conditionals.push(Conditional { active, settled, ..open });
                }
            }
            _ if !self.is_active() => {}
            "define" => {
                let (name, definition) = Macro::parse(span, rest)?;
                self.own_macros.insert(name.clone());
                self.output.macros.insert(name, Rc::new(definition));
            }
            "undef" => {
                if let Some(name) = rest.first() {
                    self.own_macros.insert(name.text.clone());
                    self.output.macros.remove(&name.text);
                }
            }
            "include" => self.include(whole, rest)?,
            "pragma" => self.pragma(span, rest)?,
            "error" => return Err(Error::invalid(whole, "the file stops here with `#error`")),
            "line" | "warning" => {}
            other => {
                let directives =
                    ["define", "elif", "else", "endif", "ifdef", "ifndef", "include", "pragma"];
                let error = Error::invalid(span, format!("`#{other}` is not a directive"));
                match suggestion(other, directives) {
                    _ if !word.is_joined => {} // A heading, or a Python comment.
                    Some(hint) => return Err(error.with_hint(hint)),
                    None => return Err(error),
                }
            }
        }
        Ok(())
    }

    /// The name in `"name"` or `<name>`, and whether it is quoted.
    fn header_name(tokens: &[Token]) -> Option<(String, bool)> {
        let (first, rest) = tokens.split_first()?;
        if first.kind == TokenKind::Text {
            return Some((first.text.trim_matches('"').to_owned(), true));
        }
        let inside = rest.iter().take_while(|token| !token.is(">"));
        first.is("<").then(|| (inside.map(|token| &*token.text).collect(), false))
    }

    fn find_header(&self, name: &str, quoted: bool, directive: Span) -> Option<Header> {
        self.files.header(name, quoted, self.sources.path(directive.file))
    }

    fn include(&mut self, directive: Span, line: &[Token]) -> Result<()> {
        let written = match Self::header_name(line) {
            Some(written) => Some(written),
            None => Self::header_name(&self.expand(line, 0)?),
        };
        // A forum may have taken `<stdio.h>` for a tag, and left a bare `#include`.
        let Some((name, quoted)) = written else { return Ok(()) };
        let Some(header) = self.find_header(&name, quoted, directive) else {
            return self.do_without(name, quoted);
        };
        let length = header.text.len();
        let file = self.sources.add(header, directive);
        match self.read_once.get(&file) {
            Some(None) => return Ok(()),
            Some(Some(guard)) if self.output.macros.contains_key(guard) => return Ok(()),
            _ => {}
        }
        self.header_bytes += length;
        if self.header_bytes > MAX_HEADER_BYTES {
            let message = format!("the headers come to more than {} MB", MAX_HEADER_BYTES >> 20);
            return Err(Error::limit(directive, message));
        }
        if self.header_depth == MAX_NESTING {
            let message = format!("headers are nested more than {MAX_NESTING} deep");
            return Err(Error::limit(directive, message).with_hint("add `#pragma once`"));
        }
        let tokens = lexer::tokens(self.sources.text(file), file);
        if let Some(guard) = include_guard(&tokens) {
            self.read_once.insert(file, Some(guard));
        }
        self.header_depth += 1;
        self.run(&tokens)?;
        self.header_depth -= 1;
        Ok(())
    }

    /// Goes on without a header that is not at hand.
    fn do_without(&mut self, name: String, quoted: bool) -> Result<()> {
        let file_name = name.rsplit('/').next().unwrap_or(&name);
        if matches!(file_name, "helper_math.h" | "cutil_math.h") {
            if !std::mem::replace(&mut self.has_vector_maths, true) {
                self.run_built_in(VECTOR_MATHS)?;
            }
        } else if name.starts_with("cute/") || name.starts_with("cutlass/") {
            self.output.uses_cutlass = true;
        } else if quoted && !is_toolkit_header(&name) {
            self.output.missing_headers.push(name);
        }
        Ok(())
    }

    fn pragma(&mut self, span: Span, line: &[Token]) -> Result<()> {
        let [word, rest @ ..] = line else { return Ok(()) };
        match &*word.text {
            "once" => {
                self.read_once.insert(span.file, None);
            }
            "unroll" => {
                let count = self.expand(rest, 0)?;
                self.output.tokens.extend(unroll_tokens(span, count));
            }
            "pack" => self.pack(&rest.iter().map(|token| &*token.text).collect::<Vec<_>>()),
            _ => {}
        }
        Ok(())
    }

    fn pack(&mut self, words: &[&str]) {
        let current = self.output.packing.last().and_then(|packing| packing.most);
        let given = words.iter().find_map(|word| word.parse::<u64>().ok());
        let given = given.filter(|bytes| bytes.is_power_of_two());
        let most = if words.contains(&"pop") {
            self.saved_packing.pop().flatten()
        } else if words.contains(&"push") {
            self.saved_packing.push(current);
            given.or(current)
        } else {
            given
        };
        self.output.packing.push(Packing { from: self.output.tokens.len(), most });
    }
}

fn unroll_tokens(span: Span, count: Vec<Token>) -> Vec<Token> {
    let mut tokens = vec![
        Token::new(TokenKind::Unroll, "#pragma unroll", span),
        Token::new(TokenKind::Symbol, "(", span),
    ];
    tokens.extend(count);
    tokens.push(Token::new(TokenKind::Symbol, ")", span));
    tokens
}

/// The name in an `#ifndef` whose `#endif` ends the file.
fn include_guard(tokens: &[Token]) -> Option<Name> {
    let [hash, word, name, ..] = tokens else { return None };
    if !hash.is("#") || !word.is("ifndef") {
        return None;
    }
    let mut depth = 0;
    for (at, pair) in tokens.windows(2).enumerate().filter(|(_, pair)| pair[0].is("#")) {
        match &*pair[1].text {
            "if" | "ifdef" | "ifndef" => depth += 1,
            "else" | "elif" if depth == 1 => return None,
            "endif" if depth == 1 => return (at + 2 == tokens.len()).then(|| name.text.clone()),
            "endif" => depth -= 1,
            _ => {}
        }
    }
    None
}
