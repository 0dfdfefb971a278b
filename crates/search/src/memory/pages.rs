//! Large zeroed arrays on huge pages, and hints to the cache. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

const ALIGNMENT: usize = if cfg!(target_family = "wasm") { 64 } else { HUGE_PAGE };

/// From this size an array has pages of its own, which go back to the system the moment that it is dropped.
const MIN_MAPPED_BYTES: usize = 1 << 20;

/// WebAssembly has no pages to map, so all of an array counts from the start.
#[cfg(target_family = "wasm")]
struct MmapMut(Vec<AtomicU64>);

#[cfg(target_family = "wasm")]
impl MmapMut {
    fn map_anon(bytes: usize) -> Result<MmapMut, ()> {
        let (mut words, len) = (Vec::new(), bytes.div_ceil(8));
        if !unmaze_limits::has_room(bytes) || words.try_reserve_exact(len).is_err() {
            return Err(());
        }
        words.resize_with(len, AtomicU64::default);
        Ok(MmapMut(words))
    }

    fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr().cast()
    }

    fn as_mut_ptr(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().cast()
    }
}

enum Backing {
    Heap(Vec<u64>),
    /// The words are `len` from `skip` bytes in.
    Mapped {
        map: MmapMut,
        skip: usize,
        len: usize,
    },
}

/// An array of words that starts as zeros. A page takes no memory until it is touched.
pub struct Words(Backing);

impl Words {
    /// `None` if the system refuses.
    pub fn zeroed(len: usize) -> Option<Words> {
        let bytes = len.checked_mul(8)?;
        if bytes < MIN_MAPPED_BYTES {
            return Some(Words(Backing::Heap(vec![0; len])));
        }
        let map = MmapMut::map_anon(bytes.checked_add(ALIGNMENT)?).ok()?;
        let skip = map.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        // Only a hint: without huge pages the search is just slower.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, skip, bytes - bytes % HUGE_PAGE);
        Some(Words(Backing::Mapped { map, skip, len }))
    }

    /// The same memory as bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: words have no padding, and a byte needs no alignment.
        unsafe { std::slice::from_raw_parts(self.as_ptr().cast(), 8 * self.len()) }
    }

    /// The same memory as bytes.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and any bytes are a valid `u64`.
        unsafe { std::slice::from_raw_parts_mut(self.as_mut_ptr().cast(), 8 * self.len()) }
    }

    /// Faults in all the pages now. A page that is read before it is written faults twice, and interrupts other
    /// threads.
    pub fn touch(&mut self) {
        #[cfg(target_os = "linux")]
        if let Backing::Mapped { map, skip, len } = &self.0 {
            let _ = map.advise_range(memmap2::Advice::PopulateWrite, *skip, len * 8);
        }
    }
}

impl Default for Words {
    fn default() -> Self {
        Words(Backing::Heap(Vec::new()))
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match &self.0 {
            Backing::Heap(words) => words,
            // SAFETY: the range lies within the map, starts on a page, and any bytes are a valid `u64`.
            Backing::Mapped { map, skip, len } => unsafe {
                std::slice::from_raw_parts(map.as_ptr().add(*skip).cast(), *len)
            },
        }
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match &mut self.0 {
            Backing::Heap(words) => words,
            // SAFETY: as in `deref`, and the map is borrowed exclusively.
            Backing::Mapped { map, skip, len } => unsafe {
                std::slice::from_raw_parts_mut(map.as_mut_ptr().add(*skip).cast(), *len)
            },
        }
    }
}

/// Zeroed words that threads can change together, or that one owner can treat as plain words.
pub struct AtomicWords {
    map: MmapMut,
    skip: usize,
    len: usize,
}

impl AtomicWords {
    /// `None` if the system refuses.
    pub fn zeroed(len: usize) -> Option<AtomicWords> {
        match Words::zeroed(len.max(MIN_MAPPED_BYTES / 8))?.0 {
            Backing::Mapped { map, skip, .. } => Some(AtomicWords { map, skip, len }),
            Backing::Heap(_) => None,
        }
    }

    /// The words, for any thread.
    #[inline]
    pub fn atomic(&self) -> &[AtomicU64] {
        // SAFETY: the range is in the map and aligned, and its pointer comes from the system, not from a borrow.
        // The only other view needs `&mut self`, so every access during this borrow is atomic.
        unsafe { std::slice::from_raw_parts(self.map.as_ptr().add(self.skip).cast(), self.len) }
    }

    /// The same memory, once the threads have finished.
    pub fn into_words(self) -> Words {
        Words(Backing::Mapped { map: self.map, skip: self.skip, len: self.len })
    }

    /// The words, for their one owner.
    pub fn exclusive(&mut self) -> &mut [u64] {
        // SAFETY: the range is in the map and aligned, and the map is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.skip).cast(), self.len) }
    }
}

/// Starts to fetch `items[at]` into the cache. `at` may be out of range.
#[inline(always)]
pub fn prefetch<T>(items: &[T], at: usize) {
    let _address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults and changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0)
    }
    // WebAssembly has no prefetch, but loads that nothing waits for overlap in the same way.
    #[cfg(target_family = "wasm")]
    if at < items.len() {
        // SAFETY: the byte is inside `items`, and is read as one that may be padding.
        unsafe { _address.cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags))
    }
}
