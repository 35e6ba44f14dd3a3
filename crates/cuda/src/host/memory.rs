//! The host's variables and allocations, as far as their contents are known.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::fill::Formula;
use super::value::{Address, Datum, HostVariable, Offset, Operand, Place, Value};
use crate::types::{Constant, Kind, Type};

/// The most bytes in one number or pointer.
const WIDEST: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId {
    /// Those on the stack sort last, so that a scope's can be cut off together.
    on_stack: bool,
    number: u32,
    pub is_variable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Stack,
    Global,
    /// An allocation, on the host or on the device.
    Heap,
}

#[derive(Clone, PartialEq)]
struct Cell {
    size: i64,
    value: Value,
}

#[derive(Clone, PartialEq)]
struct Object {
    storage: Storage,
    size: Option<u64>,
    /// By their offsets. No two overlap.
    cells: BTreeMap<i64, Cell>,
    /// Whether the bytes in no cell are zero, as opposed to unknown.
    zeroed: bool,
    /// What a long loop has filled it with. Only a kernel reads that, and any write ends it.
    formula: Option<Formula>,
}

/// Objects are shared between copies until one is written, so a copy for a branch is cheap.
#[derive(Clone, Default, PartialEq)]
pub struct Memory(BTreeMap<ObjectId, Rc<Object>>);

/// All that an array holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// It ends in zeros if `bytes` is shorter than it.
    Bytes {
        bytes: Rc<[u8]>,
        size: u64,
    },
    Formula(Formula),
}

impl Object {
    fn unknown(storage: Storage, size: Option<u64>) -> Self {
        Self { storage, size, cells: BTreeMap::new(), zeroed: false, formula: None }
    }

    fn is_unknown(&self) -> bool {
        !self.zeroed && self.cells.is_empty() && self.formula.is_none()
    }

    /// The cells that hold any of these bytes.
    fn overlapping(&self, start: i64, size: i64) -> impl Iterator<Item = (i64, &Cell)> {
        let near =
            self.cells.range(start.saturating_sub(WIDEST)..start.saturating_add(size.max(0)));
        near.map(|(&at, cell)| (at, cell))
            .filter(move |(at, cell)| at.saturating_add(cell.size) > start)
    }

    /// Takes out the cells that hold any of these bytes. What is left of one is unknown.
    fn clear(&mut self, start: i64, size: i64) {
        let gone: Vec<(i64, i64)> =
            self.overlapping(start, size).map(|(at, cell)| (at, cell.size)).collect();
        for (at, length) in gone {
            self.cells.remove(&at);
            self.zeroed &= at >= start && at.saturating_add(length) <= start.saturating_add(size);
        }
    }
}

impl Memory {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Ends the variables from this number on.
    pub fn pop_stack(&mut self, number: u32) {
        self.0.split_off(&ObjectId { on_stack: true, number, is_variable: false });
    }

    /// Keeps only what is also true of another state. Gives the work that this took.
    pub fn join(&mut self, other: &Self) -> usize {
        let mut work = other.len() / 4;
        for (id, theirs) in &other.0 {
            let Some(mine) = self.0.get_mut(id) else {
                // What only one side has allocated can be reached only from that side.
                if theirs.storage == Storage::Heap {
                    self.0.insert(*id, theirs.clone());
                }
                continue;
            };
            if Rc::ptr_eq(mine, theirs) {
                continue;
            }
            work += mine.cells.len() + theirs.cells.len();
            let mine = Rc::make_mut(mine);
            mine.formula.take_if(|formula| Some(&*formula) != theirs.formula.as_ref());
            mine.zeroed &= theirs.zeroed && mine.cells.keys().eq(theirs.cells.keys());
            mine.cells.retain(|at, cell| match theirs.cells.get(at) {
                Some(other) if other.size == cell.size => {
                    cell.value = cell.value.either(&other.value);
                    true
                }
                _ => false,
            });
        }
        work
    }

    /// Whether every object of an earlier state still holds what it held.
    pub fn still_holds(&self, earlier: &Self) -> bool {
        earlier
            .0
            .iter()
            .all(|(id, old)| self.0.get(id).is_none_or(|new| Rc::ptr_eq(old, new) || old == new))
    }

    pub fn forget(&mut self, id: ObjectId) {
        if let Some(object) = self.0.get_mut(&id).filter(|it| !it.is_unknown()) {
            *object = Rc::new(Object::unknown(object.storage, object.size));
        }
    }

    pub fn size_of(&self, id: ObjectId) -> Option<u64> {
        self.0.get(&id)?.size
    }

    pub fn fill(&mut self, id: ObjectId, formula: Formula) {
        if let Some(object) = self.0.get_mut(&id) {
            let formula = Some(formula);
            *object = Rc::new(Object { formula, ..Object::unknown(object.storage, object.size) });
        }
    }

    fn forget_all(&mut self, storage: Storage) {
        let ids: Vec<ObjectId> =
            self.0.iter().filter(|(_, it)| it.storage == storage).map(|(id, _)| *id).collect();
        for id in ids {
            self.forget(id);
        }
    }

    /// All of an object's bytes, if they are known.
    pub fn contents(&self, id: ObjectId) -> Option<Contents> {
        /// More than a loop that is run to its end can fill.
        const LONGEST: usize = 1 << 16;
        let object = self.0.get(&id)?;
        if let Some(formula) = &object.formula {
            return Some(Contents::Formula(formula.clone()));
        }
        let mut bytes = Vec::new();
        for (&at, cell) in &object.cells {
            let at = usize::try_from(at)
                .ok()
                .filter(|&at| at < LONGEST && (object.zeroed || at == bytes.len()))?;
            let number = cell.value.number()?;
            bytes.resize(at, 0);
            bytes.extend(
                &number.ty.scalar().encode(number.bits).to_le_bytes()[..cell.size as usize],
            );
        }
        let size = object
            .size
            .filter(|&size| size > 0 && (object.zeroed || size == bytes.len() as u64))?;
        Some(Contents::Bytes { bytes: bytes.into(), size })
    }
}

impl Interpreter<'_> {
    pub(super) fn size_of(&self, ty: Option<&Type>) -> Option<u64> {
        self.resolver.size_of(ty?, ir::Span::default()).ok()
    }

    pub(super) fn allocate(
        &mut self,
        storage: Storage,
        size: Option<u64>,
        zeroed: bool,
    ) -> ObjectId {
        let id = ObjectId {
            on_stack: storage == Storage::Stack,
            number: self.objects_made,
            is_variable: storage != Storage::Heap,
        };
        self.objects_made += 1;
        self.memory.0.insert(id, Rc::new(Object { zeroed, ..Object::unknown(storage, size) }));
        id
    }

    pub(super) fn temporary(&mut self, ty: Option<Type>) -> Place {
        Place::new(Address::of(self.allocate(Storage::Stack, None, false)), ty)
    }

    fn cell_size(ty: Option<&Type>) -> i64 {
        ty.and_then(Type::scalar).map_or(WIDEST, |scalar| scalar.size().into())
    }

    /// An operand's one value: loaded if it is in a place, and a pointer if it is an array.
    pub(super) fn read(&self, operand: &Operand) -> Value {
        let place = match operand {
            Operand::Value(value) => return value.clone(),
            Operand::Place(place) => place,
        };
        let ty = place.ty.as_ref().map(Type::decayed);
        if let Some(Type { kind: Kind::Array(..), .. }) = place.ty {
            return Value::new(Datum::Pointer(place.address.clone()), ty);
        }
        if let Some(typed) = self.overridden(place.variable.as_ref(), ty.as_ref()) {
            return typed;
        }
        let mut value = self.load(&place.address, ty.as_ref()).unwrap_or(Value::unknown(ty));
        value.origin = value.origin.or(place.variable.clone());
        value
    }

    /// The value that was typed for a variable.
    pub(super) fn overridden(
        &self,
        variable: Option<&HostVariable>,
        ty: Option<&Type>,
    ) -> Option<Value> {
        let (variable, number) = self.host.overrides.iter().find(|(it, _)| Some(it) == variable)?;
        Some(Value { origin: Some(variable.clone()), ..Constant::from(*number).into() }.to(ty))
    }

    fn load(&self, address: &Address, ty: Option<&Type>) -> Option<Value> {
        let Offset::Bytes(at) = address.offset else { return None };
        let object = self.memory.0.get(&address.object?)?;
        let size = Self::cell_size(ty);
        let Some((start, cell)) = object.overlapping(at, size).next() else {
            return object.zeroed.then(|| Value::from(Constant::int(0)).to(ty));
        };
        // A cell is read only as what it was written as.
        let is_float = |ty: Option<&Type>| ty.and_then(Type::primitive).map(|it| it.is_float());
        let fits =
            start == at && cell.size == size && is_float(ty) == is_float(cell.value.ty.as_ref());
        match ty {
            None if start == at => Some(cell.value.clone()),
            _ => fits.then(|| cell.value.clone().to(ty)),
        }
    }

    /// The object and offset that a write starts at. If they are not known,
    /// all that it may hit is forgotten.
    fn writable(&mut self, address: &Address) -> Option<(&mut Object, i64)> {
        let Some(id) = address.object else {
            if address.may_be_variable {
                self.forget_everything();
            }
            self.forget_storage(Storage::Heap);
            return None;
        };
        let Offset::Bytes(at) = address.offset else {
            self.memory.forget(id);
            return None;
        };
        let object = self.memory.0.get_mut(&id)?;
        if Rc::strong_count(object) > 1 {
            self.resolver.budget.spend(object.cells.len());
        }
        let object = Rc::make_mut(object);
        object.formula = None;
        Some((object, at))
    }

    /// Stores one value, converted to the place's type.
    pub(super) fn store(&mut self, place: &Place, mut value: Value) -> Value {
        value = value.to(place.ty.as_ref());
        let size = Self::cell_size(place.ty.as_ref());
        if let Some((object, at)) = self.writable(&place.address) {
            object.clear(at, size);
            object.cells.insert(at, Cell { size, value: value.clone() });
        }
        value
    }

    /// Makes some bytes unknown, or given no size, the whole of their object.
    pub(super) fn forget(&mut self, address: &Address, size: Option<u64>) {
        match (size, address.object) {
            (None, Some(id)) => self.memory.forget(id),
            _ => {
                if let Some((object, at)) = self.writable(address) {
                    object.clear(at, size.unwrap_or(0) as i64);
                    object.zeroed = false;
                }
            }
        }
    }

    pub(super) fn forget_storage(&mut self, storage: Storage) {
        self.resolver.budget.spend(self.memory.len() / 4);
        self.memory.forget_all(storage);
    }

    pub(super) fn forget_place(&mut self, place: &Place) {
        if place.is_aggregate() || place.ty.is_none() {
            self.forget(&place.address, self.size_of(place.ty.as_ref()));
        } else {
            self.store(place, Value::default());
        }
    }

    /// Zeroes some bytes, if they are the whole of their object, and otherwise forgets them.
    pub(super) fn zero(&mut self, address: &Address, size: Option<u64>) {
        self.forget(address, size);
        if let Some((object, 0)) = self.writable(address)
            && object.cells.is_empty()
            && (object.storage == Storage::Stack || size.is_some() && size >= object.size)
        {
            object.zeroed = true;
        }
    }

    pub(super) fn copy(&mut self, to: &Address, from: &Address, size: Option<u64>) {
        let source = from.object.and_then(|id| self.memory.0.get(&id)).cloned();
        let (Some(source), &Offset::Bytes(start), Some(size)) = (source, &from.offset, size) else {
            return self.forget(to, size);
        };
        let Some((target, at)) = self.writable(to) else { return };
        let size = size as i64;
        target.clear(at, size);
        let replaces_all = at == 0 && target.size.is_some_and(|all| all as i64 <= size);
        target.zeroed = source.zeroed && (target.zeroed || replaces_all);
        if replaces_all && start == 0 && source.size >= target.size {
            target.formula.clone_from(&source.formula);
        }
        let mut copied = 0;
        for (offset, cell) in source.overlapping(start, size) {
            let is_whole =
                offset >= start && offset.saturating_add(cell.size) <= start.saturating_add(size);
            if is_whole {
                target.cells.insert(at.wrapping_add(offset.wrapping_sub(start)), cell.clone());
            }
            target.zeroed &= is_whole;
            copied += 1;
        }
        self.resolver.budget.spend(copied);
    }
}
