//! Giving a compiled kernel its scalars, its pointers and the contents of its arrays.

use ir::{Array, ArrayId, ArrayKind, Constant, InputId, Span};
use model::Shape;
use vm::{Contents, Region, Scalar};

use super::Program;
use crate::diagnostic::{Cause, Error, Origin, Result};
use crate::host;
use crate::index::Index;
use crate::number::Number;

/// Keeps an element's size within what the warp's arithmetic on it can hold.
const LARGEST_ELEMENT: u64 = 1 << 30;

const DECIDES: &str = "an address or a branch depends on it";

fn find<'a, T>(pairs: &'a [(String, T)], name: &str) -> Option<&'a T> {
    pairs.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

/// The values of some code's constant registers in one launch.
pub fn constant_registers<E>(
    constants: &[Constant],
    shape: Shape,
    input: impl Fn(InputId) -> std::result::Result<i64, E>,
    pointer: impl Fn(ArrayId) -> i64,
) -> std::result::Result<Vec<i64>, E> {
    let value = |constant: &Constant| match *constant {
        Constant::Number(number) => Ok(number),
        Constant::BlockDim(axis) => Ok(shape.block[axis.index()].into()),
        Constant::GridDim(axis) => Ok(shape.grid[axis.index()].into()),
        Constant::Input(id) => input(id),
        Constant::Array(id) => Ok(pointer(id)),
    };
    constants.iter().map(value).collect()
}

impl Program {
    /// A scalar as it was typed, or else as the host code gives it, as a register holds it.
    pub(super) fn argument(
        &self,
        name: &str,
        scalar: Scalar,
        args: &[(String, String)],
    ) -> Result<Option<i64>> {
        let refuse = |problem: &str| {
            Error::invalid(Span::default(), format!("the argument `{name}` {problem}"))
                .about(Origin::Argument(name.into()))
        };
        let number = match (find(args, name), find(&self.launch.values, name)) {
            (Some(text), _) => Number::parse(text).ok_or_else(|| refuse("must be a number"))?,
            (None, Some(number)) => *number,
            (None, None) => return Ok(None),
        };
        if scalar.is_float() {
            return Ok(Some(scalar.from_float(number.real())));
        }
        let fits = |whole: &i128| match scalar {
            Scalar::Bool => (0..=1).contains(whole),
            Scalar::U64 => u64::try_from(*whole).is_ok(),
            _ => i128::from(scalar.wrap(*whole as i64)) == *whole,
        };
        let whole = number.exact_integer().filter(fits);
        whole
            .map(|whole| Some(whole as i64))
            .ok_or_else(|| refuse("must be a whole number that its type can hold"))
    }

    pub(super) fn constant_values(
        &self,
        constants: &[Constant],
        shape: Shape,
        args: &[(String, String)],
    ) -> Result<Vec<i64>> {
        let graph = self.graph();
        // They are read in the order of their declaration, so that the first at fault is named.
        let mut inputs = Vec::new();
        for (id, input) in graph.inputs.iter_enumerated() {
            let name = &input.name;
            let is_read = constants.contains(&Constant::Input(id));
            let value = if is_read { self.argument(name, input.scalar, args)? } else { Some(0) };
            inputs.push(value.ok_or_else(|| {
                let message = if input.is_parameter {
                    format!("the argument `{name}` needs a value, since {DECIDES}")
                } else {
                    format!("`{name}` is not declared, and {DECIDES}")
                };
                Error::new(Cause::Missing, Span::default(), message)
                    .about(Origin::Argument(name.clone()))
            })?);
        }
        let pointer = |id: ArrayId| {
            let array = &graph.arrays[id];
            let start = vm::pointer_to(id.index());
            match array.kind {
                ArrayKind::Parameter { .. } if self.launch.nulls.contains(&array.name) => 0,
                ArrayKind::Parameter { .. } => {
                    start.wrapping_add(*find(&self.launch.offsets, &array.name).unwrap_or(&0))
                }
                _ => start,
            }
        };
        constant_registers(constants, shape, |id| Ok(inputs[id.index()]), pointer)
    }

    pub(super) fn regions(
        &self,
        shape: Shape,
        args: &[(String, String)],
        data: &[(String, String)],
    ) -> Result<Vec<Region>> {
        let mut regions = Vec::new();
        for (((id, array), info), &size) in
            self.graph().arrays.iter_enumerated().zip(&self.arrays).zip(&self.sizes)
        {
            let is_read = self.read.contains(id);
            let given = find(data, &array.name).filter(|_| is_read);
            let from_host =
                find(&self.launch.contents, &array.name).filter(|_| is_read && given.is_none());
            let contents = match (given, from_host, &array.initial) {
                (Some(text), ..) => self.typed_contents(array, text.trim(), shape, args)?,
                (_, Some(host::Contents::Bytes { bytes, .. }), _) => {
                    Contents::Bytes(bytes.to_vec())
                }
                (_, Some(host::Contents::Formula(formula)), _) => {
                    self.typed_contents(array, &formula.text, shape, args)?
                }
                (.., Some(bytes)) => Contents::Bytes(bytes.clone()),
                _ if self.deciding.contains(&array.name) => {
                    let message =
                        format!("an address or a branch depends on what `{}` holds", array.name);
                    return Err(Error::new(Cause::Missing, Span::default(), message)
                        .with_hint(
                            "give its contents: identity, shuffled, or a formula in the \
                         element's number `i`",
                        )
                        .about(Origin::Data(array.name.clone())));
                }
                _ => Contents::Unknown,
            };
            regions.push(Region {
                space: array.space,
                start: info.start,
                // Past the end of what the host filled, nothing is known.
                size: match from_host {
                    Some(host::Contents::Bytes { size: filled, .. }) => size.min(*filled),
                    _ => size,
                },
                element_size: array.element.size.clamp(1, LARGEST_ELEMENT) as u32,
                element: array.element.scalar,
                contents,
            });
        }
        Ok(regions)
    }

    fn typed_contents(
        &self,
        array: &Array,
        text: &str,
        shape: Shape,
        args: &[(String, String)],
    ) -> Result<Contents> {
        if text.eq_ignore_ascii_case("shuffled") {
            let length = array.size.map(|size| size / array.element.size.max(1));
            return Ok(Contents::Shuffled(length.unwrap_or(shape.threads()).max(1)));
        }
        let text = if text.eq_ignore_ascii_case("identity") { "i" } else { text };
        let subject = format!("the formula for `{}`", array.name);
        let formula = Index::of(text, Origin::Data(array.name.clone()), None)
            .map_err(|error| error.within(&subject))?;
        let mut values = Vec::new();
        for name in formula.names() {
            values.push(self.argument(name, Scalar::I32, args)?.ok_or_else(|| {
                Error::new(
                    Cause::Missing,
                    Span::default(),
                    format!("{subject} uses `{name}`, which has no value"),
                )
                .with_hint("the element's number is `i`; any other name is an argument")
                .about(Origin::Argument(name.clone()))
            })?);
        }
        Ok(Contents::Formula(Box::new(formula.evaluator(shape, &values)), formula.scalar()))
    }
}
