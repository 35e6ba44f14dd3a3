//! Arithmetic functions.

use ir::{Graph, Op, Routine, Value};
use model::Space;
use vm::{Operator, Scalar};

use super::Call;
use crate::built_in::Primitive;
use crate::diagnostic::Result;
use crate::lower::context::Context;
use crate::lower::operand::{Operand, Typed};
use crate::types::{Argument, Constant};

#[derive(Clone, Copy, Debug)]
pub struct Maths {
    function: Function,
    works_in: WorksIn,
}

#[derive(Clone, Copy, Debug)]
enum Function {
    Unary(Operator),
    Binary(Operator),
    Absolute,
    /// Its result may feed data, but no address or branch.
    Unmodelled(fn(Scalar) -> Routine),
}

/// The type that the arguments are converted to.
#[derive(Clone, Copy, Debug)]
enum WorksIn {
    Common,
    /// The common type, or `double` if that is an integer.
    Real,
    Exactly(Primitive),
}

impl Maths {
    pub fn named(name: &str) -> Option<Self> {
        use Primitive::{LongLong, UnsignedInt, UnsignedLongLong};
        use WorksIn::{Common, Exactly};

        let (function, works_in) = match name {
            "min" => (Function::Binary(Operator::Min), Common),
            "max" => (Function::Binary(Operator::Max), Common),
            "umin" => (Function::Binary(Operator::Min), Exactly(UnsignedInt)),
            "umax" => (Function::Binary(Operator::Max), Exactly(UnsignedInt)),
            "llmin" => (Function::Binary(Operator::Min), Exactly(LongLong)),
            "llmax" => (Function::Binary(Operator::Max), Exactly(LongLong)),
            "ullmin" => (Function::Binary(Operator::Min), Exactly(UnsignedLongLong)),
            "ullmax" => (Function::Binary(Operator::Max), Exactly(UnsignedLongLong)),
            "abs" => (Function::Absolute, Common),
            "labs" | "llabs" => (Function::Absolute, Exactly(LongLong)),
            "__popc" => (Function::Unary(Operator::CountOnes), Exactly(UnsignedInt)),
            "__popcll" => (Function::Unary(Operator::CountOnes), Exactly(UnsignedLongLong)),
            "__clz" => (Function::Unary(Operator::LeadingZeros), Exactly(UnsignedInt)),
            "__clzll" => (Function::Unary(Operator::LeadingZeros), Exactly(UnsignedLongLong)),
            "__brev" => (Function::Unary(Operator::ReverseBits), Exactly(UnsignedInt)),
            "__brevll" => (Function::Unary(Operator::ReverseBits), Exactly(UnsignedLongLong)),
            _ => match Function::real(name) {
                Some(function) => (function, WorksIn::Real),
                // `sqrtf` and the fast `__expf` are single precision, whatever they are given.
                None => {
                    let plain = name.strip_prefix("__").unwrap_or(name).strip_suffix('f')?;
                    (Function::real(plain)?, Exactly(Primitive::Float))
                }
            },
        };
        Some(Self { function, works_in })
    }

    /// The type that it works in, given the arguments' types or the one in `<…>`.
    fn working_type(self, types: &[Primitive]) -> Option<Primitive> {
        let common = types.iter().copied().reduce(Primitive::common)?.promoted();
        Some(match self.works_in {
            WorksIn::Exactly(ty) => ty,
            WorksIn::Real if !common.is_float() => Primitive::Double,
            WorksIn::Real | WorksIn::Common => common,
        })
    }

    fn result_type(self, working: Primitive) -> Primitive {
        match self.function {
            Function::Unary(Operator::CountOnes | Operator::LeadingZeros) => Primitive::Int,
            _ => working,
        }
    }

    pub fn lower(self, context: &mut Context, call: Call) -> Result<Option<Operand>> {
        let types: Option<Vec<Primitive>> =
            call.arguments.iter().map(|it| it.ty().primitive()).collect();
        let given = call.given_type().and_then(|ty| ty.primitive());
        let Some(ty) = types.and_then(|types| given.or(self.working_type(&types))) else {
            return Ok(None);
        };
        let mut values = Vec::new();
        for argument in call.arguments {
            let number = context.read(argument)?;
            values.push(context.convert(&number, &ty.into())?);
        }
        let builder = &mut context.builder;
        let scalar = ty.scalar();
        let value = match (self.function, &values[..]) {
            (Function::Unary(operator), &[a]) => {
                let is_fast = call.name.starts_with("__");
                if !is_fast && reads_table(builder.graph(), operator, ty, a) {
                    builder.uncounted(Space::Global, &[]);
                }
                builder.unary(operator, scalar, a)
            }
            (Function::Binary(operator), &[a, b]) => builder.binary(operator, scalar, a, b),
            (Function::Absolute, &[a]) if !scalar.is_signed() && !scalar.is_float() => a,
            (Function::Absolute, &[a]) => {
                let negated = builder.binary(Operator::Sub, scalar, Value::ZERO, a);
                builder.binary(Operator::Max, scalar, a, negated)
            }
            (Function::Unmodelled(routine), _) => {
                if context.keeps_values {
                    // What stands in for one function must differ from what stands in for another.
                    values.push(builder.constant(vm::Random::seed_of(call.name)));
                }
                builder.result_of(routine(scalar), &values)
            }
            _ => return Ok(None),
        };
        Ok(Some(Typed::new(value, self.result_type(ty)).into()))
    }
}

/// Whether CUDA's library is likely to read a table in global memory for this call. A sine or a
/// cosine always does in double precision. In single precision it does for an angle of 105,615 or
/// more, which is what a whole number such as the thread's index comes to.
fn reads_table(graph: &Graph, operator: Operator, ty: Primitive, angle: Value) -> bool {
    if !matches!(operator, Operator::Sin | Operator::Cos) || graph.constant(angle).is_some() {
        return false;
    }
    ty == Primitive::Double
        || matches!(graph[angle].op, Op::Unary(Operator::Convert(from), _) if !from.is_float())
}

/// The same functions for host code. `None` if the name is none of them, and `Some(None)` if its
/// value is not known, as when it is given no constants.
pub fn fold_maths(
    name: &str,
    template: &[Argument],
    arguments: &[Constant],
) -> Option<Option<Constant>> {
    let maths = Maths::named(name)?;
    let types: Vec<Primitive> = arguments.iter().map(|argument| argument.ty).collect();
    let given = Call { name, template, arguments: &[] }.given_type().and_then(|ty| ty.primitive());
    let Some(ty) = given.or(maths.working_type(&types)) else { return Some(None) };
    let scalar = ty.scalar();
    let values: Vec<i64> = arguments.iter().map(|argument| argument.to(ty).bits).collect();
    let bits = match (maths.function, &values[..]) {
        (Function::Unary(operator), &[a]) => Some(operator.apply(scalar, a, 0)),
        (Function::Binary(operator), &[a, b]) => Some(operator.apply(scalar, a, b)),
        (Function::Absolute, &[a]) if scalar.is_signed() || scalar.is_float() => {
            Some(Operator::Max.apply(scalar, a, Operator::Sub.apply(scalar, 0, a)))
        }
        _ => None,
    };
    Some(bits.map(|bits| Constant { ty: maths.result_type(ty), bits }))
}

impl Function {
    /// One of `<math.h>`'s, by its name for doubles.
    fn real(name: &str) -> Option<Self> {
        Some(match name {
            "fmin" => Self::Binary(Operator::Min),
            "fmax" => Self::Binary(Operator::Max),
            "pow" => Self::Binary(Operator::Pow),
            "fmod" => Self::Binary(Operator::Rem),
            "fabs" => Self::Absolute,
            "sqrt" => Self::Unary(Operator::Sqrt),
            "floor" => Self::Unary(Operator::Floor),
            "ceil" => Self::Unary(Operator::Ceil),
            "round" => Self::Unary(Operator::Round),
            "rint" | "nearbyint" => Self::Unary(Operator::RoundEven),
            "exp" => Self::Unary(Operator::Exp),
            "log" => Self::Unary(Operator::Log),
            "log2" => Self::Unary(Operator::Log2),
            "sin" => Self::Unary(Operator::Sin),
            "cos" => Self::Unary(Operator::Cos),
            "copysign" | "fdim" | "ldexp" | "logb" | "nextafter" | "scalbn" => {
                Self::Unmodelled(|_| Routine::Short)
            }
            "acos" | "acosh" | "asin" | "asinh" | "atan" | "atan2" | "atanh" | "cbrt" | "cosh"
            | "cospi" | "erf" | "erfinv" | "exp10" | "expm1" | "hypot" | "log10" | "log1p"
            | "norm3d" | "rcbrt" | "remainder" | "rhypot" | "sinh" | "sinpi" | "tan" | "tanh" => {
                Self::Unmodelled(Routine::Series)
            }
            "erfc" | "erfcinv" | "lgamma" | "normcdf" | "normcdfinv" | "tgamma" => {
                Self::Unmodelled(Routine::LongSeries)
            }
            _ => return None,
        })
    }
}
