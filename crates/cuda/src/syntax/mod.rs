//! Text in; a tree and its errors out.

pub mod ast;
pub mod keyword;
pub mod lexer;
mod literal;
mod parser;
mod prelude;
mod preprocessor;
mod writes;

use ir::{FileId, Span};
use model::Capability;

use self::ast::{Expr, Item, Name, Position, TypeOrValue};
use self::lexer::Token;
use self::parser::Parser;
pub use self::parser::{KnownNames, Unparsed};
use self::prelude::Prelude;
use self::preprocessor::Preprocessor;
pub use self::preprocessor::is_toolkit_header;
pub use self::writes::Writes;
use crate::diagnostic::{Cause, Error, Result};
use crate::files::{Files, SourceMap};
use crate::limits::MAX_SOURCE_BYTES;
use crate::paste::{self, Paste};

/// What a file is read with, besides its own text.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub files: &'a dyn Files,
    /// Macros with their bodies, as `-D` gives them.
    pub defines: &'a [(String, String)],
}

/// A file with its headers, after the built-in declarations.
#[derive(Debug, Default)]
pub struct Unit {
    pub items: Vec<Item>,
    /// Mistakes in device code, and in the host code around launches.
    pub errors: Vec<Error>,
    /// Declarations that could not be parsed.
    pub unparsed: Vec<Unparsed>,
    /// Statements that could not be parsed, by the kernel that they launch.
    pub broken_launches: Vec<(Name, Error)>,
    pub names: KnownNames,
    pub writes: Writes,
    /// The macros that the file defines.
    pub macros: Vec<Name>,
    pub has_launches: bool,
    /// Whether it asks for `__CUDA_ARCH__`, so that the host reads it differently.
    pub depends_on_device: bool,
    /// Names that decided an `#if` by being undefined, though a missing header may define them.
    pub doubtful_macros: Vec<Name>,
    /// The user's own headers that were not found.
    pub missing_headers: Vec<String>,
    /// Whether it includes CuTe or CUTLASS, whose names are mostly used without their namespace.
    pub uses_cutlass: bool,
}

fn check_length(text: &str) -> Result<()> {
    if text.len() <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    let message = format!("the text is longer than {} KB", MAX_SOURCE_BYTES >> 10);
    Err(Error::limit(Span::default(), message).with_hint("paste only the kernel and what it uses"))
}

/// Finds the CUDA in a text.
pub fn read_paste(text: &str) -> Result<Paste> {
    check_length(text)?;
    paste::read(text).map_err(|foreign| {
        let span = Span::new(FileId::MAIN, foreign.span.clone());
        Error::new(Cause::Unsupported, span, foreign.message()).with_hint(foreign.hint())
    })
}

/// Parses a source as nvcc does for a GPU or, given none, for the host.
pub fn parse_file(
    paste: &Paste,
    sources: &mut SourceMap,
    device: Option<Capability>,
    environment: Environment,
) -> Result<Unit> {
    let mut tokens = lexer::tokens(paste.text(), FileId::MAIN);
    for token in &mut tokens {
        token.span = Span::new(FileId::MAIN, paste.original(token.span.range()));
    }
    let prelude = Prelude::get();
    let mut preprocessor = Preprocessor::new(prelude.macros.clone(), sources, environment.files);
    if let Some(Capability(major, minor)) = device {
        let arch = u32::from(major) * 100 + u32::from(minor) * 10;
        preprocessor.run_built_in(&format!("#define __CUDA_ARCH__ {arch}"))?;
    }
    for (name, body) in environment.defines {
        preprocessor
            .run_built_in(&format!("#define {name} {}", body.replace(['\r', '\n'], " ")))?;
    }
    preprocessor.run(&tokens)?;
    let output = preprocessor.finish();

    let mut parser = Parser::new(&output.tokens, prelude.names.clone(), prelude.end);
    parser.packing = output.packing;
    let mut unit = parser.file();
    unit.items.splice(..0, prelude.items.iter().cloned());
    unit.writes = Writes::find(&output.tokens, prelude.end);
    unit.macros =
        output.macros.into_keys().filter(|name| !prelude.macros.contains_key(name)).collect();
    unit.depends_on_device = output.depends_on_device;
    unit.doubtful_macros = output.doubtful_macros;
    unit.missing_headers = output.missing_headers;
    unit.uses_cutlass = output.uses_cutlass;
    Ok(unit)
}

fn field_tokens(text: &str) -> Result<Vec<Token>> {
    check_length(text)?;
    Ok(lexer::tokens(text, FileId::MAIN))
}

/// After every declaration, so that a field's text can name any of them.
const LAST: Position = Position(u32::MAX / 2);

/// Parses a whole text as one expression.
pub fn parse_expression(text: &str) -> Result<Expr> {
    Parser::new(&field_tokens(text)?, KnownNames::default(), LAST).whole(Parser::assignment)
}

/// Parses a whole text as a type or a constant, which may use the names that a file declares.
pub fn parse_template_argument(text: &str, names: &KnownNames) -> Result<TypeOrValue> {
    Parser::new(&field_tokens(text)?, names.clone(), LAST).whole(Parser::template_argument)
}
