//! The only reads and writes through the caller's pointers. Each refuses null; that the pointer is
//! otherwise valid is the header's contract.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;

use crate::call::{Failure, Result, TERRANE_ERROR_LIMIT, TERRANE_ERROR_NULL, TerraneBool};

fn null(name: &str) -> Failure {
    Failure(TERRANE_ERROR_NULL, format!("`{name}` is null"))
}

/// Where a result goes. It is checked before the work, so a failure leaves nothing half done.
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        if pointer.is_null() { Err(null(name)) } else { Ok(Self(pointer)) }
    }

    /// For a result that the caller may do without.
    pub unsafe fn optional(pointer: *mut T) -> Self {
        Self(pointer)
    }

    pub fn set(self, value: T) -> Result {
        if !self.0.is_null() {
            // SAFETY: whoever made this vouched for the pointer.
            unsafe { self.0.write(value) };
        }
        Ok(())
    }
}

/// The caller's `is_found`, and where what is found goes.
pub(crate) struct Found<T>(Out<TerraneBool>, Out<T>);

impl<T: Default> Found<T> {
    pub unsafe fn new(is_found: *mut TerraneBool, pointer: *mut T, name: &str) -> Result<Self> {
        // SAFETY: the caller's contract.
        unsafe { Ok(Self(Out::new(is_found, "is_found")?, Out::new(pointer, name)?)) }
    }

    pub fn set(self, found: Option<T>) -> Result {
        self.0.set(found.is_some().into()).and(self.1.set(found.unwrap_or_default()))
    }
}

/// The caller's `buffer, capacity, count`.
pub(crate) struct List<T> {
    buffer: *mut T,
    capacity: usize,
    count: Out<u32>,
}

impl<T> List<T> {
    pub unsafe fn new(buffer: *mut T, capacity: u32, count: *mut u32) -> Result<Self> {
        if buffer.is_null() && capacity > 0 {
            return Err(null("buffer"));
        }
        // SAFETY: the caller's contract.
        Ok(Self {
            buffer,
            capacity: capacity as usize,
            count: unsafe { Out::new(count, "count") }?,
        })
    }

    pub fn fill(self, items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Result {
        let items = items.into_iter();
        let count = u32::try_from(items.len())
            .map_err(|_| Failure(TERRANE_ERROR_LIMIT, "the list is past 2^32 items".into()))?;
        for (at, item) in items.take(self.capacity).enumerate() {
            // SAFETY: the buffer has room for `capacity` items.
            unsafe { self.buffer.add(at).write(item) };
        }
        self.count.set(count)
    }
}

pub(crate) unsafe fn optional<'a, T>(pointer: *const T) -> Option<&'a T> {
    // SAFETY: the caller's contract.
    unsafe { pointer.as_ref() }
}

pub(crate) unsafe fn read<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    // SAFETY: the caller's contract.
    unsafe { optional(pointer) }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match (count, pointer.is_null()) {
        (0, _) => Ok(&[]),
        (_, true) => Err(null(name)),
        // SAFETY: the caller's contract.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

/// The caller's memory, which may hold anything until it is written.
pub(crate) unsafe fn slice_mut<'a, T>(
    pointer: *mut T,
    count: usize,
    name: &str,
) -> Result<&'a mut [MaybeUninit<T>]> {
    match (count, pointer.is_null()) {
        (0, _) => Ok(&mut []),
        (_, true) => Err(null(name)),
        // SAFETY: the caller's contract.
        _ => Ok(unsafe { std::slice::from_raw_parts_mut(pointer.cast(), count) }),
    }
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    // SAFETY: the caller's contract.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str());
    text.transpose().map_err(|_| Failure::argument(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's contract.
    unsafe { optional_text(pointer, name) }?.ok_or_else(|| null(name))
}

/// Text to lend to the caller. A 0 in it becomes a space.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Text that fills a struct's own array. What is too long for it is cut short, and still ends.
pub(crate) fn to_field<const SIZE: usize>(text: &str) -> [c_char; SIZE] {
    let bytes = &text.as_bytes()[..text.len().min(SIZE - 1)];
    std::array::from_fn(|at| bytes.get(at).map_or(0, |&byte| byte as c_char))
}

pub(crate) fn from_field<'a>(field: &'a [c_char], name: &str) -> Result<&'a str> {
    let ended = CStr::from_bytes_until_nul(bytemuck::cast_slice(field)).ok();
    ended
        .and_then(|text| text.to_str().ok())
        .ok_or_else(|| Failure::argument(format!("`{name}` is not UTF-8 that is ended by 0")))
}

/// Settings that start with their size as a `u32`, and for which any bits are a value. A program that
/// was built for an earlier release has a shorter struct, and gets the defaults for the rest.
pub(crate) trait Settings: Default + bytemuck::Pod {
    /// `size` is that of the caller's struct.
    unsafe fn init(pointer: *mut Self, size: u32) -> Result {
        let (mut bytes, size) =
            (bytemuck::bytes_of(&Self::default()).to_vec(), Self::checked(size)?);
        bytes.resize(size, 0);
        bytes[..4].copy_from_slice(&(size as u32).to_ne_bytes());
        // SAFETY: the caller's struct has `size` bytes.
        unsafe {
            Out::new(pointer, "settings")
                .map(|_| pointer.cast::<u8>().copy_from(bytes.as_ptr(), size))
        }
    }

    /// Null gives the defaults.
    unsafe fn load(pointer: *const Self) -> Result<Self> {
        let mut settings = Self::default();
        // SAFETY: the caller's struct starts with its size, and has that many bytes.
        let Some(&size) = (unsafe { pointer.cast::<u32>().as_ref() }) else { return Ok(settings) };
        let given = unsafe { slice(pointer.cast::<u8>(), Self::checked(size)?, "settings") }?;
        let (known, newer) = given.split_at(given.len().min(size_of::<Self>()));
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Failure::argument(
                "the settings have fields that this release of the library lacks; update it",
            ));
        }
        bytemuck::bytes_of_mut(&mut settings)[..known.len()].copy_from_slice(known);
        Ok(settings)
    }

    fn checked(size: u32) -> Result<usize> {
        match size {
            8..=4096 if size.is_multiple_of(8) => Ok(size as usize),
            _ => Err(Failure::argument(format!(
                "the settings' size is {size}; fill them with their _init function and sizeof"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::navigation::TerraneWalker;

    /// Room for a longer struct than this release knows.
    fn initialised(size: u32) -> [u64; 9] {
        let mut words = [u64::MAX; 9];
        unsafe { TerraneWalker::init(words.as_mut_ptr().cast(), size) }.unwrap();
        words
    }

    fn load(words: [u64; 9]) -> Result<[f64; 2]> {
        unsafe { TerraneWalker::load(words.as_ptr().cast()) }.map(|own| [own.radius, own.max_depth])
    }

    #[test]
    fn settings_of_earlier_and_later_releases_are_understood() {
        let (mut earlier, mut later) = (initialised(16), initialised(64));
        earlier[1] = 2.0_f64.to_bits();
        assert_eq!((earlier[2], load(earlier).unwrap()), (u64::MAX, [2.0, 0.5]));
        assert_eq!(load(later).unwrap(), [0.4, 0.5]);
        later[7] = 1;
        assert!(load(later).unwrap_err().1.contains("update"));
        assert!(load([0; 9]).unwrap_err().1.contains("_init"));
    }
}
