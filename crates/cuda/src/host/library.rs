//! The functions of C's library and CUDA's runtime that the prelude cannot write as host code.

use model::Space;

use super::Interpreter;
use super::expression::dereference;
use super::memory::Storage;
use super::value::{Address, Datum, Operand, Place, Value};
use crate::built_in::BuiltIn;
use crate::lower::fold_maths;
use crate::types::{Argument, Constant, Kind, Type};

impl Interpreter<'_> {
    /// `None` if the name is no library function's. One that is `in_prelude` has its own model.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        template: &[Argument],
        operands: &[Operand],
        in_prelude: bool,
    ) -> Option<Operand> {
        let values: Vec<Value> = operands.iter().map(|operand| self.read(operand)).collect();
        let bytes = |at: usize| {
            values.get(at).and_then(Value::whole).and_then(|count| u64::try_from(count).ok())
        };
        let success = Value::from(Constant::int(0));
        // `vector_maths.cuh` overloads these names, but only for vectors.
        let is_arithmetic = operands.iter().all(|operand| operand.as_object().is_none())
            && (name.strip_prefix("make_").and_then(BuiltIn::named).is_some()
                || fold_maths(name, &[], &[]).is_some());
        let result = match (name.trim_end_matches("Async"), &values[..]) {
            ("malloc", [_]) => self.allocation(bytes(0), false),
            ("calloc", [_, _]) => {
                self.allocation(bytes(0).zip(bytes(1)).and_then(|(a, b)| a.checked_mul(b)), true)
            }
            (
                "cudaMalloc" | "cudaMallocManaged" | "cudaMallocHost" | "cudaHostAlloc",
                [to, _, ..],
            ) => {
                let pointer = self.allocation(bytes(1), false);
                self.store(&Place { ty: pointer.ty.clone(), ..dereference(to) }, pointer);
                success
            }
            ("memcpy" | "cudaMemcpy", [to, from, _, ..]) => {
                self.copy(&to.address(), &from.address(), bytes(2));
                success
            }
            ("cudaMemcpyToSymbol", [_, from, _, rest @ ..]) => {
                let Operand::Place(symbol) = &operands[0] else {
                    // The oldest toolkits named it by a string.
                    self.forget_storage(Storage::Global);
                    return Some(success.into());
                };
                match rest.first().map_or(Some(0), Value::whole) {
                    Some(offset) => {
                        self.copy(&symbol.address.after(offset), &from.address(), bytes(2))
                    }
                    None => self.forget_place(symbol),
                }
                success
            }
            ("memset" | "cudaMemset", [to, byte, _, ..]) => {
                if byte.whole() == Some(0) {
                    self.zero(&to.address(), bytes(2))
                } else {
                    self.forget(&to.address(), bytes(2))
                }
                success
            }
            ("exit" | "_exit" | "abort", _) => {
                self.reachable = false;
                Value::default()
            }
            ("__builtin_device", [property]) => {
                let known = property.whole().and_then(|number| self.device_property(number));
                known.map_or_else(Value::default, |number| Constant::size(number).into())
            }
            ("__builtin_unknown", _) => Value::default(),
            _ if in_prelude && !is_arithmetic => return None,
            _ if name.starts_with("make_") => {
                let Some(BuiltIn::Vector(vector)) = BuiltIn::named(&name["make_".len()..]) else {
                    return None;
                };
                let place = self.temporary(Some(self.resolver.vector_type(vector)));
                if operands.len() == vector.count as usize {
                    self.construct(&place, operands, true);
                }
                return Some(place.into());
            }
            _ => return self.plain_call(name, template, operands, &values).map(Operand::Value),
        };
        Some(result.into())
    }

    fn allocation(&mut self, size: Option<u64>, zeroed: bool) -> Value {
        let address = Address::of(self.allocate(Storage::Heap, size, zeroed));
        Value::new(Datum::Pointer(address), Some(Type::from(Kind::Void).pointer()))
    }

    /// By the numbers of `enum __device_property` in `runtime.cuh`.
    fn device_property(&self, number: i64) -> Option<u64> {
        let gpu = self.host.gpu;
        Some(match number {
            0 => gpu.card.sms.into(),
            1 => gpu.capability.0.into(),
            2 => gpu.capability.1.into(),
            3 => gpu.static_shared_capacity(),
            4 => gpu.capacity(Space::Shared),
            5 => u64::from(gpu.card.l2_kb) << 10,
            6 => gpu.threads_per_sm().into(),
            _ => return None,
        })
    }

    /// A function that takes no references, so that it can write only through its pointers.
    fn plain_call(
        &mut self,
        name: &str,
        template: &[Argument],
        operands: &[Operand],
        values: &[Value],
    ) -> Option<Value> {
        let numbers: Option<Vec<Constant>> = values.iter().map(Value::number).collect();
        if let Some(folded) = fold_maths(name, template, &numbers.unwrap_or_default()) {
            return Some(folded.map(Value::from).unwrap_or_default());
        }
        let only_reads = matches!(
            name,
            "assert"
                | "atof"
                | "atoi"
                | "atol"
                | "cudaFree"
                | "cudaFreeHost"
                | "fflush"
                | "fprintf"
                | "free"
                | "printf"
                | "puts"
                | "rand"
                | "srand"
                | "stoi"
                | "strcmp"
                | "to_string"
        );
        let is_runtime = ["cuda", "cublas", "cufft", "curand", "cusparse"].iter().any(|prefix| {
            name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_uppercase))
        });
        let is_c = matches!(
            name,
            "clock_gettime"
                | "fread"
                | "fscanf"
                | "fwrite"
                | "gettimeofday"
                | "scanf"
                | "snprintf"
                | "sprintf"
                | "sscanf"
                | "strtol"
        );
        if !only_reads && (is_runtime || is_c) {
            for operand in operands {
                self.forget_pointee(operand);
            }
        }
        // Every call of the runtime is taken to succeed.
        let returns_status = is_runtime && !name.contains("String") && !name.contains("Desc");
        (only_reads || is_runtime || is_c)
            .then(|| if returns_status { Constant::int(0).into() } else { Value::default() })
    }
}
