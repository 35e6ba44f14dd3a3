//! The functions that cannot be written in CUDA, or that have an overload for every type.
//! All others are in the prelude.

mod maths;
mod memory;
mod tensor;

use ir::Value;
use model::Space;

use self::maths::Maths;
pub use self::maths::fold_maths;
use self::memory::Memory;
use self::tensor::Tensor;
use super::context::Context;
use super::operand::{Operand, Place, Typed};
use crate::built_in::{BuiltIn, Primitive, Vector};
use crate::diagnostic::Result;
use crate::types::{Argument, Kind, Type};

/// The intrinsics that a misspelt function is compared with.
pub const OFTEN_MISSPELT: &[&str] = &[
    "__ldg",
    "__syncthreads",
    "__syncwarp",
    "__threadfence",
    "atomicAdd",
    "atomicCAS",
    "atomicExch",
    "atomicMax",
    "atomicMin",
    "expf",
    "fabsf",
    "fmaxf",
    "fminf",
    "make_float2",
    "make_float4",
    "max",
    "min",
    "printf",
    "sqrtf",
];

#[derive(Clone, Copy, Debug)]
pub enum Intrinsic {
    Maths(Maths),
    Memory(Memory),
    Tensor(Tensor),
    /// `make_float4` and its kin.
    MakeVector(Vector),
    Barrier,
    Fence,
    /// `__builtin_shuffle(value, lane)`, for a value of any type.
    Shuffle,
    Ballot,
    /// Keeps its arguments alive, as `printf` does.
    Print,
    /// A value that is not modelled, of the type in `<…>` or else `long long`.
    Unknown,
    /// The same, from a call that uses memory in this space in a way that is not counted.
    Uncounted(Space),
    /// A call of the runtime from a kernel, which touches no array and is taken to succeed.
    Runtime,
    /// A hint to the compiler, or a pause.
    Ignored,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: &'a str,
    pub template: &'a [Argument],
    pub arguments: &'a [Operand],
}

impl Call<'_> {
    /// The type in `<…>`.
    fn given_type(&self) -> Option<&Type> {
        match self.template.first()? {
            Argument::Type(ty) => Some(ty),
            _ => None,
        }
    }

    fn numbers(&self, context: &mut Context) -> Result<Vec<Value>> {
        let mut numbers = Vec::new();
        for argument in self.arguments {
            numbers.extend(match argument {
                Operand::Place(array @ Place { ty: Type { kind: Kind::Array(..), .. }, .. })
                    if context.builder.is_in_registers(array.address) =>
                {
                    context.load(array)?
                }
                _ => context.numbers_of(argument)?,
            });
        }
        Ok(numbers)
    }
}

impl Intrinsic {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "__syncthreads" => Self::Barrier,
            "__syncwarp" | "__threadfence" | "__threadfence_block" | "__threadfence_system" => {
                Self::Fence
            }
            "__builtin_shuffle" => Self::Shuffle,
            "__ballot" => Self::Ballot,
            // In a kernel, this waits for the kernels that it has launched, and always succeeds.
            "printf" | "assert" | "cudaDeviceSynchronize" => Self::Print,
            "cudaStreamCreateWithFlags"
            | "cudaStreamDestroy"
            | "cudaGetLastError"
            | "cudaPeekAtLastError"
            | "cudaGraphSetConditional" => Self::Runtime,
            "clock" | "clock64" | "__builtin_unknown" => Self::Unknown,
            "__builtin_uncounted_shared" => Self::Uncounted(Space::Shared),
            "__builtin_uncounted_global" => Self::Uncounted(Space::Global),
            "__builtin_assume" | "__builtin_unreachable" | "__nanosleep" | "__trap" | "__brkpt" => {
                Self::Ignored
            }
            _ if is_texture_function(name) => Self::Uncounted(Space::Global),
            _ => match name.strip_prefix("make_").and_then(BuiltIn::named) {
                Some(BuiltIn::Vector(vector)) => Self::MakeVector(vector),
                _ => Memory::named(name)
                    .map(Self::Memory)
                    .or_else(|| Tensor::named(name).map(Self::Tensor))
                    .or_else(|| Maths::named(name).map(Self::Maths))?,
            },
        })
    }

    /// `None` if it does not take these arguments, and some function of the user's may.
    pub fn lower(self, context: &mut Context, call: Call) -> Result<Option<Operand>> {
        Ok(Some(match (self, call.arguments) {
            (Self::Maths(maths), _) => return maths.lower(context, call),
            (Self::Memory(memory), _) => return memory.lower(context, call.arguments),
            (Self::Tensor(tensor), _) => return tensor.lower(context, call),
            (Self::MakeVector(vector), _) => return make_vector(context, vector, call.arguments),
            (Self::Barrier, []) => {
                context.builder.barrier();
                Operand::void()
            }
            (Self::Fence, _) => {
                context.builder.fence();
                Operand::void()
            }
            (Self::Shuffle, [value, lane]) => {
                let lane = context.read(lane)?.value;
                let numbers = context.numbers_of(value)?;
                let moved: Vec<Value> =
                    numbers.into_iter().map(|it| context.builder.shuffle(it, lane)).collect();
                context.materialise(value.ty().decayed(), &moved)?.into()
            }
            (Self::Ballot, [condition]) => {
                let condition = context.read(condition)?;
                let condition = context.convert(&condition, &Primitive::Bool.into())?;
                Typed::new(context.builder.ballot(condition), Primitive::UnsignedInt).into()
            }
            (Self::Print, _) => {
                let numbers = call.numbers(context)?;
                context.builder.keep_alive(&numbers);
                Typed::zero().into()
            }
            (Self::Unknown, _) => {
                let numbers = call.numbers(context)?;
                let value = context.builder.unknown(&numbers);
                filled(
                    context,
                    call.given_type().cloned().unwrap_or(Primitive::LongLong.into()),
                    value,
                )?
            }
            (Self::Uncounted(space), _) => {
                let numbers = call.numbers(context)?;
                if call.name.ends_with("write") {
                    context.builder.keep_alive(&numbers);
                }
                let value = context.builder.uncounted(space, &numbers);
                filled(
                    context,
                    call.given_type().cloned().unwrap_or(Primitive::Float.into()),
                    value,
                )?
            }
            (Self::Runtime, _) => {
                let numbers = call.numbers(context)?;
                // A handle that it is given to fill in stays in its register.
                let builder = &mut context.builder;
                let read: Vec<Value> =
                    numbers.into_iter().filter(|&it| !builder.is_in_registers(it)).collect();
                builder.keep_alive(&read);
                Typed::zero().into()
            }
            (Self::Ignored, _) => Operand::void(),
            _ => return Ok(None),
        }))
    }
}

/// `tex2D`, `tex1Dfetch`, `surf2Dwrite` and the rest of their large family.
fn is_texture_function(name: &str) -> bool {
    let shape = name.strip_prefix("tex").or(name.strip_prefix("surf"));
    shape.is_some_and(|shape| {
        ["1D", "2D", "3D", "Cubemap"].iter().any(|start| shape.starts_with(start))
    })
}

/// A temporary with one value in each of its numbers.
fn filled(context: &mut Context, ty: Type, value: Value) -> Result<Operand> {
    let values = vec![value; context.leaves(&ty)?.len()];
    context.materialise(ty, &values).map(Operand::Place)
}

/// As in NVIDIA's `helper_math.h`, one number fills every field.
fn make_vector(
    context: &mut Context,
    vector: Vector,
    arguments: &[Operand],
) -> Result<Option<Operand>> {
    let count = vector.count as usize;
    if arguments.len() != count && arguments.len() != 1
        || arguments.iter().any(|it| it.ty().primitive().is_none())
    {
        return Ok(None);
    }
    let mut values = Vec::new();
    for argument in arguments {
        let number = context.read(argument)?;
        values.push(context.convert(&number, &vector.element.into())?);
    }
    values.resize(count, values[0]);
    let ty = context.resolver.vector_type(vector);
    context.materialise(ty, &values).map(|place| Some(place.into()))
}
