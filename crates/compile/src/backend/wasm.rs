//! From code to a WebAssembly module, which imports the memory and the table of functions and exports `run`.

use super::abi::{FAULT, Metering, OUT_OF_FUEL, PARAMETERS, poll_limits};
use super::code_size::step_count;
use super::register_allocation;
use crate::ir::{Binary, Inst};
use crate::layout::low_bits;
use crate::schedule::{Code, Emit, Numbers, Operand, Phi, Register, Step};
use std::mem::offset_of;
use unmaze_search::Edge;
use wasm_encoder::ValType::{I32, I64};
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection, InstructionSink,
    MemArg, MemoryType, Module, RefType, TableType, TypeSection,
};

// The parameters, and then the other locals. Those of the registers follow.
const STATE: u32 = 0;
const STATES_LEFT: u32 = 1;
const DATA: u32 = 2;
const TARGET: u32 = 3;
const EDGE: u32 = 4;
const POSITION: u32 = 5;
const EMITTED: u32 = 6;
const IS_AVAILABLE: u32 = 7;
const FUEL: u32 = 8;
const FIRST_REGISTER: u32 = 9;

// The types of functions.
const RUN: u32 = 0;
const POLL: u32 = 1;
const OPERATION: u32 = 2;

struct Translator<'a> {
    code: &'a Code,
    has_edges: bool,
    metering: Metering,
    bytes: Vec<u8>,
    /// The local of each register, from [`FIRST_REGISTER`].
    slots: Vec<u32>,
    locals: u32,
    /// The address of each array and its room, a power of two; and the address of the next.
    arrays: hashbrown::HashMap<Register, (usize, usize)>,
    next_array: usize,
}

/// `arrays` is the address of as many words as the code's arrays take.
pub(super) fn translate(code: &Code, has_edges: bool, metering: Metering, arrays: usize) -> Vec<u8> {
    let (slots, count) = register_allocation::assign(code);
    let locals = FIRST_REGISTER + count as u32;
    let mut translator = Translator {
        code,
        has_edges,
        metering,
        bytes: Vec::new(),
        slots,
        locals,
        arrays: Default::default(),
        next_array: arrays,
    };
    translator.function();
    let mut function = Function::new([(FUEL - EMITTED, I32), (translator.locals - FUEL, I64)]);
    function.raw(translator.bytes);

    let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
    types.ty().function([I32; PARAMETERS], [I32]);
    types.ty().function([], [I64]);
    types.ty().function([I64; 2], [I64]);
    let memory = MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let table = TableType { element_type: RefType::FUNCREF, table64: false, minimum: 0, maximum: None, shared: false };
    let mut module = Module::new();
    module
        .section(&types)
        .section(imports.import("engine", "memory", memory).import("engine", "table", table))
        .section(FunctionSection::new().function(RUN))
        .section(ExportSection::new().export("run", ExportKind::Func, 0))
        .section(CodeSection::new().function(&function));
    module.finish()
}

fn at(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: 2, memory_index: 0 }
}

// The rare cases of these operations are left to Rust.
extern "C" fn divide(a: i64, b: i64) -> i64 {
    Binary::Divide.apply(a, b)
}

extern "C" fn remainder(a: i64, b: i64) -> i64 {
    Binary::Remainder.apply(a, b)
}

extern "C" fn multiply_overflows(a: i64, b: i64) -> i64 {
    Binary::MultiplyOverflows.apply(a, b)
}

impl Translator<'_> {
    fn ins(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.bytes)
    }

    fn local(&self, register: Register) -> u32 {
        FIRST_REGISTER + self.slots[register as usize]
    }

    fn new_local(&mut self) -> u32 {
        self.locals += 1;
        self.locals - 1
    }

    fn push(&mut self, operand: Operand) -> InstructionSink<'_> {
        match operand {
            Operand::Number(number) => _ = self.ins().i64_const(number),
            Operand::Register(register) => {
                let local = self.local(register);
                self.ins().local_get(local);
            }
        }
        self.ins()
    }

    fn push_both(&mut self, a: Operand, b: Operand) -> InstructionSink<'_> {
        self.push(a);
        self.push(b)
    }

    fn add_to(&mut self, local: u32, number: i32) {
        self.ins().local_get(local).i32_const(number).i32_add().local_set(local);
    }

    /// Builds a loop. `is_over` leaves an `i32` on the stack.
    fn build_loop(&mut self, is_over: impl FnOnce(&mut Self), body: impl FnOnce(&mut Self)) {
        self.ins().block(BlockType::Empty).loop_(BlockType::Empty);
        is_over(self);
        self.ins().br_if(1);
        body(self);
        self.ins().br(0).end().end();
    }

    fn function(&mut self) {
        let (code, fuel) = (self.code, self.metering.fuel());
        self.ins().i64_const(fuel).local_set(FUEL);
        self.build_loop(
            |this| _ = this.ins().local_get(STATES_LEFT).i32_eqz(),
            |this| {
                this.steps(&code.steps);
                this.add_to(STATE, 8 * code.words as i32);
                this.add_to(POSITION, 1);
                this.add_to(STATES_LEFT, -1);
            },
        );
        self.ins().local_get(EMITTED).end();
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Set(register, inst) => {
                    self.inst(*inst);
                    let local = self.local(*register);
                    self.ins().local_set(local);
                }
                Step::Emit(emit) => self.emit(emit),
                Step::Fault(condition) => {
                    self.push(*condition).i32_wrap_i64().if_(BlockType::Empty).i32_const(FAULT as i32).return_().end();
                }
                Step::If(condition, steps) => {
                    self.push(*condition).i32_wrap_i64().if_(BlockType::Empty);
                    self.steps(steps);
                    self.ins().end();
                }
                Step::Array(register, elements) => {
                    let array = self.store_array(elements.len(), |this, position| _ = this.push(elements[position]));
                    self.arrays.insert(*register, array);
                }
                Step::For(register, numbers, steps) => self.for_each(self.local(*register), numbers, |this| {
                    if this.metering == Metering::Poll {
                        this.use_fuel(steps);
                    }
                    this.steps(steps);
                }),
                Step::While(phis, steps) => {
                    self.set_phis(phis, |phi| phi.first);
                    self.build_loop(
                        |this| _ = this.push(Operand::Register(phis[0].register)).i64_eqz(),
                        |this| {
                            this.use_fuel(steps);
                            this.steps(steps);
                            this.set_phis(phis, |phi| phi.next);
                        },
                    );
                }
            }
        }
    }

    /// All are read before any is set.
    fn set_phis(&mut self, phis: &[Phi], value: fn(&Phi) -> Operand) {
        phis.iter().for_each(|phi| _ = self.push(value(phi)));
        for phi in phis.iter().rev() {
            let local = self.local(phi.register);
            self.ins().local_set(local);
        }
    }

    fn store_array(&mut self, count: usize, push: impl Fn(&mut Self, usize)) -> (usize, usize) {
        let (address, room) = (self.next_array, count.next_power_of_two());
        self.next_array += 8 * room;
        for position in 0..count {
            self.ins().i32_const(0);
            push(self, position);
            self.ins().i64_store(at(address + 8 * position));
        }
        (address, room)
    }

    /// Replaces the index on the stack by its offset among `count` words. A mask keeps it inside.
    fn offset(&mut self, count: usize) -> InstructionSink<'_> {
        self.ins().i32_wrap_i64().i32_const(count as i32 - 1).i32_and().i32_const(3).i32_shl();
        self.ins()
    }

    fn counted_loop(&mut self, counter: u32, count: usize, body: impl FnOnce(&mut Self)) {
        self.ins().i64_const(0).local_set(counter);
        self.build_loop(
            |this| _ = this.ins().local_get(counter).i64_const(count as i64).i64_ge_u(),
            |this| {
                body(this);
                this.ins().local_get(counter).i64_const(1).i64_add().local_set(counter);
            },
        );
    }

    fn for_each(&mut self, number: u32, Numbers { count, filter }: &Numbers, body: impl FnOnce(&mut Self)) {
        if filter.is_empty() {
            return self.counted_loop(number, *count as usize, body);
        }
        // The masks keep the number of edges within the room that was reserved.
        let (address, room) = self.store_array(filter.len(), |this, word| {
            this.push(filter[word]).i64_const(low_bits(count.saturating_sub(64 * word as u32)) as i64).i64_and();
        });
        let (word, rest) = (self.new_local(), self.new_local());
        self.counted_loop(word, filter.len(), |this| {
            this.ins().local_get(word);
            this.offset(room).i64_load(at(address)).local_set(rest);
            this.build_loop(
                |this| _ = this.ins().local_get(rest).i64_eqz(),
                |this| {
                    this.ins()
                        .local_get(rest)
                        .i64_ctz()
                        .local_get(word)
                        .i64_const(6)
                        .i64_shl()
                        .i64_or()
                        .local_set(number);
                    this.ins().local_get(rest).local_get(rest).i64_const(1).i64_sub().i64_and().local_set(rest);
                    body(this);
                },
            );
        });
    }

    /// Charges for one iteration of a loop with these steps.
    fn use_fuel(&mut self, steps: &[Step]) {
        let (metering, mut ins) = (self.metering, self.ins());
        ins.local_get(FUEL).i64_const(1 + step_count(steps)).i64_sub().local_tee(FUEL);
        ins.i64_const(0).i64_lt_s().if_(BlockType::Empty);
        if metering == Metering::GiveUp {
            ins.i32_const(OUT_OF_FUEL as i32).return_();
        } else {
            ins.i32_const(poll_limits as *const () as i32).call_indirect(0, POLL).i32_wrap_i64();
            ins.if_(BlockType::Empty).i32_const(FAULT as i32).return_().end();
            ins.i64_const(metering.fuel()).local_set(FUEL);
        }
        ins.end();
    }

    /// Writes the edge whether or not it is available, and counts it only if it is: there is no branch to mispredict.
    fn emit(&mut self, emit: &Emit) {
        self.push(emit.condition).i32_wrap_i64().i32_const(1).i32_and().local_set(IS_AVAILABLE);
        for (word, &operand) in emit.target.iter().enumerate() {
            self.ins().local_get(TARGET);
            self.push(operand).i64_store(at(8 * word));
        }
        self.advance(TARGET, 8 * emit.target.len());
        if self.has_edges {
            self.ins().local_get(EDGE).local_get(POSITION).i32_store(at(offset_of!(Edge, from)));
            for (operand, offset) in [(emit.id, offset_of!(Edge, id)), (emit.cost, offset_of!(Edge, cost))] {
                self.ins().local_get(EDGE);
                self.push(operand).i64_store32(at(offset));
            }
            self.advance(EDGE, size_of::<Edge>());
        }
        self.advance(EMITTED, 1);
    }

    fn advance(&mut self, local: u32, size: usize) {
        self.ins().local_get(local).local_get(IS_AVAILABLE).i32_const(size as i32).i32_mul().i32_add().local_set(local);
    }

    /// Leaves the value on the stack.
    fn inst(&mut self, inst: Inst<Operand>) {
        let code = self.code;
        match inst {
            Inst::Field(field, _) => {
                self.ins().local_get(STATE).i64_load(at(8 * field.word as usize));
                self.ins().i64_const(field.shift.into()).i64_shr_u().i64_const(low_bits(field.bits) as i64).i64_and();
            }
            Inst::Binary(op, a, b) => self.binary(op, a, b),
            Inst::CountOnes(a) => _ = self.push(a).i64_popcnt(),
            Inst::TrailingZeros(a) => _ = self.push(a).i64_ctz(),
            Inst::Select(condition, a, b) => {
                self.push_both(b, a);
                self.push(condition).i64_eqz().select();
            }
            Inst::Lookup { table, index, base } => {
                let table = &code.tables[table.0 as usize];
                self.push(index).i64_const(base).i64_sub();
                self.offset(table.len()).i64_load(at(table.as_ptr() as usize));
            }
            Inst::Data { index, .. } => {
                self.push(index);
                self.offset(code.data_words).local_get(DATA).i32_add().i64_load(at(0));
            }
            Inst::Load { array: Operand::Register(array), index } => {
                let (address, room) = self.arrays[&array];
                self.push(index);
                self.offset(room).i64_load(at(address));
            }
            _ => unreachable!("these are operands or steps of their own"),
        }
    }

    fn binary(&mut self, op: Binary, a: Operand, b: Operand) {
        let mut ins = self.push_both(a, b);
        match op {
            Binary::Add => _ = ins.i64_add(),
            Binary::Subtract => _ = ins.i64_sub(),
            Binary::Multiply => _ = ins.i64_mul(),
            Binary::And => _ = ins.i64_and(),
            Binary::Or => _ = ins.i64_or(),
            Binary::Xor => _ = ins.i64_xor(),
            Binary::ShiftLeft => _ = ins.i64_shl(),
            Binary::ShiftRight => _ = ins.i64_shr_u(),
            Binary::ShiftRightSigned => _ = ins.i64_shr_s(),
            Binary::Equal => _ = ins.i64_eq().i64_extend_i32_u(),
            Binary::NotEqual => _ = ins.i64_ne().i64_extend_i32_u(),
            Binary::Less => _ = ins.i64_lt_s().i64_extend_i32_u(),
            Binary::LessOrEqual => _ = ins.i64_le_s().i64_extend_i32_u(),
            Binary::Min => _ = self.push_both(a, b).i64_lt_s().select(),
            Binary::Max => _ = self.push_both(a, b).i64_gt_s().select(),
            Binary::AddOverflows | Binary::SubtractOverflows => {
                // The result is on the wrong side of `a` for the sign of `b`.
                let is_sum = op == Binary::AddOverflows;
                _ = if is_sum { ins.i64_add() } else { ins.i64_sub() };
                let mut ins = self.push(a);
                _ = if is_sum { ins.i64_lt_s() } else { ins.i64_gt_s() };
                self.push(b).i64_const(0).i64_lt_s().i32_ne().i64_extend_i32_u();
            }
            Binary::Divide | Binary::Remainder => {
                ins.i64_const(1).i64_sub().i64_or();
                self.push(b).i64_or().i64_const(0).i64_ge_s().if_(BlockType::Result(I64));
                let mut ins = self.push_both(a, b);
                _ = if op == Binary::Divide { ins.i64_div_u() } else { ins.i64_rem_u() };
                self.or_else_call(if op == Binary::Divide { divide } else { remainder }, a, b);
            }
            Binary::MultiplyOverflows => {
                // No two numbers below 2³¹ overflow.
                ins.i64_or().i64_const(31).i64_shr_u().i64_eqz().if_(BlockType::Result(I64)).i64_const(0);
                self.or_else_call(multiply_overflows, a, b);
            }
        }
    }

    /// Ends an `if` with a call for its other case.
    fn or_else_call(&mut self, operation: extern "C" fn(i64, i64) -> i64, a: Operand, b: Operand) {
        self.ins().else_();
        self.push_both(a, b).i32_const(operation as *const () as i32).call_indirect(0, OPERATION).end();
    }
}
