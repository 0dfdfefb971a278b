//! Words as sets of numbers below 64.

/// The positions of the ones in a word, lowest first.
pub(super) fn ones(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
}

/// The positions at which two rows differ. Rows that hardly differ are compared without a branch for each word.
pub(super) fn differences<'a>(old: &'a [i64], new: &'a [i64]) -> impl Iterator<Item = usize> + 'a {
    (0..).step_by(64).zip(old.chunks(64).zip(new.chunks(64))).flat_map(|(first, (old, new))| {
        let bits = |old: &[i64], new: &[i64]| {
            old.iter().zip(new).rfold(0, |bits, (old, new)| bits << 1 | u64::from(old != new))
        };
        // Short runs of a known length are unrolled, and do not wait for each other.
        let ((old, old_rest), (new, new_rest)) = (old.as_chunks::<8>(), new.as_chunks::<8>());
        let differing =
            old.iter().zip(new).rfold(bits(old_rest, new_rest), |all, (old, new)| all << 8 | bits(old, new));
        ones(differing).map(move |at| first + at)
    })
}
