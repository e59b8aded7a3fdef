#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| klotski_server::fuzzing::layout(input));
