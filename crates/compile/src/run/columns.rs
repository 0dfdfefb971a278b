//! Gives each register a column of the interpreter's, and reuses columns so that they stay in the cache.

use crate::code::{Code, Operand, Register, Step};

#[derive(Default)]
struct Lives {
    now: usize,
    /// When each register is set, and when it is last read.
    spans: Vec<(usize, usize)>,
    /// For each loop that is open: when it began, and the older registers read inside it.
    loops: Vec<(usize, Vec<Register>)>,
}

impl Lives {
    fn set(&mut self, register: Register) {
        self.spans[register as usize] = (self.now, self.now);
    }

    fn read(&mut self, operand: Operand) {
        let Operand::Register(register) = operand else { return };
        let span = &mut self.spans[register as usize];
        span.1 = self.now;
        // The next turn of a loop reads it again.
        if let Some((_, needed)) = self.loops.iter_mut().find(|(began, _)| *began > span.0) {
            needed.push(register);
        }
    }

    fn looped(&mut self, steps: &[Step], at_end: impl Iterator<Item = Operand>) {
        self.loops.push((self.now + 1, Vec::new()));
        self.steps(steps);
        self.now += 1;
        at_end.for_each(|operand| self.read(operand));
        for register in self.loops.pop().unwrap_or_default().1 {
            self.spans[register as usize].1 = self.now;
        }
    }

    fn steps(&mut self, steps: &[Step]) {
        for step in steps {
            self.now += 1;
            step.reads(|operand| self.read(operand));
            match step {
                Step::Set(register, _) => self.set(*register),
                Step::When(_, steps) => self.steps(steps),
                Step::Each(register, _, steps) => {
                    self.set(*register);
                    self.looped(steps, [Operand::Register(*register)].into_iter());
                }
                Step::Repeat(variables, steps) => {
                    variables.iter().for_each(|variable| self.set(variable.register));
                    self.looped(
                        steps,
                        variables.iter().flat_map(|variable| [Operand::Register(variable.register), variable.next]),
                    );
                }
                Step::Emit(_) | Step::Fault(_) => {}
            }
        }
    }
}

/// The column of each register, and the number of columns.
pub(super) fn assign(code: &Code) -> (Vec<u32>, usize) {
    let mut lives = Lives { spans: vec![(0, 0); code.registers as usize], ..Lives::default() };
    lives.steps(&code.steps);
    let sorted = |key: fn(&(usize, usize)) -> usize| {
        let mut registers: Vec<(usize, usize)> = lives.spans.iter().map(key).zip(0..).collect();
        registers.sort_unstable();
        registers.into_iter()
    };
    let mut by_end = sorted(|span| span.1).peekable();
    let (mut columns, mut free, mut count) = (vec![0; lives.spans.len()], Vec::new(), 0);
    for (start, register) in sorted(|span| span.0) {
        while let Some((_, over)) = by_end.next_if(|&(end, _)| end < start) {
            free.push(columns[over]);
        }
        columns[register] = free.pop().unwrap_or_else(|| {
            count += 1;
            count - 1
        });
    }
    (columns, count as usize)
}
