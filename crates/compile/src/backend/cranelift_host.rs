//! Has Cranelift compile a function into this process's memory, and frees it.
#![allow(unsafe_code)]

use super::abi::{Function, Metering, PARAMETERS};
use super::cranelift;
use crate::schedule::Code;
use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;
use std::error::Error;
use std::sync::{Mutex, PoisonError};

pub(super) const COMPILER: &str = "Cranelift";

/// Owns compiled code. A `JITModule` that is only dropped leaks it.
pub(super) struct Memory(Mutex<Option<JITModule>>);

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            // SAFETY: the only pointer to the code is in the `Native` that owns this, which is being dropped.
            unsafe { module.free_memory() }
        }
    }
}

/// The function is valid for as long as the memory and the code's tables are kept.
pub(super) fn compile(
    code: &Code,
    has_edges: bool,
    metering: Metering,
) -> Result<(Function, Box<Memory>), Box<dyn Error>> {
    let mut flags = settings::builder();
    // Our IR is already optimised and scheduled.
    flags.set("opt_level", "none")?;
    flags.set("enable_verifier", &cfg!(debug_assertions).to_string())?;
    flags.set("is_pic", "false")?;
    // A frame of many spilled registers could step over the stack's guard page. Only frames of a page or more are
    // probed. The default strategy calls a function that the JIT does not provide.
    flags.set("enable_probestack", "true")?;
    flags.set("probestack_strategy", "inline")?;
    let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags))?;
    if isa.pointer_type() != types::I64 {
        return Err("pointers are not 64 bits wide".into());
    }
    let config = isa.frontend_config();
    let mut memory = Box::new(Memory(Mutex::new(None)));
    let slot = memory.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    let module = slot.insert(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names())));
    let (mut context, mut builder_context) = (module.make_context(), FunctionBuilderContext::new());
    context.func.signature.params = vec![AbiParam::new(types::I64); PARAMETERS];
    context.func.signature.returns = vec![AbiParam::new(types::I64)];
    let mut builder = FunctionBuilder::new(&mut context.func, &mut builder_context);
    cranelift::translate(code, has_edges, metering, &mut builder);
    builder.finalize(config);
    let id = module.declare_anonymous_function(&context.func.signature)?;
    module.define_function(id, &mut context)?;
    module.finalize_definitions()?;
    // SAFETY: the function was just built with this signature, in the host's C calling convention.
    let function = unsafe { std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id)) };
    Ok((function, memory))
}
