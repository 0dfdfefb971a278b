//! A compiled model whose varied params are data, so that it can take another candidate without a compile.

use super::bits::differences;
use super::criteria::Criteria;
use super::genome::Genome;
use unmaze_compile::{CompileOptions, Program};
use unmaze_lang::tree::Body;
use unmaze_lang::{Diagnostic, Model};

#[derive(Clone)]
pub(super) struct Instance {
    pub program: Program,
    pub criteria: Criteria,
    /// The varied params, as positions among this program's constants.
    params: Vec<usize>,
    /// The candidate that is loaded. It is empty for the given level, which need not be a candidate.
    genes: Vec<i64>,
    /// The params that have changed since the program last accepted a candidate.
    dirty_params: Vec<usize>,
    /// The loci at which the last candidate differed from the one before.
    changed_loci: Vec<usize>,
}

impl Instance {
    pub fn new(
        model: Model,
        criteria: Criteria,
        params: Vec<usize>,
        genes: Vec<i64>,
        options: &CompileOptions,
    ) -> Instance {
        let program = Program::new(model, CompileOptions { varied: params.clone(), ..options.clone() });
        Instance { program, criteria, params, genes, dirty_params: Vec::new(), changed_loci: Vec::new() }
    }

    /// Loads a candidate, and says whether the types of this program suit it.
    pub fn load(&mut self, genome: &Genome, genes: &[i64]) -> Result<bool, Diagnostic> {
        let Instance { program, params, genes: loaded, dirty_params, changed_loci, .. } = self;
        let loci = &genome.loci;
        if loaded.is_empty() {
            // Makes every gene differ, so that each is written.
            loaded.extend(genes.iter().map(|gene| !gene));
        }
        changed_loci.clear();
        changed_loci.extend(differences(loaded, genes));
        for &at in &*changed_loci {
            loaded[at] = genes[at];
            let param = params[loci[at].param];
            if !dirty_params.contains(&param) {
                dirty_params.push(param);
            }
        }
        let fits = program.vary(dirty_params, |values| {
            changed_loci.iter().for_each(|&at| loci[at].write(genes[at], &mut values[params[loci[at].param]]));
        });
        if fits == Ok(true) {
            dirty_params.clear();
        }
        fits
    }

    /// Whether nothing but the moves depends on the varied params.
    pub fn varies_only_moves(&self) -> bool {
        let (model, is_fixed) =
            (self.program.model(), |body: &Body| self.params.iter().all(|it| !body.params.contains(it)));
        let others = model.constants.iter().enumerate().filter(|(at, _)| !self.params.contains(at));
        let mut bodies = (others.map(|(_, constant)| &constant.definition))
            .chain(model.assumptions.iter().map(|it| &it.definition))
            .chain(model.variables.iter().map(|it| &it.start))
            .chain(model.expectations.iter().map(|it| &it.failure_message))
            .chain(&model.goal)
            .chain(self.criteria.bodies());
        bodies.all(is_fixed)
    }

    /// Whether the goal is the same for all candidates.
    pub fn is_goal_fixed(&self) -> bool {
        self.program.model().goal.iter().all(|goal| self.params.iter().all(|param| !goal.params.contains(param)))
    }
}
