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

/// Names, each ended by 0.
pub(crate) fn c_names(names: &[String]) -> Vec<u8> {
    names.iter().flat_map(|name| c_text(name).into_bytes_with_nul()).collect()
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

fn checked_size<T>(size: u32, name: &str) -> Result<usize> {
    match size as usize {
        size @ 8..=4096 if size.is_multiple_of(align_of::<T>()) => Ok(size),
        _ => Err(Failure::argument(format!(
            "the size of `{name}` is {size}; give its sizeof, to its _init function if it has one"
        ))),
    }
}

/// Of the caller's struct, which starts with it as a `u32`. In a program that was built for another
/// release it may be shorter or longer than `T`.
unsafe fn size_at<T>(pointer: *const T, name: &str) -> Result<usize> {
    // SAFETY: the caller's contract.
    checked_size::<T>(*unsafe { read(pointer.cast(), name) }?, name)
}

/// Reads such a struct. What it lacks has its default.
unsafe fn read_growing<T: Default + Copy>(pointer: *const T, name: &str) -> Result<T> {
    let (mut value, bytes) = (T::default(), pointer.cast::<u8>());
    // SAFETY: the caller's struct has `size` bytes, and those that `T` knows are its fields.
    unsafe {
        let size = size_at(pointer, name)?;
        let known = size.min(size_of::<T>());
        if slice(bytes.add(known), size - known, name)?.iter().any(|&byte| byte != 0) {
            return Err(Failure::argument(format!(
                "`{name}` has fields that this release of the library lacks; update it"
            )));
        }
        bytes.copy_to((&raw mut value).cast(), known);
    }
    Ok(value)
}

/// Reads an array of such structs.
pub(crate) unsafe fn read_growing_array<T: Default + Copy>(
    first: *const T,
    count: usize,
    name: &str,
) -> Result<Vec<T>> {
    // SAFETY: the caller's array has `count` items, each as long as the first says.
    let item = |number: usize| unsafe {
        let size = size_at(first, name)?;
        let item = first.byte_add(number * size);
        match size_at(item, name)? == size {
            true => read_growing(item, name),
            false => Err(Failure::argument(format!("the items of `{name}` differ in size"))),
        }
    };
    (0..count).map(item).collect()
}

/// Where a result that starts with its size goes. The caller's size stays, and no more is written.
pub(crate) struct GrowingOut<T>(*mut T, usize);

impl<T> GrowingOut<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        // SAFETY: the caller's contract.
        Ok(Self(pointer, unsafe { size_at(pointer, name) }?))
    }

    /// Fields that this release lacks become 0.
    pub fn set(self, value: T) -> Result {
        let (Self(pointer, size), known) = (&self, self.1.min(size_of::<T>()));
        // SAFETY: whoever made this vouched for `size` bytes.
        unsafe {
            pointer.cast::<u8>().copy_from((&raw const value).cast(), known);
            pointer.cast::<u8>().add(known).write_bytes(0, size - known);
            pointer.cast::<u32>().write(*size as u32);
        }
        Ok(())
    }
}

/// Settings that start with their size, and for which any bits are a value.
pub(crate) trait Settings: Default + bytemuck::Pod {
    /// `size` is that of the caller's struct.
    unsafe fn init(pointer: *mut Self, size: u32) -> Result {
        let size = checked_size::<Self>(size, "settings")?;
        // SAFETY: the caller's struct has `size` bytes.
        let Out(pointer) = unsafe { Out::new(pointer, "settings") }?;
        GrowingOut(pointer, size).set(Self::default())
    }

    /// Null gives the defaults.
    unsafe fn load(pointer: *const Self) -> Result<Self> {
        // SAFETY: the caller's contract.
        if pointer.is_null() {
            Ok(Self::default())
        } else {
            unsafe { read_growing(pointer, "settings") }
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

    #[test]
    fn an_array_is_stepped_through_by_its_own_size() {
        let two = |words: &[u32]| unsafe {
            read_growing_array::<[u32; 3]>(words.as_ptr().cast(), 2, "list")
        };
        assert_eq!(two(&[8, 1, 8, 2]).unwrap(), [[8, 1, 0], [8, 2, 0]]);
        assert_eq!(two(&[16, 1, 2, 0, 16, 3, 4, 0]).unwrap(), [[16, 1, 2], [16, 3, 4]]);
        assert!(two(&[16, 1, 2, 0, 16, 3, 4, 5]).unwrap_err().1.contains("update"));
        assert!(two(&[8, 1, 12, 2]).unwrap_err().1.contains("differ"));
    }

    #[test]
    fn a_result_fills_only_the_callers_size() {
        let filled = |mut words: [u32; 5]| {
            unsafe { GrowingOut::new(words.as_mut_ptr().cast(), "out") }?.set([0_u32, 1, 2])?;
            Result::Ok(words)
        };
        assert_eq!(filled([8, 9, 9, 9, 9]).unwrap(), [8, 1, 9, 9, 9]);
        assert_eq!(filled([16, 9, 9, 9, 9]).unwrap(), [16, 1, 2, 0, 9]);
        assert!(filled([0; 5]).unwrap_err().1.contains("sizeof"));
    }
}
