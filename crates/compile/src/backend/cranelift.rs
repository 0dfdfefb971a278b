//! From code to Cranelift's IR.

use super::abi::{FAULT, Metering, OUT_OF_FUEL, poll_limits};
use super::code_size::{max_loop_steps, step_count};
use crate::ir::{Binary, Inst};
use crate::layout::low_bits;
use crate::schedule::{Code, Emit, Numbers, Operand, Register, Step};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use std::mem::offset_of;
use unmaze_search::Edge;

const MEMORY: MemFlagsData = MemFlagsData::trusted();

/// Some tenths of a second. Only loops that all run to the language's limit take so long, and only once.
const MAX_UNCHECKED_STEPS: i64 = 1 << 30;

/// Words on the stack. Their number is a power of two, so that a mask keeps any index inside.
#[derive(Clone, Copy)]
struct Array {
    slot: StackSlot,
    room: usize,
}

struct Translator<'a, 'f> {
    code: &'a Code,
    builder: &'a mut FunctionBuilder<'f>,
    registers: Vec<Option<Value>>,
    arrays: hashbrown::HashMap<Register, Array>,
    /// The values that have been masked, and by what.
    masks: hashbrown::HashMap<Value, u64>,
    /// The words of the current state, and its position.
    state: Vec<Value>,
    position: Value,
    data: Value,
    targets: Value,
    edges: Option<Value>,
    emitted: Variable,
    faulted: Block,
    metering: Metering,
    fuel: Variable,
    /// Whether the fuel is looked at only after each state, which leaves a loop a single subtraction.
    checks_fuel_per_state: bool,
    out_of_fuel: Option<Block>,
}

pub(super) fn translate(code: &Code, has_edges: bool, metering: Metering, builder: &mut FunctionBuilder) {
    let (entry, faulted) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let [states, count, data, targets, edges, first] = std::array::from_fn(|at| builder.block_params(entry)[at]);
    let (emitted, zero) = (builder.declare_var(I64), builder.ins().iconst(I64, 0));
    builder.def_var(emitted, zero);
    let (fuel, full) = (builder.declare_var(I64), builder.ins().iconst(I64, metering.fuel()));
    builder.def_var(fuel, full);
    let (registers, edges) = (vec![None; code.registers as usize], has_edges.then_some(edges));
    let mut translator = Translator {
        code,
        builder,
        registers,
        arrays: Default::default(),
        masks: Default::default(),
        state: Vec::new(),
        position: first,
        data,
        targets,
        edges,
        emitted,
        faulted,
        metering,
        fuel,
        checks_fuel_per_state: metering == Metering::GiveUp && max_loop_steps(&code.steps) <= MAX_UNCHECKED_STEPS,
        out_of_fuel: None,
    };
    translator.counted_loop(count, |this, index| {
        let state = this.address(states, index, 8 * code.words);
        this.state = (0..code.words as i32).map(|word| this.builder.ins().load(I64, MEMORY, state, 8 * word)).collect();
        this.position = this.builder.ins().iadd(first, index);
        this.steps(&code.steps);
        if code.has_while && this.checks_fuel_per_state {
            this.check_fuel();
        }
    });
    let out_of_fuel = translator.out_of_fuel.map(|block| (block, OUT_OF_FUEL));
    let total = builder.use_var(emitted);
    builder.ins().return_(&[total]);
    for (block, result) in [(faulted, FAULT)].into_iter().chain(out_of_fuel) {
        builder.set_cold_block(block);
        builder.switch_to_block(block);
        let result = builder.ins().iconst(I64, result as i64);
        builder.ins().return_(&[result]);
    }
    builder.seal_all_blocks();
}

impl Translator<'_, '_> {
    fn number(&mut self, number: i64) -> Value {
        self.builder.ins().iconst(I64, number)
    }

    fn value(&mut self, operand: Operand) -> Value {
        let value = self.raw(operand);
        self.extended(value)
    }

    /// The result of a comparison is a byte, and stays one until it is needed as a number.
    fn is_byte(&self, value: Value) -> bool {
        self.builder.func.dfg.value_type(value) != I64
    }

    fn extended(&mut self, value: Value) -> Value {
        if self.is_byte(value) { self.builder.ins().uextend(I64, value) } else { value }
    }

    fn raw(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Number(number) => self.number(number),
            Operand::Register(register) => {
                self.registers[register as usize].expect("a register is set before it is read")
            }
        }
    }

    fn address(&mut self, base: Value, index: Value, size: usize) -> Value {
        let offset = match size.is_power_of_two() {
            true => self.binary_imm(Binary::ShiftLeft, index, size.ilog2().into()),
            false => self.binary_imm(Binary::Multiply, index, size as i64),
        };
        self.builder.ins().iadd(base, offset)
    }

    /// Continues in a new block if `condition` holds, and in `otherwise` if not.
    fn continue_if(&mut self, condition: Value, otherwise: Block) {
        let then = self.builder.create_block();
        self.builder.ins().brif(condition, then, &[], otherwise, &[]);
        self.builder.switch_to_block(then);
    }

    /// Builds a loop. `iteration` exits through the block that it is given, or gives the next values.
    fn build_loop(&mut self, first: &[Value], iteration: impl FnOnce(&mut Self, &[Value], Block) -> Vec<Value>) {
        let (head, exit) = (self.builder.create_block(), self.builder.create_block());
        let current: Vec<Value> = first.iter().map(|_| self.builder.append_block_param(head, I64)).collect();
        let jump = |this: &mut Self, values: &[Value]| {
            this.builder.ins().jump(head, &values.iter().map(|&value| value.into()).collect::<Vec<_>>());
        };
        jump(self, first);
        self.builder.switch_to_block(head);
        let next = iteration(self, &current, exit);
        jump(self, &next);
        self.builder.switch_to_block(exit);
    }

    fn counted_loop(&mut self, count: Value, body: impl FnOnce(&mut Self, Value)) {
        let zero = self.number(0);
        self.build_loop(&[zero], |this, current, exit| {
            let continues = this.builder.ins().icmp(IntCC::UnsignedLessThan, current[0], count);
            this.continue_if(continues, exit);
            body(this, current[0]);
            vec![this.binary_imm(Binary::Add, current[0], 1)]
        });
    }

    fn for_each(&mut self, Numbers { count, filter }: &Numbers, body: impl FnOnce(&mut Self, Value)) {
        // The masks keep the number of edges within the room that was reserved.
        let mut word = |(&word, first): (&Operand, u32)| {
            let word = self.value(word);
            self.binary_imm(Binary::And, word, low_bits(count.saturating_sub(first)) as i64)
        };
        let words: Vec<Value> = filter.iter().zip((0..).step_by(64)).map(&mut word).collect();
        match words[..] {
            [] => {
                let count = self.number((*count).into());
                self.counted_loop(count, body);
            }
            [only] => self.for_each_bit(only, body),
            _ => {
                let (array, count) = (self.array_of(&words), self.number(words.len() as i64));
                self.counted_loop(count, |this, at| {
                    let (word, first) = (this.load(array, at), this.binary_imm(Binary::ShiftLeft, at, 6));
                    this.for_each_bit(word, |this, bit| {
                        let number = this.binary(Binary::Add, first, bit);
                        body(this, number);
                    });
                });
            }
        }
    }

    fn for_each_bit(&mut self, word: Value, body: impl FnOnce(&mut Self, Value)) {
        self.build_loop(&[word], |this, rest, exit| {
            this.continue_if(rest[0], exit);
            let bit = this.builder.ins().ctz(rest[0]);
            body(this, bit);
            let less = this.binary_imm(Binary::Subtract, rest[0], 1);
            vec![this.binary(Binary::And, rest[0], less)]
        });
    }

    fn array_of(&mut self, values: &[Value]) -> Array {
        let room = values.len().next_power_of_two();
        let slot =
            self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * room as u32, 3));
        let first = self.builder.ins().stack_addr(I64, slot, 0);
        for (&value, at) in values.iter().zip(0..) {
            self.builder.ins().store(MEMORY, value, first, 8 * at);
        }
        Array { slot, room }
    }

    fn load(&mut self, Array { slot, room }: Array, index: Value) -> Value {
        let first = self.builder.ins().stack_addr(I64, slot, 0);
        self.look_up(first, room, index)
    }

    /// Charges for one iteration of a loop with these steps.
    fn use_fuel(&mut self, steps: &[Step]) {
        let fuel = self.builder.use_var(self.fuel);
        let left = self.binary_imm(Binary::Subtract, fuel, 1 + step_count(steps));
        self.builder.def_var(self.fuel, left);
        if !self.checks_fuel_per_state {
            self.check_fuel();
        }
    }

    fn check_fuel(&mut self) {
        let (left, zero, next) = (self.builder.use_var(self.fuel), self.number(0), self.builder.create_block());
        let is_empty = self.builder.ins().icmp(IntCC::SignedLessThan, left, zero);
        let empty = match self.metering {
            Metering::GiveUp => *self.out_of_fuel.get_or_insert_with(|| self.builder.create_block()),
            Metering::Poll => self.builder.create_block(),
        };
        self.builder.ins().brif(is_empty, empty, &[], next, &[]);
        if self.metering == Metering::Poll {
            self.builder.set_cold_block(empty);
            self.builder.switch_to_block(empty);
            let mut signature = Signature::new(self.builder.func.signature.call_conv);
            signature.returns.push(AbiParam::new(I64));
            let (signature, address) =
                (self.builder.import_signature(signature), self.number(poll_limits as *const () as i64));
            let call = self.builder.ins().call_indirect(signature, address, &[]);
            let (must_stop, full) = (self.builder.inst_results(call)[0], self.number(self.metering.fuel()));
            self.builder.def_var(self.fuel, full);
            self.builder.ins().brif(must_stop, self.faulted, &[], next, &[]);
        }
        self.builder.switch_to_block(next);
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Set(register, inst) => self.registers[*register as usize] = Some(self.inst(*inst)),
                Step::Emit(emit) => self.emit(emit),
                Step::Fault(condition) => {
                    let (condition, next) = (self.raw(*condition), self.builder.create_block());
                    self.builder.ins().brif(condition, self.faulted, &[], next, &[]);
                    self.builder.switch_to_block(next);
                }
                Step::If(condition, steps) => {
                    let (condition, after) = (self.raw(*condition), self.builder.create_block());
                    self.continue_if(condition, after);
                    self.steps(steps);
                    self.builder.ins().jump(after, &[]);
                    self.builder.switch_to_block(after);
                }
                Step::Array(register, elements) => {
                    let values: Vec<Value> = elements.iter().map(|&element| self.value(element)).collect();
                    let array = self.array_of(&values);
                    self.arrays.insert(*register, array);
                }
                Step::For(register, numbers, steps) => self.for_each(numbers, |this, number| {
                    this.registers[*register as usize] = Some(number);
                    if this.metering == Metering::Poll {
                        this.use_fuel(steps);
                    }
                    this.steps(steps);
                }),
                Step::While(phis, steps) => {
                    let first: Vec<Value> = phis.iter().map(|phi| self.value(phi.first)).collect();
                    self.build_loop(&first, |this, current, exit| {
                        for (phi, &value) in phis.iter().zip(current) {
                            this.registers[phi.register as usize] = Some(value);
                        }
                        this.continue_if(current[0], exit);
                        this.use_fuel(steps);
                        this.steps(steps);
                        phis.iter().map(|phi| this.value(phi.next)).collect()
                    });
                }
            }
        }
    }

    /// Writes the edge whether or not it is available, and counts it only if it is: there is no branch to mispredict.
    fn emit(&mut self, emit: &Emit) {
        let emitted = self.builder.use_var(self.emitted);
        for (word, operand) in (0..).zip(&emit.target) {
            let (value, target) = (self.value(*operand), self.address(self.targets, emitted, 8 * emit.target.len()));
            self.builder.ins().store(MEMORY, value, target, 8 * word);
        }
        if let Some(edges) = self.edges {
            let (edge, id, cost) =
                (self.address(edges, emitted, size_of::<Edge>()), self.value(emit.id), self.value(emit.cost));
            for (value, offset) in
                [(self.position, offset_of!(Edge, from)), (id, offset_of!(Edge, id)), (cost, offset_of!(Edge, cost))]
            {
                self.builder.ins().istore32(MEMORY, value, edge, offset as i32);
            }
        }
        // The mask keeps the count inside the room that was reserved, whatever the state's words hold.
        let condition = self.raw(emit.condition);
        let condition =
            if self.is_byte(condition) { self.extended(condition) } else { self.binary_imm(Binary::And, condition, 1) };
        let emitted = self.builder.ins().iadd(emitted, condition);
        self.builder.def_var(self.emitted, emitted);
    }

    fn inst(&mut self, inst: Inst<Operand>) -> Value {
        if let Inst::Data { index: Operand::Number(index), .. } = inst {
            let offset = 8 * (index as usize & (self.code.data_words - 1));
            return self.builder.ins().load(I64, MEMORY, self.data, offset as i32);
        }
        if let Inst::Load { array: Operand::Register(array), index } = inst {
            let index = self.value(index);
            return self.load(self.arrays[&array], index);
        }
        match inst.map(|operand| self.raw(operand)) {
            Inst::Binary(op @ (Binary::And | Binary::Or), a, b) if self.is_byte(a) && self.is_byte(b) => {
                self.raw_binary(op, a, b)
            }
            Inst::Select(condition, a, b) => {
                let (a, b) = (self.extended(a), self.extended(b));
                self.builder.ins().select(condition, a, b)
            }
            inst => {
                let inst = inst.map(|value| self.extended(value));
                self.inst_of_numbers(inst)
            }
        }
    }

    fn inst_of_numbers(&mut self, inst: Inst<Value>) -> Value {
        match inst {
            Inst::Field(field, _) => {
                let word = self.state[field.word as usize];
                let shifted =
                    if field.shift == 0 { word } else { self.binary_imm(Binary::ShiftRight, word, field.shift.into()) };
                if field.shift + field.bits == 64 {
                    shifted
                } else {
                    self.binary_imm(Binary::And, shifted, low_bits(field.bits) as i64)
                }
            }
            Inst::Binary(op, a, b) => self.raw_binary(op, a, b),
            Inst::CountOnes(a) => self.builder.ins().popcnt(a),
            Inst::TrailingZeros(a) => self.builder.ins().ctz(a),
            Inst::Select(condition, a, b) => self.builder.ins().select(condition, a, b),
            Inst::Lookup { table, index, base } => {
                let table = &self.code.tables[table.0 as usize];
                let index = if base == 0 { index } else { self.binary_imm(Binary::Subtract, index, base) };
                let entries = self.number(table.as_ptr() as i64);
                self.look_up(entries, table.len(), index)
            }
            Inst::Data { index, .. } => self.look_up(self.data, self.code.data_words, index),
            Inst::Array(_)
            | Inst::Load { .. }
            | Inst::Const(_)
            | Inst::Counter { .. }
            | Inst::Phi { .. }
            | Inst::LoopResult { .. } => {
                unreachable!("these are operands or steps of their own")
            }
        }
    }

    fn look_up(&mut self, entries: Value, count: usize, index: Value) -> Value {
        let is_inside = self.masks.get(&index).is_some_and(|&mask| mask < count as u64);
        let index = if is_inside { index } else { self.binary_imm(Binary::And, index, count as i64 - 1) };
        let entry = self.address(entries, index, 8);
        self.builder.ins().load(I64, MEMORY, entry, 0)
    }

    fn binary_imm(&mut self, op: Binary, a: Value, number: i64) -> Value {
        let b = self.number(number);
        let result = self.binary(op, a, b);
        self.masks.extend((op == Binary::And).then_some((result, number as u64)));
        result
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let result = self.raw_binary(op, a, b);
        self.extended(result)
    }

    fn raw_binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let ins = self.builder.ins();
        match op {
            Binary::Add => ins.iadd(a, b),
            Binary::Subtract => ins.isub(a, b),
            Binary::Multiply => ins.imul(a, b),
            Binary::Divide | Binary::Remainder => self.division(op, a, b),
            Binary::And => ins.band(a, b),
            Binary::Or => ins.bor(a, b),
            Binary::Xor => ins.bxor(a, b),
            Binary::ShiftLeft => ins.ishl(a, b),
            Binary::ShiftRight => ins.ushr(a, b),
            Binary::ShiftRightSigned => ins.sshr(a, b),
            Binary::Min => ins.smin(a, b),
            Binary::Max => ins.smax(a, b),
            Binary::Equal => ins.icmp(IntCC::Equal, a, b),
            Binary::NotEqual => ins.icmp(IntCC::NotEqual, a, b),
            Binary::Less => ins.icmp(IntCC::SignedLessThan, a, b),
            Binary::LessOrEqual => ins.icmp(IntCC::SignedLessThanOrEqual, a, b),
            Binary::AddOverflows => ins.sadd_overflow(a, b).1,
            Binary::SubtractOverflows => ins.ssub_overflow(a, b).1,
            Binary::MultiplyOverflows => ins.smul_overflow(a, b).1,
        }
    }

    /// The processor rounds toward zero, and traps on a divisor of 0 or on `MIN / -1`.
    fn division(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let [zero, one] = [0, 1].map(|number| self.number(number));
        let (is_zero, negates) = (self.binary_imm(Binary::Equal, b, 0), self.binary_imm(Binary::Equal, b, -1));
        let (would_trap, opposite) = (self.binary(Binary::Or, is_zero, negates), self.builder.ins().ineg(a));
        let (a, b) = (self.builder.ins().select(negates, opposite, a), self.builder.ins().select(would_trap, one, b));
        let quotient = self.builder.ins().sdiv(a, b);
        let whole = self.binary(Binary::Multiply, quotient, b);
        let rest = self.binary(Binary::Subtract, a, whole);
        let (signs, is_inexact) = (self.binary(Binary::Xor, a, b), self.binary_imm(Binary::NotEqual, rest, 0));
        let is_negative = self.binary_imm(Binary::Less, signs, 0);
        let rounded_up = self.binary(Binary::And, is_inexact, is_negative);
        if op == Binary::Divide {
            return self.binary(Binary::Subtract, quotient, rounded_up);
        }
        let correction = self.builder.ins().select(rounded_up, b, zero);
        self.binary(Binary::Add, rest, correction)
    }
}
