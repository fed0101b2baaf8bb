#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| opening_fuzz::weights(bytes));
